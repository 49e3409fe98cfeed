/* What a change is told of the criteria that it leaves without a test. */
import { memoize } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count } from '../../../core/wording.js';
import { roleOf } from '../../../project/roles.js';
import type { Analysis } from '../analysis.js';
import type { Placement } from '../link/placement.js';
import type { DriftSettings } from '../settings.js';
import { label, testLabel, type Problem } from './problems.js';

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

/** With fewer, the project has no habit yet either way. */
const fewestUncited = 10;
const mostUncitedPerCited = 3;

/**
 * Where most criteria were left uncited before, a missing citation says nothing of a missing test, and is a notice.
 * A criterion is measured against its own feature at the base or, if that is new, against the whole project.
 */
export function withHabitOfCiting(
  problems: readonly Problem[],
  base: { analysis: Analysis; problems: readonly Problem[] },
  levels: DriftSettings['levels'],
): Problem[] {
  const uncited = base.problems.flatMap(({ orphan, level }) => (orphan && level !== 'notice' ? orphan : []));
  const cited = base.analysis.criteria.filter(({ credits }) => credits.length > 0);
  const known = new Set(base.analysis.criteria.map(({ entry }) => entry.feature.root));
  const rarelyCites = memoize((root: string): boolean => {
    const [without = 0, within = 0] = [uncited, cited].map(
      (some) => some.filter(({ entry }) => !known.has(root) || entry.feature.root === root).length,
    );
    return without >= fewestUncited && without > mostUncitedPerCited * within;
  });
  return problems.map((problem) => {
    const { orphan, hadTest } = problem;
    const isDefault = orphan && !hadTest && levels[orphan.entry.prefix] === undefined;
    return isDefault && rarelyCites(orphan.entry.feature.root) ? { ...problem, level: 'notice' } : problem;
  });
}

/** Gives each problem the line that links its likely test. One that came with its test is then only a notice. */
export function withSuggestedLinks(
  problems: readonly Problem[],
  placements: readonly Placement[],
  changed: ReadonlySet<string>,
): Problem[] {
  const byEntry = new Map(placements.map((placement) => [placement.entry, placement]));
  return problems.map((problem) => {
    const { entry, candidate, fix } = (problem.orphan && byEntry.get(problem.orphan.entry)) ?? {};
    if (!entry || !candidate || !fix) return problem;
    const message = `${label(entry)} has no test that refers to it, but is probably tested by ${testLabel(candidate)}. If so, add this line above the test: \`${fix.text.trim().replaceAll('`', '')}\``;
    return {
      ...problem,
      message,
      fix,
      level: changed.has(candidate.path) && !problem.hadTest ? 'notice' : problem.level,
    };
  });
}
