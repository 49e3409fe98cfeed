import { uniq } from 'es-toolkit';
import { subjectOf } from '../../../sources/history/commits.js';
import type { Work } from '../model.js';
import { isRelease } from '../work/squash.js';
import { labelsIn } from '../../../project/plans/labels.js';
import { isFeature, type Plan } from './plan-history.js';
import { mentionReader, type Mention } from '../../../project/plans/task-ids.js';

/** What a commit, and its pull request, say about the plans. */
export interface Citation {
  work: Work;
  own: Mention[];
  inherited: Mention[];
  /** Whether the subject, title or branch that speaks for the whole commit in the history names a task. */
  inHeadline: boolean;
  labels: string[];
  /** The plans that it names, by name or number. */
  namedPlans: Plan[];
  /** The plan whose branch it was made on. */
  branchPlan: Plan | undefined;
}

export function findCitations(work: readonly Work[], plans: readonly Plan[]): Citation[] {
  const mentionsIn = mentionReader(new Set(plans.flatMap(({ tasks }) => tasks.map(({ id }) => id.prefix))));
  const knownLabels = new Set(plans.flatMap(({ milestones }) => milestones.map(({ label }) => label)));
  const features = plans.filter(isFeature);

  return work.flatMap((item) => {
    const { title = '', branch = '', description = '' } = item.pull ?? {};
    const subject = subjectOf(item.message);
    const message = isRelease(subject) ? subject : item.message;
    const headline = `${subject}\n${title}\n${branch}`;
    const own = mentionsIn(message);
    const fromPull = [...mentionsIn(title), ...mentionsIn(branch, true)];
    const inherited = [...fromPull, ...mentionsIn(description)];
    // "Phase 2" is an everyday phrase, so in a body only the short labels count.
    const inBody = labelsIn(`${message}\n${description}`).filter((label) => !label.includes(' '));
    const labels = uniq([...labelsIn(headline), ...inBody]).filter((label) => knownLabels.has(label));
    const branchPlan = features.findLast(({ name }) => branch.toLowerCase().includes(name.toLowerCase()));
    if (own.length + inherited.length + labels.length === 0 && !branchPlan) return [];

    const inHeadline = fromPull.length > 0 || (!item.squashed && mentionsIn(subject).length > 0);
    const namedPlans =
      [headline, `${message}\n${description}`]
        .map((text) => plansNamedIn(text, plans))
        .find((named) => named.length > 0) ?? [];
    return { work: item, own, inherited, inHeadline, labels, namedPlans, branchPlan };
  });
}

/** By `002-cart`, by `Spec 002`, `feat(002)` or `F002`, or by a slug of several words. */
function plansNamedIn(text: string, plans: readonly Plan[]): Plan[] {
  const lowered = text.toLowerCase();
  const byName = plans.filter(({ name }) => name.includes('-') && lowered.includes(name.toLowerCase()));
  if (byName.length > 0) return byName;

  const qualifier = /(?:\b(?:specs?|feature|increment)[ /#-]?|(?:\bf|[(/]|^)(?=\d{3}))(\d{1,4})(?![\da-z]|\.\d)/gm;
  // The second half of "T004/006" is a task.
  const numbers = new Set(
    [...lowered.replace(/\bt-?\d+[a-z]?(?:\/\d+)+/g, '').matchAll(qualifier)].map(([, digits]) => Number(digits)),
  );
  const byNumber = plans.filter(({ name }) => numbers.has(Number(/^f?(\d+)-/i.exec(name)?.[1] ?? -1)));
  if (byNumber.length > 0) return byNumber;

  return plans.filter(({ name }) => {
    const slug = /^\d+-(.+-.+)/.exec(name)?.[1];
    return slug !== undefined && lowered.includes(slug.toLowerCase());
  });
}
