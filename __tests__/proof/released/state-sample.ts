/* Stored state with a file of every kind, in the folder's form and in the branch's. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Caveats } from '../../../src/core/caveats.js';
import { branchStore } from '../../../src/state/branch-store.js';
import { folderStore } from '../../../src/state/folder-store.js';
import { junitReport } from '../../audits/regression-prioritization/sample-runs.js';
import { measuredFolder, saves } from '../../audits/test-optimizer/measurements.js';
import { clientFor } from '../../support/client.js';
import { workflowDispatchEvent } from '../../support/events.js';
import { GitHubStandIn } from '../../support/github/stand-in.js';
import { runAction } from '../../support/runner.js';
import { scratchFolder } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { runCommand } from '../sample-project.js';

export const [cart, tax] = ['test/cart.test.js', 'test/tax.test.js'];

/** The sample names these commits by their SHAs, so they must stay as they are. */
export function repoOfTheSample(name = 'shop') {
  const repo = TempRepo.create();
  const config = 'regression-prioritization:\n  retention-days: 36500\n  pool-publish: true\n';
  const edit = (message: string, code: string) => ({ message, files: { 'src/cart.js': `${code};\n` } });
  repo.commitAll([
    { message: `Start the ${name}`, files: { [cart]: '', [tax]: '', '.github/hindsight.yml': config } },
    edit('feat: sum the prices', 'sum(item.price.cents)'),
    edit('fix: add a null check for the item', 'sum(item?.price.cents)'),
    edit('fix: add a null check for the price', 'sum(item?.price?.cents)'),
    edit('Round the total', 'floor(sum(item?.price?.cents))'),
    edit('Round it up', 'ceil(sum(item?.price?.cents))'),
  ]);
  return repo;
}

/** Of 13 runs, the 12th finds that the cart is broken. The 13th finds it mended, and the tax broken. */
async function fillFolder(repo: TempRepo, state: string) {
  const tip = repo.head;
  for (let run = 1; run <= 13; run++) {
    repo.git('reset', '--quiet', '--hard', `${tip}~${Math.min(2, 13 - run)}`);
    const tests = { [cart]: run === 12 ? [100, 'adds'] : 100, [tax]: run === 13 ? [900, 'rounds'] : 900 };
    const junit = [join(scratchFolder({ 'junit.xml': junitReport(tests) }), 'junit.xml')];
    await runCommand({ repo: repo.dir, state }, 'record', { junit, 'run-id': String(run) });
  }
  const pool = scratchFolder();
  await runCommand({ repo: repoOfTheSample('other shop').dir }, 'pool export', { dir: pool });
  await runCommand({ repo: repo.dir, state }, 'pool import', { source: pool });
}

async function fillBranch(repo: TempRepo, state: string) {
  const github = await GitHubStandIn.start(repo);
  const snapshot = await folderStore(state).snapshot();
  const write = await snapshot.read(await snapshot.list(''));
  await branchStore(clientFor(github), '', new Caveats()).update(async () => ({ summary: 'Copy', write }));

  const step = (action: string, inputs: Record<string, string>, files = {}) =>
    runAction(action, {
      github,
      event: workflowDispatchEvent(github),
      inputs: { ...inputs, 'commit-report': false },
      files,
    });
  await step('regression-prioritization', { mode: 'report' });
  const { outputs } = await step('test-optimizer', {}, measuredFolder([saves('H33-test_poll-a', 22)]));
  await step('test-optimizer', { mode: 'approve', hash: outputs['plan-hash'] });
  return Object.keys(github.remote.files('hindsight/state')).map(
    (path) => [path, github.remote.file(path, 'hindsight/state')] as const,
  );
}

/** Each form's files, in Base64. The journal also uses empty folders, whose names end in a slash here. */
export async function makeStateSample() {
  const [repo, state] = [repoOfTheSample(), scratchFolder()];
  await fillFolder(repo, state);
  const inFolder = (readdirSync(state, { recursive: true }) as string[]).map((path) =>
    statSync(join(state, path)).isFile() ? [path, readFileSync(join(state, path))] : [`${path}/`, Buffer.alloc(0)],
  );
  const encoded = (files) =>
    Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes).toString('base64')]));
  return { folder: encoded(inFolder), branch: encoded(await fillBranch(repo, state)) };
}
