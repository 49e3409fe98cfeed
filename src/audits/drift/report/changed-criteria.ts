/* Findings for the criteria that a change weakens or removes, whether or not they have tests. */
import { escapeRegExp, minBy, uniq } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import { count, enumerate } from '../../../core/wording.js';
import { messagesOf, type Change } from '../../../project/context.js';
import { isMarkdown } from '../../../project/roles.js';
import type { CriterionChange, PlacedCriterion } from '../../../project/specs/changes.js';
import { proposalOf } from '../../../project/specs/deltas.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import type { WeakerWording } from '../../../project/specs/weakening/sign.js';
import { wholeWordsOf } from '../../../project/words.js';
import { causeOf } from '../../../report/findings.js';
import { readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import { featureNameOf } from '../../../project/specs/feature-roots.js';
import type { Snapshot } from '../reading/snapshot.js';
import type { DriftComparison } from './comparison.js';
import { excerpts, label, quote, type Problem } from './problems.js';

type RemovedCriterion = Extract<CriterionChange, { kind: 'removed' }>;

interface ComparedSides {
  /** Undefined where the base has no criteria. */
  base: Snapshot | undefined;
  head: Snapshot;
}

/** More removals than this from one spec are one finding. */
const mostListed = 5;
/** In a spec, "remove" is more often what the product does. */
const pastRemoval =
  /\d\W{0,4}(?:(?:is|was|has been) )?(?:removed|dropped|retired|superseded|withdrawn|merged)\b|\b(?:removed|dropped|retired|supersedes|replaces)\W{1,4}[A-Z]+-?\d/i;
const removalWord = /\b(?:remov|delet|drop|retir|supersed|replac|descop|withdr[ae]w|deprecat|merg|obsolet|revert)/i;

/** Adds these findings to the others of a change. One for a weakened criterion says all that `stale` would. */
export async function withChangedCriteria(
  comparison: DriftComparison,
  snapshots: ComparedSides,
  change: Change,
  files: FileTree,
): Promise<DriftComparison> {
  const { changes } = comparison;
  const removals = changes.filter((one) => one.kind === 'removed');
  const explanations =
    removals.length > 0 ? [...(await messagesOf(change)), ...(await notesOn(removals, snapshots, change, files))] : [];
  const problems = changedCriterionProblems(changes, snapshots, explanations);
  const told = new Set(problems.map(({ rule, path, key }) => rule === 'criterion-weakened' && `${path} ${key}`));
  const others = comparison.worse.filter(({ rule, path, key }) => rule !== 'stale' || !told.has(`${path} ${key}`));
  return { ...comparison, worse: [...problems, ...others] };
}

/** What the change's documents say of removals: a note beside the spec, or an OpenSpec change that is archived at once. */
async function notesOn(
  removals: readonly RemovedCriterion[],
  { head }: ComparedSides,
  change: Change,
  files: FileTree,
): Promise<string[]> {
  const roots = new Set(removals.flatMap(({ before }) => head.roots.of(before.spec) ?? []));
  const paths = (await change.changedFiles())
    .map(({ path }) => path)
    .filter((path) => isMarkdown(path) && (path.includes('openspec/changes/') || roots.has(head.roots.of(path) ?? '')));
  return [...(await readTexts(files, paths))].flatMap(([path, text]) =>
    path.includes('openspec/changes/')
      ? (/^## REMOVED\b[^]*?(?=^## |(?![^]))/m.exec(text)?.[0].match(/^### Requirement:.*/gm) ?? [])
      : text.split('\n').filter((line) => pastRemoval.test(line)),
  );
}

function changedCriterionProblems(
  changes: readonly CriterionChange[],
  { base, head }: ComparedSides,
  explanations: readonly string[],
): Problem[] {
  const weakened = changes.flatMap((change) =>
    change.kind === 'edited' && change.weakening ? weakenedProblem(change.before, change.after, change.weakening) : [],
  );
  const newWordings = changes.flatMap((change) => (change.kind === 'removed' ? [] : change.after.wording));
  const said = [...explanations, ...newWordings.filter((wording) => pastRemoval.test(wording))];
  const sayRemoved = said.filter((text) => removalWord.test(text));
  const [isSaid, isSaidRemoved, numbers] = [mentionFinder(said), mentionFinder(sayRemoved), specNumbersIn(sayRemoved)];
  const removals = changes.filter((change) => change.kind === 'removed');
  const removed = [...groupBy(removals, ({ before }) => before.spec)].flatMap(([spec, all]) => {
    // A requirement takes its scenarios with it.
    const keys = new Set(all.map(({ before }) => before.key));
    const own = all.filter(({ before }) => !keys.has(before.parent ?? ''));
    const feature = featureNameOf(base?.roots.of(spec) ?? spec);
    const [name, number] = [feature.replace(/^\d+-/, ''), parseInt(feature)];
    const isGone = !head.specs.has(spec) || head.specs.get(spec)?.lifecycle === 'retired';
    // A proposal that is archived or given up takes nothing from the project's specs.
    const isSpecExplained = isGone && (proposalOf(spec) !== undefined || isSaidRemoved(name) || numbers.has(number));
    const isExplained = ({ before, after }: RemovedCriterion): boolean =>
      isSpecExplained || (after ? after.whyRetired !== '' : isSaid(before.id));
    return [...groupBy(own, isExplained)].flatMap(([explained, same]) =>
      (isGone || same.length > mostListed ? [same] : same.map((one) => [one])).map((group) =>
        removedProblem(group, explained, isGone ? undefined : (head.specs.get(spec)?.criteria ?? [])),
      ),
    );
  });
  return [...weakened, ...removed];
}

/** Only the lines that have a name's rarest word are searched for it. */
function mentionFinder(texts: readonly string[]): (name: string) => boolean {
  const wordsOf = (text: string): string[] => uniq(wholeWordsOf(text));
  const byWord = new Map<string, string[]>();
  for (const line of texts.flatMap((text) => text.split('\n')))
    for (const word of wordsOf(line)) append(byWord, word, line);
  return (name) => {
    const lines =
      minBy(
        wordsOf(name).map((word) => byWord.get(word) ?? []),
        ({ length }) => length,
      ) ?? texts;
    const spelling = escapeRegExp(name).replace(/[- _]/g, '[- _]');
    const pattern = new RegExp(String.raw`(?<![\w.])${spelling}(?!\w|\.\d)`, 'i');
    return lines.some((line) => pattern.test(line));
  };
}

/** As in "spec 030" or "specs 028, 030-033". */
function specNumbersIn(texts: readonly string[]): Set<number> {
  const list = /\b(?:spec|feature)s?[\s/]+\d{3,4}\b(?:(?:\s?[-–/]\s?|,\s|,?\sand\s)\d{3,4}\b)*/gi;
  const numbers = new Set<number>();
  for (const found of texts.flatMap((text) => text.match(list) ?? []))
    for (const [, first, last = first] of found.matchAll(/(\d+)(?:\s?[-–]\s?(\d+))?/g))
      for (let number = Number(first); number <= Number(last); number++) numbers.add(number);
  return numbers;
}

function weakenedProblem(before: PlacedCriterion, after: PlacedCriterion, weakening: WeakerWording): Problem {
  const [was, now] = excerpts(before.wording, after.wording);
  const [lost, gained] = [weakening.was, weakening.now].map((words) => words && quote(words));
  const how = lost && gained ? `${lost} became ${gained}` : lost ? `it drops ${lost}` : `it gains ${gained ?? ''}`;
  const { spec: path, line, id, key } = after;
  const message = `${label(after)} ${weakening.isSure ? 'asks' : 'may ask'} for less: ${how}. Was: "${was}" Now: "${now}" Restore it, or confirm that this is meant.`;
  const causes = [causeOf('criterion', id)];
  return {
    rule: 'criterion-weakened',
    level: weakening.isSure ? 'warning' : 'notice',
    path,
    line,
    id,
    key,
    message,
    causes,
  };
}

/** `remaining` is undefined where the spec is gone. */
function removedProblem(
  group: readonly RemovedCriterion[],
  isExplained: boolean,
  remaining: readonly { line: number }[] | undefined,
): Problem {
  const [{ before, after }] = group as [RemovedCriterion];
  const ids = enumerate(
    group.map((removal) => label(removal.before)),
    mostListed,
  );
  const what =
    group.length === 1
      ? `${ids} is removed. It said: ${quote(before.wording, 300)}`
      : `${count(group.length, 'criterion', 'criteria')} are removed: ${ids}. The first said: ${quote(before.wording, 300)}`;
  const reason = after?.whyRetired ? ` The reason given: ${quote(after.whyRetired, 200)}` : '';
  const remedy = after
    ? 'give the change a **Reason**'
    : `name ${remaining ? (before.prefix === titlePrefix ? 'its title' : 'its id') : 'the spec'} in a commit message that says why it goes`;
  return {
    rule: 'criterion-removed',
    level: isExplained ? 'notice' : 'warning',
    path: before.spec,
    // The old line may lie past the end of the file.
    line: after?.line ?? Math.min(before.line, remaining?.at(-1)?.line ?? 1),
    id: before.id,
    key: before.key,
    causes: group.map((removal) => causeOf('criterion', removal.before.id)),
    message: isExplained ? what + reason : `${what} Restore it, or ${remedy}.`,
  };
}
