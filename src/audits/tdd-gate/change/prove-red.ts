import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { shorten } from '../../../core/wording.js';
import { withScratchCopy, type ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import { writeProjectFile } from '../../../sources/files/containment.js';
import { belongsToTests, isCiInfrastructure, isDocumentation, isLockfile } from '../../../project/roles.js';
import type { FileChange } from '../../../sources/history/history.js';
import type { Change, Context } from '../../../project/context.js';
import { findChangedTests } from './changed-tests.js';
import { judgeProofs, type Proof } from './red-verdicts.js';
import { runTests } from './run-tests.js';
import { listsDependencies } from './unpinned.js';
import type { Edit } from './versions.js';

export interface RedProof {
  status: 'ran' | 'exempt' | 'refused' | 'no-new-tests';
  /** Why nothing ran. */
  reason?: string;
  tests: Proof[];
  /** The end of the command's output with the change, where it failed and named no test. */
  output?: string;
}

export interface ProofRequest {
  command: string;
  timeLimitSeconds: number;
  isRefactoring: boolean;
  edits: readonly Edit[];
}

export function leavesUnproved(proof: RedProof | undefined): boolean {
  return (
    proof !== undefined && (proof.status === 'refused' || proof.tests.some(({ outcome }) => outcome === 'unproved'))
  );
}

const runnerSetup = /(^|\/)((jest|vitest)\.(config|setup)\.\w+|\.mocharc\.\w+|pytest\.ini|setupTests\.\w+)$/;

function isTestSide(path: string): boolean {
  return belongsToTests(path) || runnerSetup.test(path);
}

/** Both runs have the same installed dependencies, so what lists them makes no difference. */
function cannotTurnTestsGreen(path: string): boolean {
  const isSetUp = listsDependencies(path) || /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini|\.\w+ignore)$/.test(path);
  return isSetUp || isLockfile(path) || isDocumentation(path) || isCiInfrastructure(path);
}

/** Runs the change's tests against the base's source, and then against its own. Both runs are in scratch copies. */
export async function proveRed(context: Context, change: Change, request: ProofRequest): Promise<RedProof> {
  const changes = await change.changedFiles();
  const changed = findChangedTests(request.edits);
  const changesNoCode = changes.every(({ path }) => isTestSide(path) || cannotTurnTestsGreen(path));
  if (context.commandsRefused !== undefined) return { status: 'refused', reason: context.commandsRefused, tests: [] };
  if (request.isRefactoring) return { status: 'exempt', reason: 'The change is declared a refactoring.', tests: [] };
  if (changed.length === 0) return { status: 'no-new-tests', reason: 'The change adds and alters no test.', tests: [] };
  if (changesNoCode) return { status: 'exempt', reason: 'The change touches only tests.', tests: [] };

  const files = uniq(changed.map(({ file }) => file.path));
  if ((await context.workTree.read(files)).size === 0) {
    throw new UsageError(
      "`test-command` needs the change's files on disk.",
      'Check out the change and install its dependencies before this step.',
    );
  }
  const source = { root: context.root, environment: context.commandEnvironment };
  const commit = { repository: await context.repository(), sha: change.base };
  const { command } = request;
  const [start, limit] = [performance.now(), request.timeLimitSeconds * 1000];

  context.log.progress('Running the new tests without the change');
  const base = await withScratchCopy({ ...source, commit }, async (copy) => {
    await overlayTests(context, copy, changes);
    // A test may hang without the change. That must leave time to try it with the change.
    return runTests(copy, { command, deadline: start + limit / 2 }, files);
  });
  context.log.progress('Running the new tests with the change');
  const head = await withScratchCopy(source, (copy) => runTests(copy, { command, deadline: start + limit }, files));
  const unstarted = [...head.values()].find(({ ending }) => ending === 'not-started');
  if (unstarted) {
    throw new UsageError(
      `The test command could not be started: ${shorten(unstarted.output.split('\n').at(-1) ?? '', 200)}.`,
      'Check `test-command`, and install the dependencies before this step.',
    );
  }

  const unreported = [...head.values()].filter(({ cases, ending }) => !cases && ending !== 'timed-out');
  if (unreported.length > 0) {
    context.caveats.note(
      'The test command reported no single tests, so its exit code stands for all of them. To tell them apart, have it write JUnit XML to `{junit}`.',
    );
  }
  return {
    status: 'ran',
    tests: judgeProofs(changed, base, head),
    output: unreported.find(({ ending }) => ending === 'failed')?.output,
  };
}

async function overlayTests(context: Context, { root }: ScratchCopy, changes: readonly FileChange[]): Promise<void> {
  const ofTests = changes.filter(({ path }) => isTestSide(path));
  const contents = await context.files.read(ofTests.map(({ path }) => path));
  const gone = ofTests.flatMap(({ path, previousPath, status }) =>
    status === 'removed' ? path : (previousPath ?? []),
  );
  for (const path of gone.filter(isTestSide)) rmSync(join(root, path), { force: true });
  for (const [path, content] of contents) writeProjectFile(root, path, content);
}
