import { relative } from 'node:path';
import { maxBy } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { withScratchCopy, type CopySource, type ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import { forwardSlashes } from '../../../sources/files/paths.js';
import { GitFailure } from '../../../sources/git/git.js';
import type { FollowUp } from '../files/formats.js';
import { describeHeuristic } from '../heuristics.js';
import { inSeconds } from '../noise.js';
import type { Experiment } from './experiment.js';
import { OutOfTime, suiteIn, type RunSettings, type Suite } from './suite.js';
import { FlakyControl, runTrial, savingOf, UnfinishedTrial, type Control, type Trial } from './trial.js';

export interface TrialResults {
  trials: Trial[];
  untried: FollowUp[];
  /** The first candidate that was begun and not decided, and what it had shown. */
  unfinished?: string;
  ranOutOfTime: boolean;
}

export interface WatchedSource extends CopySource {
  /** A file that is no longer as it was in the baseline's copy. */
  editedFile(): string | undefined;
}

class EditedMeanwhile extends Error {}
class UnusablePatch extends UsageError {}

/** Each is tried alone, in a copy of its own. */
export async function runExperiments(
  experiments: readonly Experiment[],
  source: WatchedSource,
  runSettings: RunSettings,
  control: Control,
): Promise<TrialResults> {
  const results: TrialResults = { trials: [], untried: [], ranOutOfTime: false };
  const queue = [...experiments];
  for (const [index, experiment] of queue.entries()) {
    const { id, action, evidence, flags, parts = [] } = experiment;
    if (results.trials.some((trial) => supersedes(trial, experiment))) continue;
    try {
      if (performance.now() >= runSettings.deadline) throw new OutOfTime();
      const label = `Candidate ${index + 1} of ${queue.length}, ${action}`;
      const labelled =
        (suite: Suite): Suite =>
        (step, request) =>
          suite(`${label}: ${step}`, request);
      const trial = await withScratchCopy(source, async (copy) => {
        const edited = source.editedFile();
        if (edited !== undefined) throw new EditedMeanwhile(edited);
        const files = await applyPatch(copy, experiment);
        const changed = labelled(suiteIn(copy, runSettings, flags));
        return { ...(await runTrial(experiment, changed, { ...control, suite: labelled(control.suite) })), files };
      });
      results.trials.push(trial);
      if (trial.gates.green === false) queue.splice(index + 1, 0, ...parts);
    } catch (error) {
      results.ranOutOfTime ||= error instanceof OutOfTime;
      const begun = whyUnfinished(error, action);
      results.unfinished ??= begun;
      const text = begun ?? `Not tried, ${whyUntried(error)}: ${action}.`;
      results.untried.push({ id, text: `${text} ${evidence}`.trim() });
    }
  }
  return { ...results, trials: results.trials.map((trial) => rejectIfOutdone(trial, results.trials)) };
}

function supersedes({ experiment: tried, validated, fix }: Trial, { supersededBy, choice }: Experiment): boolean {
  if (tried.id === supersededBy) return validated && tried.risk !== 'high';
  // A fault of the suite itself would stop each alternative in the same way.
  const isSuiteAtFault = fix !== undefined && describeHeuristic(fix.id.slice(0, 3)).role === 'gate-fix';
  return isSuiteAtFault && choice !== undefined && choice === tried.choice;
}

function whyUnfinished(error: unknown, action: string): string | undefined {
  if (error instanceof UnfinishedTrial) return `The time ran out while trying to ${action}. ${error.message}`;
  return error instanceof FlakyControl
    ? `Trying to ${action} showed nothing, because even without it ${error.message}.`
    : undefined;
}

function whyUntried(error: unknown): string {
  if (error instanceof OutOfTime) return 'for lack of time';
  if (error instanceof EditedMeanwhile) return `because ${error.message} changed during the measurement`;
  if (error instanceof UnusablePatch) return 'because the edit did not apply';
  throw error;
}

/** Returns the project's files that it changes. With `--check`, it only makes sure that it would apply. */
export async function applyPatch(
  copy: ScratchCopy,
  { patch, action }: Experiment,
  ...flags: '--check'[]
): Promise<string[]> {
  if (!patch) return [];
  const apply = ['-C', copy.root, 'apply', '--whitespace=nowarn', '--ignore-whitespace'];
  const refusal = (cause: string): UsageError =>
    new UnusablePatch(
      `The patch of "${action}" does not apply: ${cause}`,
      'Make it with `git diff`, against the files as they are now.',
    );
  try {
    const rows = await copy.git.records([...apply, '--numstat', '-z'], '\0', { input: patch });
    if (rows.length === 0) throw refusal("it changes none of the project's files.");
    await copy.git.text([...apply, ...flags], { input: patch });
    const prefix = forwardSlashes(relative(copy.git.directory, copy.root));
    return rows.map((row) => row.replace(/^\S+\t\S+\t/, '').slice(prefix ? prefix.length + 1 : 0)).filter(Boolean);
  } catch (error) {
    throw error instanceof GitFailure ? refusal(error.problem.replace(/^.*?error: /, '')) : error;
  }
}

function rejectIfOutdone(trial: Trial, trials: readonly Trial[]): Trial {
  const { choice } = trial.experiment;
  const alternatives = trials.filter(
    ({ validated, experiment }) => validated && choice !== undefined && experiment.choice === choice,
  );
  const best = maxBy(alternatives, savingOf);
  if (!best || best === trial || !trial.validated) return trial;
  const reason = `It saves ${inSeconds(savingOf(trial))}, but excludes ${best.experiment.id}, which saves ${inSeconds(savingOf(best))}.`;
  return { ...trial, validated: false, reason };
}
