import { uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { compareCriteria, type CriterionChange } from '../../../project/specs/changes.js';
import { appliedPath } from '../../../project/specs/deltas.js';
import { causeOf } from '../../../report/findings.js';
import type { Analysis } from '../analysis.js';
import type { Link } from '../attribution/link.js';
import { isRetired, statusOf, type Criterion, type Status } from '../coverage.js';
import { lackOf, withWording, type Problem } from './problems.js';

export interface DriftComparison {
  worse: Problem[];
  /** At their places in the base. */
  fixed: Problem[];
  /** The criteria that the change adds, edits or removes. */
  changes: CriterionChange[];
}

/** Pairs the head's problems with the base's, so that renumbering, rewording or moving an old one is not a new one. */
export function compareProblems(
  before: readonly Problem[],
  after: readonly Problem[],
  base: Analysis | undefined,
  head: Analysis,
): DriftComparison {
  const present = new Set(head.snapshot.files.map(({ path }) => path));
  const pairings: ((problem: Problem, isOld: boolean) => string | undefined)[] = [
    ({ path, key, wording }) => `${path} ${key} ${wording ?? ''}`,
    ({ path, wording }) => (wording ? `${path} ${wording}` : undefined),
    // A second rewording makes a stale criterion no worse.
    ({ path, key }) => `${appliedPath(path)} ${key}`,
    ({ path, key, wording }, isOld) => (isOld && present.has(path) ? undefined : `${key} ${wording ?? ''}`),
  ];

  let [unpairedOld, unpairedNew] = [[...before], [...after]];
  for (const identify of pairings) {
    const identityOf = (problem: Problem, isOld: boolean): string | undefined => {
      const identity = identify(problem, isOld);
      return identity && `${problem.rule} ${identity}`;
    };
    const waiting = groupBy(unpairedOld, (problem) => identityOf(problem, true));
    unpairedNew = unpairedNew.filter((problem) => {
      const identity = identityOf(problem, false);
      return identity === undefined || !waiting.get(identity)?.pop();
    });
    unpairedOld = [...waiting.values()].flat();
  }

  // A criterion that was deleted or suppressed, or went from one problem to another, is not fixed.
  const healthy = criteriaThatAre(head, ['covered']);
  const fixed = unpairedOld.filter(({ path, key, wording }) => wording === undefined || healthy.has(`${path} ${key}`));
  // Resolving an ambiguous reference leaves the other candidates orphaned, but takes no test from them.
  const wasAmbiguous = criteriaThatAre(base, ['ambiguous']);
  const worse = unpairedNew.filter(
    ({ rule, path, key, causes }) =>
      !(rule === 'orphaned-criterion' && wasAmbiguous.has(`${path} ${key}`)) &&
      // A base with no criteria had none to remove, so an earlier change did that.
      !(rule === 'orphaned-test' && causes && !base),
  );
  // A criterion that loses its test shows only as ambiguous, where an old ambiguous reference may mean it.
  const { changes, testsAtBase } = followCriteria(base, head);
  const fallbacks = new Set(
    head.criteria
      .filter((criterion) => statusOf(criterion) === 'ambiguous' && testsAtBase(criterion).length > 0)
      .flatMap(({ ambiguousLinks }) => ambiguousLinks.map(({ path, key }) => `ambiguous ${path} ${key}`)),
  );
  const newlyRelevant = after.filter(({ rule, path, key }) => fallbacks.has(`${rule} ${path} ${key}`));
  const all = uniq([...worse, ...newlyRelevant, ...nowDue(before, after)]);
  // An open task does not excuse a change that takes a test away.
  const withLoss = (problem: Problem): Problem => {
    const { orphan, levelWhenDue, level } = problem;
    const lostFrom = orphan ? uniq(testsAtBase(orphan).map(({ path }) => path)) : [];
    if (!orphan || lostFrom.length === 0) return problem;
    return {
      ...problem,
      lostFrom,
      message: orphan.skipped.length > 0 ? problem.message : withWording(orphan.entry, lackOf(lostFrom)),
      level: levelWhenDue ?? level,
      causes: lostFrom.map((path) => causeOf('lost-test', path)),
    };
  };
  return { worse: all.map(withLoss), fixed, changes };
}

/** Follows each criterion back to the base, wherever it was. One that is retired and loses its tests is removed. */
function followCriteria(
  base: Analysis | undefined,
  head: Analysis,
): { changes: CriterionChange[]; testsAtBase: (criterion: Criterion) => Link[] } {
  const placeOf = ({ spec, key }: { spec: string; key: string }): string => `${spec} ${key}`;
  const byPlace = (side?: Analysis): Map<string, Criterion> =>
    new Map(side?.criteria.map((criterion) => [placeOf(criterion.entry), criterion]));
  const [old, current] = [byPlace(base), byPlace(head)];
  const all = compareCriteria(base?.snapshot.specs ?? new Map(), head.snapshot.specs);
  const origins = new Map(
    all.flatMap((one) => ('before' in one && one.after ? [[placeOf(one.after), one.before]] : [])),
  );
  const testsAtBase = ({ entry }: Criterion): Link[] =>
    old.get(placeOf(origins.get(placeOf(entry)) ?? entry))?.credits.map(({ link }) => link) ?? [];

  const cited = new Set(head.links.map(({ path, key }) => `${path} ${key}`));
  const changes = all.flatMap((change): CriterionChange | [] => {
    if (change.kind !== 'moved') return change;
    const now = current.get(placeOf(change.after));
    const tests = now && isRetired(now) && now.credits.length === 0 ? testsAtBase(now) : [];
    const isLost = tests.length > 0 && !tests.some(({ path, key }) => cited.has(`${path} ${key}`));
    return isLost ? { kind: 'removed', before: change.before, after: undefined } : [];
  });
  return { changes, testsAtBase };
}

/** The criteria with no test whose last open task the change ticks. */
function nowDue(before: readonly Problem[], after: readonly Problem[]): Problem[] {
  const waiting = new Set(before.flatMap(({ hasOpenTasks, path, key }) => (hasOpenTasks ? `${path} ${key}` : [])));
  return after.filter(({ orphan, level, path, key }) => orphan && level !== 'notice' && waiting.has(`${path} ${key}`));
}

function criteriaThatAre(analysis: Analysis | undefined, statuses: readonly Status[]): Set<string> {
  const criteria = analysis?.criteria.filter((criterion) => statuses.includes(statusOf(criterion)));
  return new Set(criteria?.map(({ entry }) => `${entry.spec} ${entry.key}`));
}
