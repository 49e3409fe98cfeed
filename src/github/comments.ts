import { ignoreIfGone } from './api-failure.js';
import type { GitHub } from './client.js';
import { repeatWrite } from './repeat.js';

export interface StickyComment {
  pullRequest: number;
  /** An HTML comment that opens the body and tells this comment from Hindsight's others. */
  marker: string;
  /** Is given the comment's present body. */
  text: (present: string | undefined) => string;
  /** Whether to start a comment where there is none. One that exists is always brought up to date. */
  create: boolean;
  /** Asked just before writing, with the comment's present body: whether to leave it to a newer run. */
  yields: (present: string | undefined) => Promise<boolean>;
}

export const maxCommentBytes = 65_536;

export function keepComment(
  github: GitHub,
  { pullRequest, marker, text, create, yields }: StickyComment,
): Promise<'created' | 'updated' | 'unchanged' | 'yielded' | 'none'> {
  const { issues } = github.rest;
  return repeatWrite(async () => {
    const [own, ...duplicates] = await ownComments(github, pullRequest, marker);
    // Two runs at once can each have made one.
    for (const { id } of duplicates) await issues.deleteComment({ ...github.repo, comment_id: id }).catch(ignoreIfGone);
    if (!own && !create) return 'none';
    const body = `${marker}\n\n${text(own?.body)}`;
    if (own?.body?.trimEnd() === body.trimEnd()) return 'unchanged';
    if (await yields(own?.body)) return 'yielded';
    if (own) await issues.updateComment({ ...github.repo, comment_id: own.id, body });
    else await issues.createComment({ ...github.repo, issue_number: pullRequest, body });
    return own ? 'updated' : 'created';
  });
}

/** Anyone can paste the marker into a comment, so the author has to match as well. */
async function ownComments(
  github: GitHub,
  pullRequest: number,
  marker: string,
): Promise<{ id: number; body?: string }[]> {
  const comments = await github.paginate(github.rest.issues.listComments, {
    ...github.repo,
    issue_number: pullRequest,
    per_page: 100,
  });
  const marked = comments.filter(({ body }) => body?.startsWith(marker));
  if (marked.length === 0) return [];
  const { viewer } = await github.query<{ viewer: { login: string } }>('query { viewer { login } }');
  const logins = [viewer.login, `${viewer.login}[bot]`];
  return marked.filter(({ user }) => logins.includes(user?.login ?? ''));
}
