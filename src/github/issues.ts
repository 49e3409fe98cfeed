/* Keeps one issue for each key, however many jobs do so at once. */
import { groupBy } from '../core/collections.js';
import { UsageError } from '../core/errors.js';
import { firstLineOf } from '../core/wording.js';
import { ignoreIfGone, isApiFailure } from './api-failure.js';
import type { GitHub } from './client.js';
import { repeatWrite } from './repeat.js';

interface WantedIssue {
  /** Letters and digits. */
  key: string;
  title: string;
  text: string;
  /** A resolved issue is closed, and never created. */
  isResolved: boolean;
  /** When its cause last occurred, in seconds since the epoch. */
  lastSeen: number;
}

export interface IssueSet {
  /** Issues are found by it. A stranger can paste a marker, but cannot add a label. */
  label: string;
  /** Letters and digits that tell this project's issues from those of others in the repository. */
  scope: string;
  /** Most important first. */
  issues: WantedIssue[];
  /** The last text of an open issue that is no longer among them. */
  goneText: string;
}

export type IssueCounts = Record<'opened' | 'updated' | 'closed' | 'waiting', number>;

interface StoredIssue {
  key: string;
  number: number;
  body: string;
  /** In seconds since the epoch. Undefined while it is open. */
  closedAt: number | undefined;
  isDeclined: boolean;
}

/** The first run on an old project must not flood it. */
const mostOpenedAtOnce = 10;
const lockLifetimeMs = 10 * 60_000;
/** Tells an issue that Hindsight closed from one that a person did. */
const resolvedStamp = '<!-- resolved -->';

export async function keepIssues(github: GitHub, set: IssueSet): Promise<IssueCounts> {
  const counts: IssueCounts = { opened: 0, updated: 0, closed: 0, waiting: 0 };
  const stored = await storedIssues(github, set);
  const wanted = new Map(set.issues.map((issue) => [issue.key, issue]));
  for (const [key, issue] of stored) {
    const gone = { key, title: '', text: set.goneText, isResolved: true, lastSeen: 0 };
    const outcome = await updateIssue(github, set, issue, wanted.get(key) ?? gone);
    if (outcome) counts[outcome]++;
  }
  const missing = set.issues.filter(({ key, isResolved }) => !isResolved && !stored.has(key));
  if (missing.length === 0) return counts;
  const opened = await withLock(github, set.scope, () => createIssues(github, set, missing.slice(0, mostOpenedAtOnce)));
  return { ...counts, opened: counts.opened + opened, waiting: missing.length - opened };
}

function markerStart({ scope }: IssueSet): string {
  return `<!-- hindsight issue ${scope} `;
}

function bodyOf(set: IssueSet, { key, text, isResolved }: WantedIssue): string {
  return `${markerStart(set)}${key} -->${isResolved ? resolvedStamp : ''}\n\n${text}`.trimEnd();
}

/** The oldest issue for each key. Any other is closed, and loses its marker. */
async function storedIssues(github: GitHub, set: IssueSet): Promise<Map<string, StoredIssue>> {
  const { issues } = github.rest;
  const all = await github.paginate(issues.listForRepo, {
    ...github.repo,
    labels: set.label,
    state: 'all',
    per_page: 100,
  });
  const marked = all.flatMap(({ number, body, pull_request, state, closed_at, state_reason }): StoredIssue | [] => {
    if (pull_request || !body?.startsWith(markerStart(set))) return [];
    return {
      key: body.slice(markerStart(set).length).split(' ', 1).join(''),
      number,
      body: body.trimEnd(),
      closedAt: state === 'open' ? undefined : Date.parse(closed_at ?? '') / 1000,
      isDeclined: state !== 'open' && /^(?:not_planned|duplicate)$/.test(state_reason ?? ''),
    };
  });
  const oldest = new Map<string, StoredIssue>();
  for (const [key, [first, ...others]] of groupBy(
    marked.sort((a, b) => a.number - b.number),
    ({ key }) => key,
  )) {
    if (!first) continue;
    oldest.set(key, first);
    for (const { number } of others.filter((other) => other.number !== first.number)) {
      const body = `Duplicate of #${first.number}.`;
      await issues.update({ ...github.repo, issue_number: number, body, state: 'closed', state_reason: 'not_planned' });
    }
  }
  return oldest;
}

async function updateIssue(
  github: GitHub,
  set: IssueSet,
  { number, body: present, closedAt, isDeclined }: StoredIssue,
  wanted: WantedIssue,
): Promise<keyof IssueCounts | undefined> {
  const body = bodyOf(set, wanted);
  const update = { ...github.repo, issue_number: number, body };
  const wasResolved = firstLineOf(present).includes(resolvedStamp);
  if (closedAt !== undefined) {
    // Whoever closed it knew of all that had happened until then.
    const isBack = wasResolved || wanted.lastSeen > closedAt;
    if (wanted.isResolved || isDeclined || !isBack) return undefined;
    await github.rest.issues.update({ ...update, state: 'open' });
    return 'opened';
  }
  if (wanted.isResolved) {
    // A person has opened it again.
    if (wasResolved) return undefined;
    await github.rest.issues.update({ ...update, state: 'closed', state_reason: 'completed' });
    return 'closed';
  }
  if (body === present) return undefined;
  await github.rest.issues.update(update);
  return 'updated';
}

async function createIssues(github: GitHub, set: IssueSet, missing: readonly WantedIssue[]): Promise<number> {
  const done = new Set<string>();
  await repeatWrite(async () => {
    const stored = await storedIssues(github, set);
    for (const issue of missing.filter(({ key }) => !stored.has(key) && !done.has(key))) {
      const fields = { title: issue.title, body: bodyOf(set, issue), labels: [set.label] };
      const { data } = await github.rest.issues.create({ ...github.repo, ...fields });
      done.add(issue.key);
      if (data.labels.length === 0) {
        throw new UsageError(
          `GitHub dropped the label \`${set.label}\` from #${data.number}, so the issue will not be found again.`,
          "Use the workflow's token, or that of someone who may push.",
        );
      }
    }
  });
  return done.size;
}

/**
 * GitHub lets no two labels share a name, which makes a label a lock that needs no further permission. Gives 0 where
 * another job holds it, since that job opens the same issues.
 */
async function withLock(github: GitHub, scope: string, task: () => Promise<number>): Promise<number> {
  const { issues } = github.rest;
  const label = { ...github.repo, name: `hindsight-lock-${scope}` };
  const take = (): Promise<boolean> =>
    issues.createLabel({ ...label, description: new Date().toISOString() }).then(
      () => true,
      (error: unknown) => {
        if (isApiFailure(error, 'rejected')) return false;
        throw error;
      },
    );
  const release = (): Promise<unknown> => issues.deleteLabel(label).catch(ignoreIfGone);

  if (!(await repeatWrite(take))) {
    const held = await issues.getLabel(label).catch(ignoreIfGone);
    if (held && Date.now() - Date.parse(held.data.description ?? '') < lockLifetimeMs) return 0;
    // A job that was cancelled has left it behind.
    if (held) await release();
    if (!(await take())) return 0;
  }
  try {
    return await task();
  } finally {
    await release();
  }
}
