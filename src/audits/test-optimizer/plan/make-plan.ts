import { uniq } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { fingerprint } from '../../../core/plain-data.js';
import type { Measurements } from '../files/contents.js';
import { fileNames, type Choices, type CommitStyle, type PlanEntry } from '../files/formats.js';
import { candidatesOf, unknownId } from './candidates.js';
import { draftCommit } from './commit-draft.js';
import { putInOrder, type Constraint } from './ordering.js';
import type { ScoredStep } from './rubric.js';
import { select, type Dropped } from './selection.js';

export interface OptimizationPlan {
  /** In the order of their commits. */
  steps: { item: ScoredStep; entry: PlanEntry }[];
  dropped: Dropped[];
  constraints: Constraint[];
  hash: string;
}

export function makePlan(
  measurements: Measurements,
  choices: Choices,
  { style, verify }: { style: CommitStyle; verify: string },
): OptimizationPlan {
  const candidates = candidatesOf(measurements);
  const known = measurements.benchmarks.map(({ id }) => id);
  for (const option of ['drop', 'order'] as const) {
    const unknown = choices[option].find((id) => !known.includes(id));
    if (unknown !== undefined) throw unknownId(`\`${option}\` names`, unknown, known);
  }

  const { kept, dropped } = select(candidates, choices);
  checkRequestedOrder(choices.order, kept, dropped);
  const { items, constraints } = putInOrder(kept, choices.order, `${measurements.folder}/${fileNames.benchmarks}`);
  const steps = items.map((item, index) => {
    const { id, score, files, needs } = item;
    const commit = draftCommit(item, style);
    return { item, entry: { order: index + 1, id, score, files, commit, verify, depends_on: needs } };
  });
  return { steps, dropped, constraints, hash: fingerprint(steps.map(({ entry }) => entry)) };
}

function checkRequestedOrder(order: readonly string[], kept: readonly ScoredStep[], dropped: readonly Dropped[]): void {
  if (uniq(order).length < order.length) {
    const repeated = order.find((id, index) => order.indexOf(id) < index) ?? '';
    throw new UsageError(`That order is refused: it names ${repeated} twice.`, 'Name each item once.');
  }
  const absent = order.find((id) => !kept.some((item) => item.id === id));
  if (absent === undefined) return;
  const reason = dropped.find(({ id }) => id === absent)?.reason ?? 'It was rejected, or is applied already.';
  throw new UsageError(`That order is refused: ${absent} is not in the plan. ${reason}`, 'Leave it out of the order.');
}
