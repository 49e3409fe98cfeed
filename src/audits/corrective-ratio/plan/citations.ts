import { memoize, uniq } from 'es-toolkit';
import { labelsIn, parentLabel } from '../../../project/plans/labels.js';
import { mentionReader, type Mention } from '../../../project/plans/task-ids.js';
import { subjectOf } from '../../../sources/history/commits.js';
import type { Work } from '../model.js';
import { isRelease } from '../work/squash.js';
import type { TrackedPlan } from './plan-history.js';
import type { PlanIndex } from './plan-index.js';

/** What a commit, and its pull request, say about the plans. */
export interface PlanCitation {
  work: Work;
  own: Mention[];
  /** Those of `own` that its subject has. */
  inSubject: Mention[];
  inherited: Mention[];
  /** Whether the subject, title or branch that describes the whole commit in the history names a task. */
  inHeadline: boolean;
  labels: string[];
  /** Those of `labels` that are not merely its pull request's. */
  ownLabels: string[];
  /** The plans that it names, by name or number. */
  namedPlans: TrackedPlan[];
  /** Only a body names them, perhaps in passing. */
  namedInPassing: boolean;
  /** The plan whose branch it was made on. */
  branchPlan: TrackedPlan | undefined;
}

/** The same for the parts of one commit that say the same about the plans. */
export function citationKey({ work, namedPlans, branchPlan, ...cited }: PlanCitation): string {
  const ranges = [...cited.own, ...cited.inherited].map(({ first, last }) => first !== last);
  return JSON.stringify([work.sha, namedPlans.map(({ path }) => path), branchPlan?.path, cited, ranges]);
}

/** Its reader gives nothing for work that names no task or milestone. */
export const citationReader = memoize((index: PlanIndex): ((work: Work) => PlanCitation | undefined) => {
  const { plans } = index;
  const mentionsIn = mentionReader(new Set(plans.flatMap(({ tasks }) => tasks.map(({ id }) => id.prefix))));
  const knownLabels = new Set(plans.flatMap(({ milestones }) => milestones.map(({ label }) => label)));
  const isKnown = (label: string): boolean => knownLabels.has(label) || knownLabels.has(parentLabel(label));
  // "Phase 2" is an everyday phrase, so in a body only the short labels count.
  const labelsOf = (headline: string, body: string): string[] =>
    [...labelsIn(headline), ...labelsIn(body).filter((label) => !label.includes(' '))].filter(isKnown);

  return memoize((item: Work) => {
    const { title = '', branch = '', description = '' } = item.pull ?? {};
    const subject = subjectOf(item.message);
    const message = isRelease(subject) ? subject : item.message;
    const own = mentionsIn(message);
    const fromPull = [...mentionsIn(title), ...mentionsIn(branch, true)];
    const inherited = [...fromPull, ...mentionsIn(description)];
    const ownLabels = labelsOf(subject, message);
    const labels = uniq([...ownLabels, ...labelsOf(`${title}\n${branch}`, description)]);
    if (own.length + inherited.length + labels.length === 0) return undefined;

    const inSubject = mentionsIn(subject);
    const inHeadline = fromPull.length > 0 || (!item.squashed && inSubject.length > 0);
    const named = index.namedInHeadline(item);
    const namedPlans = named.length > 0 ? named : index.namedIn(`${message}\n${description}`);
    const branchPlan = index.ofBranch(branch);
    return {
      work: item,
      own,
      inSubject,
      inherited,
      inHeadline,
      labels,
      ownLabels,
      namedPlans,
      namedInPassing: named.length === 0,
      branchPlan,
    };
  });
});
