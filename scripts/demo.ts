// Runs the built actions against the GitHub stand-in on a sample shop, and saves what they publish in build/demo/.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, runProcess } from '../__tests__/support/bundles.js';
import { pullRequestEvent, pushEvent } from '../__tests__/support/events.js';
import { GitHubStandIn } from '../__tests__/support/github/stand-in.js';
import { runAction, type RunOptions } from '../__tests__/support/runner.js';
import { cleanUp, scratchFolder, writeFiles } from '../__tests__/support/scratch.js';
import { createShop, proposeDiscountLimit } from './demo-shop.js';

const output = join(projectRoot, 'build/demo');

async function step(action: string, options: RunOptions) {
  const { exitCode, stdout, stderr } = await runAction(action, options);
  if (exitCode !== 0) throw new Error(`The ${action} action exited with ${exitCode}.\n${stdout}${stderr}`);
}

/** Gives the path of the JUnit report. */
async function runTests(folder: string) {
  const installed = (path: string) => join(projectRoot, 'node_modules', path);
  const report = join(scratchFolder(), 'junit.xml');
  const { exitCode, stderr } = await runProcess(
    process.execPath,
    [installed('jest/bin/jest.js'), '--runInBand', '--reporters=default', `--reporters=${installed('jest-junit')}`],
    { cwd: folder, env: { JEST_JUNIT_OUTPUT_FILE: report, JEST_JUNIT_ADD_FILE_ATTRIBUTE: 'true' } },
  );
  if (exitCode !== 0) throw new Error(`The shop's tests failed.\n${stderr}`);
  return report;
}

async function demonstrate() {
  const repo = createShop();
  const github = await GitHubStandIn.start(repo);

  console.log('A push to main: running the tests, recording them, and auditing');
  const push = pushEvent(github);
  const inputs = { mode: 'record', junit: await runTests(repo.dir) };
  await step('regression-prioritization', { github, event: push, inputs });
  await step('suite', { github, event: push, checkout: 'full' });
  github.pull('main');

  console.log('A pull request: auditing');
  proposeDiscountLimit(repo, 'limit-discounts');
  const pull = github.openPullRequest('limit-discounts', { title: 'Limit discounts (T-004)' });
  await step('suite', { github, event: pullRequestEvent(github, pull), checkout: 'full', runId: 9_000_000_002 });

  const committed = repo.git('diff', '--name-only', push.sha, 'main').split('\n').filter(Boolean);
  if (github.comments.length !== 1 || committed.length === 0) throw new Error('The comment or the commit is missing.');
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
