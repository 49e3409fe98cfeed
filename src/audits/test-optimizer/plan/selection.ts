import { count } from '../../../core/wording.js';
import type { Choices } from '../files/formats.js';
import type { CandidateStep } from './candidates.js';
import { reachable, type Graph } from './graph.js';
import { bestFirst, scoreCandidate, type ScoredStep } from './rubric.js';

export interface Dropped {
  id: string;
  reason: string;
  /** The refactoring that would make it worth another try. It is never a commit. */
  followUp: string | null;
  saving: number | undefined;
}

export interface PlanSelection {
  kept: ScoredStep[];
  dropped: Dropped[];
}

const minSafety = 0.4;

/** The hard gates, then the person's choices, then the cap. An item whose prerequisite is dropped is dropped too. */
export function select(candidates: readonly CandidateStep[], choices: Choices): PlanSelection {
  const graph: Graph = new Map(candidates.map(({ id, needs }) => [id, needs]));
  const ancestors = new Map(candidates.map(({ id, needs }) => [id, reachable(graph, needs)]));
  const dropped: Dropped[] = [];
  let kept = scoreAll(candidates, ancestors);

  /** Dropping an item drops those that need it, so this repeats until nothing changes. */
  const dropAll = (reasonToDrop: (item: ScoredStep) => string | undefined): void => {
    for (;;) {
      const ids = new Set(kept.map(({ id }) => id));
      for (const item of kept) {
        const reason = reasonToDrop(item) ?? missingPrerequisite(item, ids, graph);
        if (reason === undefined) continue;
        dropped.push({ id: item.id, reason, followUp: item.prerequisite ?? null, saving: item.saving });
        ids.delete(item.id);
      }
      if (ids.size === kept.length) return;
      kept = scoreAll(
        kept.filter(({ id }) => ids.has(id)),
        ancestors,
      );
    }
  };
  const gate = (item: ScoredStep): string | undefined => hardGate(item, [...ancestors.values()]);
  const gateOrChoice = (item: ScoredStep): string | undefined => gate(item) ?? excludedByChoice(item, choices);

  dropAll(gate);
  dropAll(gateOrChoice);
  const fitting = bestWithinLimit(kept, graph, choices.maxCommits ?? Infinity);
  const limit = `It does not fit, with what it needs, in the limit of ${count(choices.maxCommits ?? 0, 'commit')}.`;
  dropAll((item) => (fitting.has(item.id) ? gateOrChoice(item) : limit));
  return { kept, dropped };
}

function scoreAll(candidates: readonly CandidateStep[], ancestors: ReadonlyMap<string, Set<string>>): ScoredStep[] {
  const alone = bestFirst(candidates.map((candidate) => scoreCandidate(candidate)));
  const speedUps = alone.filter(({ score }) => score.impact > 0).sort((a, b) => b.score.impact - a.score.impact);
  return bestFirst(
    alone.map((item) =>
      scoreCandidate(
        item,
        speedUps.find(({ id }) => ancestors.get(id)?.has(item.id)),
      ),
    ),
  );
}

function hardGate({ id, score, derivation }: ScoredStep, needed: readonly Set<string>[]): string | undefined {
  if (score.safety < minSafety) return `Its safety of ${score.safety} is under ${minSafety}: ${derivation.safety}.`;
  if (score.impact > 0) return undefined;
  const enabledSomething = needed.some((ids) => ids.has(id));
  return `Its impact is 0: ${derivation.impact}${enabledSomething ? ', and no planned speed-up can use it' : ''}.`;
}

function excludedByChoice({ id, score }: ScoredStep, { drop, minScore }: Choices): string | undefined {
  if (drop.includes(id)) return 'It was dropped on request.';
  return score.total < minScore ? `Its score of ${score.total} is under the minimum of ${minScore}.` : undefined;
}

function missingPrerequisite({ needs }: ScoredStep, kept: ReadonlySet<string>, validated: Graph): string | undefined {
  const missing = needs.find((id) => !kept.has(id));
  if (missing === undefined) return undefined;
  return `It depends on ${missing}, which was ${validated.has(missing) ? 'dropped' : 'not validated'}.`;
}

/** The best items that fit together with all that they need. An item that only enables another is never chosen alone. */
function bestWithinLimit(items: readonly ScoredStep[], graph: Graph, limit: number): Set<string> {
  let chosen = new Set<string>();
  for (const { id, enables } of items) {
    if (enables !== undefined) continue;
    const widened = new Set([...chosen, ...reachable(graph, [id])]);
    if (widened.size <= limit) chosen = widened;
  }
  return chosen;
}
