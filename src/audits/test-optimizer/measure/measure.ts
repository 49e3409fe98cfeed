import { memoize } from 'es-toolkit';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { maskSecrets } from '../../../core/secrets.js';
import { enumerate } from '../../../core/wording.js';
import type { Report } from '../../../report/report.js';
import { withScratchCopy } from '../../../sources/commands/scratch-copy.js';
import type { Context } from '../../../project/context.js';
import { isSourceFile } from '../../../project/roles.js';
import { readPackageScripts, recogniseCommand } from '../../../runners/detect.js';
import { modifiedAt } from '../../../sources/files/named-files.js';
import { readRecord, stateAfter } from '../files/contents.js';
import { fileNames } from '../files/formats.js';
import { openWorkspace, type Storage } from '../files/workspace.js';
import { measurableCommand } from '../project-commands.js';
import { measureReport } from '../report/measure-report.js';
import type { MeasureSettings } from '../settings.js';
import { measureBaseline } from './baseline.js';
import { runInRandomOrders } from './gates.js';
import { givenExperiments } from './given-experiments.js';
import { pytestIdeas } from './pytest/ideas.js';
import { measuredFiles, type Measured } from './records.js';
import { applyPatch, runExperiments } from './run-experiments.js';
import { OutOfTime, suiteIn, type RunSettings, type MeasuredCommand } from './suite.js';

export async function measure(context: Context, settings: MeasureSettings, storage: Storage): Promise<Report> {
  if (context.commandsRefused !== undefined) {
    throw new UsageError(context.commandsRefused, 'Measure on `schedule`, `workflow_dispatch` or `push`.');
  }
  // Whatever could be wrong with the folder must show before the long wait, not after it.
  const workspace = await openWorkspace(context, settings.dir, storage);
  const state = stateAfter('benchmark', workspace.folder, workspace.contents);
  const earlier = readRecord(workspace.folder, workspace.contents);

  const measured = await measureInCopies(context, settings);
  await workspace.save(measuredFiles(measured).set(fileNames.state, state));
  if (earlier?.approved) context.caveats.note(`These measurements void the approval of plan ${earlier.hash}.`);
  return measureReport(measured, workspace.folder);
}

async function measureInCopies(context: Context, settings: MeasureSettings): Promise<Measured> {
  const { caveats, log, root, commandEnvironment: environment } = context;
  const command = await commandToMeasure(context, settings);
  const given = await givenExperiments(context, settings);
  const source = { root, environment, editedFile: await watchWorkTree(context) };
  const limit = `the time limit of ${settings['time-limit']} s`;
  const deadline = performance.now() + settings['time-limit'] * 1000;
  const runSettings: RunSettings = { command, environment, log, deadline, hangsAfterMs: Infinity, isPytest: false };

  return withScratchCopy(source, async (copy) => {
    if (copy.leftOut.length > 0) caveats.note(`Too large to copy, and ignored by git: ${enumerate(copy.leftOut, 5)}.`);
    for (const experiment of given) await applyPatch(copy, experiment, '--check');
    const suite = suiteIn(copy, runSettings);
    const baseline = await measureBaseline(suite, command.typed).catch((error: unknown) => {
      if (!(error instanceof OutOfTime)) throw error;
      throw new UsageError(`The six runs of the baseline did not end within ${limit}.`, 'Raise `time-limit`.');
    });
    const { profile, median } = baseline;
    runSettings.isPytest = profile !== undefined;
    runSettings.hangsAfterMs = (5 * median + 30) * 1000;
    if (profile?.distribution)
      caveats.note(
        'The baseline is serial, but each candidate is compared with the parallel run that the project has.',
      );
    if (!profile && given.length === 0)
      caveats.note('Hindsight finds candidates by itself only for pytest. Give yours as `try-flags` or `try-patch`.');

    const ideas =
      profile && settings.discover ? await pytestIdeas(context.workTree, command.typed, baseline, profile) : undefined;
    const { trials, untried, unfinished, ranOutOfTime } = await runExperiments(
      [...given, ...(ideas?.experiments ?? [])],
      source,
      runSettings,
      {
        suite,
        baseline,
        canShuffle: runSettings.isPytest || command.shuffleFlags !== undefined,
        shuffled: memoize(() =>
          runInRandomOrders((step, request) => suite(`Baseline: ${step}`, request), { serial: true }),
        ),
      },
    );
    if (ranOutOfTime) caveats.leftOut(`Not every candidate was decided within ${limit}. Raise \`time-limit\`.`);

    const followUps = [...trials.flatMap(({ fix }) => fix ?? []), ...untried, ...(ideas?.followUps ?? [])];
    const distinct = [...new Map(followUps.map((followUp) => [followUp.id, followUp])).values()];
    return { command: maskSecrets(command.typed), baseline, trials, unfinished, followUps: distinct };
  });
}

/** `typed` is the command as a person would run it. */
async function commandToMeasure(
  context: Context,
  settings: MeasureSettings,
): Promise<MeasuredCommand & { typed: string }> {
  const typed = settings['test-command']?.trim() ?? (await measurableCommand(context));
  if (typed === undefined) {
    throw new NothingToAnalyse(
      'No test suite was found to measure.',
      'Give the command that runs it as `test-command`.',
    );
  }
  const command = recogniseCommand(typed, await readPackageScripts(context.workTree));
  const shuffleFlags = settings['shuffle-flags'] ?? command.runner?.report?.shuffleFlags;
  return { ...command, typed, junit: settings.junit, shuffleFlags };
}

/** Returns a function that names a file that has been edited or removed since. */
async function watchWorkTree({ root, workTree }: Context): Promise<() => string | undefined> {
  // A log that the measurement's own output is sent to may change freely.
  const times = (await workTree.list())
    .filter(({ path, blob }) => blob !== undefined || isSourceFile(path))
    .map(({ path }) => ({ path, time: modifiedAt(root, path) }));
  return () => times.find(({ path, time }) => modifiedAt(root, path) !== time)?.path;
}
