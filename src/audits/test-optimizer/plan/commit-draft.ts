import { posix } from 'node:path';
import { upperFirst } from 'es-toolkit';
import { enumerate, shorten } from '../../../core/wording.js';
import type { CommitStyle, PlanEntry } from '../files/formats.js';
import { describeHeuristic } from '../heuristics.js';
import { inSeconds } from '../noise.js';
import { shareSaved, type ScoredStep } from './rubric.js';

const width = 72;
const longestScope = 20;

/** It never names the folder, or the plan's hash would depend on where the files are. */
export function draftCommit(item: ScoredStep, style: CommitStyle): PlanEntry['commit'] {
  const { trial, files, hypothesis, benchmark, heuristic } = item;
  const action = oneLine(trial?.action ?? describeHeuristic(heuristic).action);
  const cause = [hypothesis?.evidence, trial ? '' : benchmark.reason].find(Boolean);
  const steps = [
    action,
    ...(trial?.flags ? [`add to the test command: ${trial.flags}`] : []),
    ...(files.length > 0 ? [`in ${enumerate(files, 5)}`] : []),
    ...(trial?.patch ? [`as in ${trial.patch}`] : []),
    ...(cause ? [effectOf(item)] : []),
  ];
  return {
    subject: subjectOf(action, scopeOf(item), style),
    body: [
      wrap(`why: ${shorten(cause ?? effectOf(item), 600)}`, width),
      '',
      'what:',
      ...steps.map((step) => `- ${wrap(step, width - 2).replaceAll('\n', '\n  ')}`),
      '',
      `Refs: pytest-optimizer ${heuristic}`,
    ].join('\n'),
  };
}

function subjectOf(action: string, scope: string, { form, type, scopeFirst, capitalised }: CommitStyle): string {
  const label = scopeFirst ? `${scope}(${type})` : `${type}(${scope})`;
  const prefix = form === 'plain' ? '' : `${label}${form === 'colon' ? ':' : ''} `;
  return shorten(prefix + (capitalised ? upperFirst(action) : action), width);
}

/** The one file that changes or, failing that, the target that the id names. */
function scopeOf({ id, files, trial }: ScoredStep): string {
  const [file = ''] = files;
  if (files.length === 1 && /\.(ini|toml|cfg|json)$/.test(file)) return 'config';
  const target = files.length === 1 ? posix.basename(file).split('.')[0] : trial ? '' : id.split('-')[1];
  const words = (target ?? '').replace(/^test_|_test$|\.py$/g, '').replace(/\W+/g, '-');
  return (
    words
      .slice(0, longestScope)
      .replace(/^[-_]+|[-_]+$/g, '')
      .toLowerCase() || 'suite'
  );
}

function effectOf(item: ScoredStep): string {
  const { saving, suiteSeconds, threshold, enables } = item;
  if (saving === undefined) return enables ? `saves no time itself, but enables ${enables}` : 'no saving was measured';
  const times = `${inSeconds(suiteSeconds)} -> ${inSeconds(Math.max(0, suiteSeconds - saving))}`;
  return `suite ${times} (-${Math.round(shareSaved(item) * 100)}%), with noise of ${inSeconds(threshold)}`;
}

function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ').trim();
}

/** By characters. wrap-ansi goes by display width, and a change of the text would void the plan's approval. */
function wrap(text: string, columns: number): string {
  // A word that is too long stays whole, since it is probably a path that someone will copy.
  return (oneLine(text).match(new RegExp(`\\S.{0,${columns - 1}}(?= |$)|\\S+`, 'g')) ?? []).join('\n');
}
