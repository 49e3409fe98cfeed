import type { Finding } from '../../../report/findings.js';
import { mostCasesKept, type Build } from '../../../results/build.js';
import type { Knowledge } from '../../../results/model/knowledge.js';
import { followRenames, learn } from '../../../results/model/learn.js';
import { knownFlakyCases } from '../../../results/model/standing.js';
import type { Trouble } from './collector.js';

export const statuses = {
  new: { rule: 'new-failure', says: 'fails' },
  'already-failing': { rule: 'already-failing', says: 'already fails on the default branch' },
  'known-flaky': { rule: 'known-flaky', says: 'fails, and is known to be flaky' },
  'passed-on-retry': { rule: 'flaky-test', says: 'passed only on a retry' },
};

export interface Triaged extends Trouble {
  status: keyof typeof statuses;
}

/** Sorts a build's failures by what was known of them, and leaves `knowledge` with the build learnt. */
export function triage(knowledge: Knowledge, build: Build, troubles: readonly Trouble[]): Triaged[] {
  followRenames(knowledge, build.renamed);
  const failingBefore = new Map(knowledge.failingOnDefault);
  // The build itself may be the proof that a case is flaky.
  learn(knowledge, build);
  const statusOf = ({ test, name, recovered }: Trouble): Triaged['status'] => {
    if (recovered) return 'passed-on-retry';
    const failing = failingBefore.get(test) ?? [];
    if (failing.includes(name) || failing.length >= mostCasesKept) return 'already-failing';
    return knownFlakyCases(knowledge, test).includes(name) ? 'known-flaky' : 'new';
  };
  return troubles.map((trouble) => ({ ...trouble, status: statusOf(trouble) }));
}

/** Only a change can be to blame, so only there is a new failure an error. */
export function findingOf({ status, name, headline, path, line }: Triaged, isChange: boolean): Finding {
  return {
    rule: statuses[status].rule,
    level: status !== 'new' ? 'notice' : isChange ? 'error' : 'warning',
    message: `\`${name.replaceAll('`', "'")}\` ${statuses[status].says}${headline ? `: ${headline}` : '.'}`,
    path,
    line,
  };
}
