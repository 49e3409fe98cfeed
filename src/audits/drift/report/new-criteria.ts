/* What a change is told of the criteria that it leaves without a test. */
import { memoize } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count } from '../../../core/wording.js';
import { roleOf } from '../../../project/roles.js';
import type { Analysis } from '../analysis.js';
import type { Criterion } from '../coverage.js';
import type { PlacedProposal } from '../link/placement.js';
import type { DriftSettings } from '../settings.js';
import { label, lackOf, testLabel, type Problem } from './problems.js';

/** A new spec in a change with no code is work not yet begun, and gives one notice. */
export function withUnstartedSpecs(
  problems: readonly Problem[],
  base: Analysis | undefined,
  head: Analysis,
  changed: ReadonlySet<string>,
): Problem[] {
  const isCode = (path: string): boolean =>
    ['product', 'test'].includes(roleOf(path)) && !head.snapshot.specs.has(path);
  if ([...changed].some(isCode)) return [...problems];
  const known = new Set(base?.criteria.map(({ entry }) => entry.feature.root));
  const newRootOf = ({ orphan }: Problem): string | undefined =>
    orphan && !known.has(orphan.entry.feature.root) ? orphan.entry.feature.root : undefined;
  return [...groupBy(problems, newRootOf)].flatMap(([root, own]): Problem[] => {
    const entry = own[0]?.orphan?.entry;
    if (root === undefined || !entry) return own;
    const { name } = entry.feature;
    const message = `The new spec \`${name}\` comes with no code, so its ${count(own.length, 'criterion is', 'criteria are')} not yet due.`;
    return [{ rule: 'spec-not-started', level: 'notice', message, path: entry.spec, line: 1, id: name, key: root }];
  });
}

interface Habit {
  /** With fewer, the project has no habit yet either way. */
  fewestUncited: number;
  citedBelow: number;
}

/** A change's own tests often check what they do not cite, unless the project nearly always cites. */
const withTests: Habit = { fewestUncited: 5, citedBelow: 0.8 };
const withoutTests: Habit = { fewestUncited: 10, citedBelow: 0.25 };

interface Judged {
  analysis: Analysis;
  problems: readonly Problem[];
}

/**
 * Where criteria are often left uncited, a missing citation says nothing of a missing test, and is a notice. The
 * measure is a criterion's own feature at the base. For a new feature it is the whole project, with the new feature
 * only if the change has tests that could have cited it.
 */
export function noticesWhereCitingIsRare(
  problems: readonly Problem[],
  { base, head }: { base: Judged | undefined; head: Judged },
  changed: ReadonlySet<string>,
  levels: DriftSettings['levels'],
): Problem[] {
  const known = new Set(base?.analysis.criteria.map(({ entry }) => entry.feature.root));
  const [project, habit] = [...changed].some(head.analysis.snapshot.isTest) ? [head, withTests] : [base, withoutTests];
  const isUsual = memoize((root: string | undefined) => oftenUncited(root === undefined ? project : base, root, habit));
  return problems.map((problem) => {
    const { orphan, lostFrom } = problem;
    if (!orphan || lostFrom || levels[orphan.entry.prefix] !== undefined) return problem;
    const { root } = orphan.entry.feature;
    return isUsual(known.has(root) ? root : undefined) ? { ...problem, level: 'notice' } : problem;
  });
}

/** In the feature with this root, or else in all. Criteria that are not yet due do not count. */
function oftenUncited(side: Judged | undefined, root: string | undefined, habit: Habit): boolean {
  if (!side) return false;
  const counts = ({ entry }: Criterion): boolean => root === undefined || entry.feature.root === root;
  const uncited = side.problems.filter(({ orphan, level }) => orphan && level !== 'notice' && counts(orphan)).length;
  const cited = side.analysis.criteria.filter((criterion) => criterion.credits.length > 0 && counts(criterion)).length;
  return uncited >= habit.fewestUncited && cited / (cited + uncited) < habit.citedBelow;
}

/** Gives each problem the line that links its likely test. One that came with its test is then only a notice. */
export function withSuggestedLinks(
  problems: readonly Problem[],
  placements: readonly PlacedProposal[],
  changed: ReadonlySet<string>,
): Problem[] {
  const byEntry = new Map(placements.map((placement) => [placement.entry, placement]));
  return problems.map((problem) => {
    const { entry, candidate, fix } = (problem.orphan && byEntry.get(problem.orphan.entry)) ?? {};
    if (!entry || !candidate || !fix) return problem;
    const message = `${label(entry)} ${lackOf(problem.lostFrom)}, but is probably tested by ${testLabel(candidate)}. If so, add this line above the test: \`${fix.text.trim().replaceAll('`', '')}\``;
    return {
      ...problem,
      message,
      fix,
      level: changed.has(candidate.path) && !problem.lostFrom ? 'notice' : problem.level,
    };
  });
}
