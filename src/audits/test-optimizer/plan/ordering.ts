import { groupBy } from '../../../core/collections.js';
import { UsageError } from '../../../core/errors.js';
import { changesOrder } from '../heuristics.js';
import { findCycle, inDependencyOrder, reachable } from './graph.js';
import { bestFirst, type ScoredStep } from './rubric.js';

export interface Constraint {
  first: string;
  then: string;
  rule: string;
}

export interface Ordering {
  items: ScoredStep[];
  constraints: Constraint[];
}

/** By score as far as the rules allow. The ids in `requested` go first, in that order, or are refused. */
export function putInOrder(kept: readonly ScoredStep[], requested: readonly string[], source: string): Ordering {
  const ranked = bestFirst(kept);
  const constraints = constraintsAmong(ranked);
  const waitsFor = groupBy(constraints, ({ then }) => then);
  const graph = new Map(
    [...requested, ...ranked.map(({ id }) => id)].map((id) => [id, waitsFor.get(id)?.map(({ first }) => first) ?? []]),
  );

  const cycle = findCycle(graph);
  if (cycle) {
    throw new UsageError(
      `${source} has a dependency cycle: ${cycle.join(' -> ')}. Scope and consolidation must come before parallelism.`,
      'Remove the `depends_on` that says otherwise, or drop one of these.',
    );
  }
  for (const [position, id] of requested.entries()) {
    const broken = waitsFor.get(id)?.find(({ first }) => !requested.slice(0, position).includes(first));
    if (broken) {
      throw new UsageError(
        `That order is refused: ${broken.first} must come before ${id}, because ${broken.rule}.`,
        `Put ${broken.first} earlier, or drop one of the two.`,
      );
    }
  }
  const byId = new Map(ranked.map((item) => [item.id, item]));
  return { items: inDependencyOrder(graph).flatMap((id) => byId.get(id) ?? []), constraints };
}

function constraintsAmong(items: readonly ScoredStep[]): Constraint[] {
  const withRules = (ruleFor: (first: ScoredStep, then: ScoredStep) => string | undefined): Constraint[] =>
    items.flatMap((then) =>
      items.flatMap((first) => {
        const rule = ruleFor(first, then);
        return rule === undefined ? [] : { first: first.id, then: then.id, rule };
      }),
    );
  const hard = withRules(hardRule);
  const waitsFor = new Map(
    [...groupBy(hard, ({ then }) => then)].map(([id, constraints]) => [id, constraints.map(({ first }) => first)]),
  );
  // Only gate fixes, and what a migration itself waits for, may come before a migration.
  const early = reachable(
    waitsFor,
    items.filter(({ role }) => role === 'migration' || role === 'gate-fix').map(({ id }) => id),
  );
  const migrationsFirst = withRules((first, then) =>
    first.role === 'migration' && !early.has(then.id) ? 'typing and parametrize migrations come early' : undefined,
  );
  return [...hard, ...migrationsFirst];
}

function hardRule(first: ScoredStep, then: ScoredStep): string | undefined {
  if (first.role === 'gate-fix' && changesOrder(then.role)) {
    return 'safety-gate fixes come before any parallel or reordering change';
  }
  if (then.needs.includes(first.id)) return '`depends_on` says so';
  return first.role === 'scope' && then.role === 'parallel'
    ? 'scope and consolidation come before parallelism'
    : undefined;
}
