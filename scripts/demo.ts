// Runs the built actions against the GitHub stand-in on a sample shop, and saves what they publish in build/demo/.
import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { projectRoot } from '../__tests__/support/bundles.js';
import { pullRequestEvent, pushEvent } from '../__tests__/support/events.js';
import { GitHubStandIn } from '../__tests__/support/github/stand-in.js';
import { runAction, type RunOptions } from '../__tests__/support/runner.js';
import { cleanUp, scratchFolder, writeFiles } from '../__tests__/support/scratch.js';
import { createShop, proposeDiscountLimit } from './demo-shop.js';

const output = join(projectRoot, 'build/demo');

/** The shop uses this project's Jest. */
const path = [join(projectRoot, 'node_modules/.bin'), process.env.PATH].join(delimiter);

async function step(action: string, { env, ...options }: RunOptions) {
  const { exitCode, stdout, stderr } = await runAction(action, {
    checkout: 'full',
    ...options,
    env: { PATH: path, ...env },
  });
  if (exitCode !== 0) throw new Error(`The ${action} action exited with ${exitCode}.\n${stdout}${stderr}`);
}

async function demonstrate() {
  const repo = createShop();
  const github = await GitHubStandIn.start(repo);

  console.log('A push to main: running the tests, recording them, and auditing');
  const push = pushEvent(github);
  const inputs = { mode: 'test', 'test-command': 'jest --runInBand', retries: 1, comment: 'never' };
  await step('regression-prioritization', { github, event: push, inputs });
  await step('suite', { github, event: push });
  github.pull('main');

  console.log('A pull request: running the tests, of which one is flaky, and auditing');
  proposeDiscountLimit(repo, 'limit-discounts');
  const pull = github.openPullRequest('limit-discounts', { title: 'Limit discounts (T-005)' });
  const job = { github, event: pullRequestEvent(github, pull), runId: 9_000_000_002 };
  await step('regression-prioritization', { ...job, inputs, env: { SHOP_LOCK: join(scratchFolder(), 'lock') } });
  await step('suite', job);

  const committed = repo.git('diff', '--name-only', push.sha, 'main').split('\n').filter(Boolean);
  if (github.comments.length !== 1 || committed.length === 0) throw new Error('The comment or the commit is missing.');
  const [inView] = github.comments[0].body.split('<details>');
  const lacking = ['loosens', 'No test notices', 'probably tested by', 'only on a retry', 'Claims'].filter(
    (words) => !inView.includes(words),
  );
  if (lacking.length > 0) throw new Error(`The comment does not say "${lacking.join('", "')}".\n${inView}`);
  const { name, conclusion, title, summary, annotations } = github.checkRuns.at(-1);
  return {
    'comment.md': github.comments[0].body,
    'check-run.md': summary,
    'check-run.json': `${JSON.stringify({ name, conclusion, title, annotations }, null, 2)}\n`,
    'commit.patch': `${repo.git('show', '--stat', '--patch', 'main')}\n`,
    ...Object.fromEntries(committed.map((path) => [`commit/${path}`, github.remote.file(path, 'main')])),
  };
}

try {
  const files = await demonstrate();
  rmSync(output, { recursive: true, force: true });
  writeFiles(output, files);
  for (const path of Object.keys(files)) console.log(`Wrote build/demo/${path}`);
} finally {
  await cleanUp();
}
