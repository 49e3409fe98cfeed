import { posix } from 'node:path';
import type { LinkTarget } from './document.js';

/** Where a rendered document will be read, which decides what its links look like. */
export interface LinkBase {
  /** The repository's web address. Without one, commits are not linked. */
  repositoryUrl?: string;
  /** The project's folder in the repository: empty, or ending in a slash. */
  prefix: string;
  /** Where it is known. A saved report links there, so that its bytes do not change with every commit. */
  defaultBranch?: string;
  /** Files are linked at a commit, relative to a path in the project, or as suits a report that is saved at a path. */
  files: { atCommit: string } | { relativeTo: string } | { savedAt: string };
}

export function urlOf(
  target: LinkTarget,
  { repositoryUrl, prefix, defaultBranch = 'HEAD', files }: LinkBase,
): string | undefined {
  const onTheWeb = (path: string): string | undefined => repositoryUrl && `${repositoryUrl}/${path}`;
  if (target.kind === 'commit') return onTheWeb(`commit/${encodeSegments(target.sha)}`);
  if (target.kind === 'pull-request') return onTheWeb(`pull/${target.number}`);

  const anchor = lineAnchor(target.path, target.line);
  const blobUrl = (commit: string): string | undefined =>
    onTheWeb(`blob/${encodeSegments(posix.join(commit, prefix, belowRoot(target.path)))}${anchor}`);
  if (target.at !== undefined) return blobUrl(target.at);
  if ('atCommit' in files) return blobUrl(files.atCommit);
  const from = 'savedAt' in files ? files.savedAt : files.relativeTo;
  const way = posix.relative(posix.dirname(`/${from}`), `/${target.path}`);
  // A documentation site's build fails on a relative link to anything but one of its own pages.
  const isSitePage = /^[\p{L}\p{N}][\p{L}\p{N}._-]*\.md$/u.test(way);
  return 'savedAt' in files && !isSitePage ? blobUrl(defaultBranch) : encodeSegments(way) + anchor;
}

function belowRoot(path: string): string {
  return posix.normalize(`/${path}`).slice(1);
}

function lineAnchor(path: string, line: number | undefined): string {
  if (line === undefined) return '';
  // GitHub shows Markdown rendered, with no line numbers, unless asked for the source.
  return `${/\.(md|markdown|mdx)$/i.test(path) ? '?plain=1' : ''}#L${line}`;
}

export function encodeSegments(path: string): string {
  // Going through UTF-8 replaces lone surrogates, on which encodeURIComponent throws.
  return Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
}
