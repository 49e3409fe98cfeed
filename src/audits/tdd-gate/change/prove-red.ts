import { uniq } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { storableFailure } from '../../../core/failure-text.js';
import { enumerateAsCode } from '../../../core/wording.js';
import { withScratchCopy, type ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import { belongsToTests, isCiInfrastructure, isDocumentation, isLockfile } from '../../../project/roles.js';
import type { FileChange } from '../../../sources/history/history.js';
import type { Edit } from '../../../project/code/edit.js';
import type { Change, Context } from '../../../project/context.js';
import type { ChangedTest } from './changed-tests.js';
import { judgeProofs, refactoring, type BaseRun, type RedProof } from './red-verdicts.js';
import { runTestFiles } from '../../../runners/scratch-run.js';
import { listsDependencies } from './unpinned.js';
import { findUnreadTestFiles, proofsOfUnreadFiles } from './unread-tests.js';

export interface ProofRequest {
  command: string;
  timeLimitSeconds: number;
  isRefactoring: boolean;
  changedTests: readonly ChangedTest[];
  edits: readonly Edit[];
}

const runnerSetup = /(^|\/)((jest|vitest)\.(config|setup)\.\w+|\.mocharc\.\w+|pytest\.ini|setupTests\.\w+)$/;

function isTestSide(path: string): boolean {
  return belongsToTests(path) || runnerSetup.test(path);
}

/** Both runs have the same installed dependencies, so an edit of a manifest or lockfile changes neither. */
function cannotTurnTestsGreen(path: string): boolean {
  const isSetUp = listsDependencies(path) || /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini|\.\w+ignore)$/.test(path);
  return isSetUp || isLockfile(path) || isDocumentation(path) || isCiInfrastructure(path);
}

function changesNoCode(changes: readonly FileChange[]): boolean {
  return changes.every(({ path }) => isTestSide(path) || cannotTurnTestsGreen(path));
}

export async function proveRed(context: Context, change: Change, request: ProofRequest): Promise<RedProof> {
  const started = performance.now();
  const proof = await proveKnownTests(context, change, request);
  const isExempt = !request.isRefactoring && changesNoCode(await change.changedFiles());
  // Changed test files in which no test was recognised only have to pass.
  const files = [...(await context.workTree.read(await findUnreadTestFiles(request.edits))).keys()];
  if (files.length === 0 || isExempt || proof.status === 'refused') return proof;

  const runs = await withScratchCopy({ root: context.root, environment: context.commandEnvironment }, (copy) =>
    runTestFiles(copy, request.command, files, started + request.timeLimitSeconds * 1000),
  );
  const failing = proofsOfUnreadFiles(runs);
  if (failing.length === 0) {
    context.caveats.note(`No test was recognised in ${enumerateAsCode(files, 5)}, so none there was proved red.`);
    return proof;
  }
  return { ...(proof.status === 'no-new-tests' ? { status: 'ran' } : proof), tests: [...proof.tests, ...failing] };
}

/** Runs the change's tests in scratch copies: with the base's source, then with its own. A refactoring needs only the second run. */
async function proveKnownTests(context: Context, change: Change, request: ProofRequest): Promise<RedProof> {
  const changes = await change.changedFiles();
  const changed = request.changedTests;
  if (context.commandsRefused !== undefined) return { status: 'refused', reason: context.commandsRefused, tests: [] };
  if (changed.length === 0) {
    return request.isRefactoring
      ? { ...refactoring, tests: [] }
      : { status: 'no-new-tests', reason: 'The change adds and alters no test.', tests: [] };
  }
  // Tests that come before their code are meant to fail.
  if (changesNoCode(changes) && !request.isRefactoring)
    return { status: 'exempt', reason: 'The change touches only tests.', tests: [] };

  const files = uniq(changed.map(({ file }) => file.path));
  if ((await context.workTree.read(files)).size === 0) {
    throw new UsageError(
      "`test-command` needs the change's files on disk.",
      'Check out the change and install its dependencies before this step.',
    );
  }
  const source = { root: context.root, environment: context.commandEnvironment };
  const { command } = request;
  const limitMs = request.timeLimitSeconds * 1000;
  const deadline = performance.now() + limitMs;

  let base: BaseRun | undefined;
  if (!request.isRefactoring) {
    context.log.progress('Running the new tests without the change');
    const commit = { repository: await context.repository(), sha: change.base };
    base = await withScratchCopy({ ...source, commit }, async (copy) => {
      await overlayTests(context, copy, changes);
      // A test may hang without the change. That must leave time to try it with the change.
      const { leftOut, missingSubmodules } = copy;
      return { leftOut, missingSubmodules, files: await runTestFiles(copy, command, files, deadline - limitMs / 2) };
    });
  }
  context.log.progress('Running the new tests with the change');
  const head = await withScratchCopy(source, (copy) =>
    // Running out of time here is an error, so the time that copying took must not cause it.
    runTestFiles(copy, command, files, Math.max(deadline, performance.now() + limitMs / 2)),
  );
  const unstarted = [...head.values()].find(({ ending }) => ending === 'not-started');
  if (unstarted) {
    context.log.info(unstarted.output);
    throw new UsageError(
      `The test command could not be started: ${storableFailure(unstarted.error, context.failureText)}.`,
      'Check `test-command`, and install the dependencies before this step.',
    );
  }

  const runs = [...head.values()];
  if (runs.some(({ cases, ending, hasCrashed }) => !cases && !hasCrashed && ending !== 'timed-out')) {
    context.caveats.note(
      'The test command reported no single tests, so its exit code stands for all of them. To tell them apart, have it write JUnit XML to `{junit}`.',
    );
  }
  const unexplained = runs.find(
    ({ cases = [], ending }) => ending !== 'succeeded' && !cases.some(({ outcome }) => outcome === 'failed'),
  );
  return {
    ...(base ? { status: 'ran' } : refactoring),
    tests: judgeProofs(changed, base, head),
    output: unexplained?.output,
  };
}

/** Gives the base's copy the change's tests, fixtures and runner set-up. */
async function overlayTests(context: Context, copy: ScratchCopy, changes: readonly FileChange[]): Promise<void> {
  const ofTests = changes.filter(({ path }) => isTestSide(path));
  const paths = ofTests.flatMap(({ path, previousPath }) => [previousPath ?? [], path].flat()).filter(isTestSide);
  const contents = await context.files.read(paths);
  // What has no content was removed, or is a submodule or a link.
  for (const path of paths) if (!contents.has(path)) copy.replace(path);
  for (const [path, content] of contents) copy.replace(path, content);
}
