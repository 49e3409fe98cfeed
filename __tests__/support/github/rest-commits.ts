import { notFound, ok, paged, pageOf, refuse, type RestCall, type Routes } from './http.js';
import type { Repository } from './repository.js';
import { commitJson, fileJson, lineCounts } from './shapes.js';
import { findEntry, readTree, type TreeEntry } from './trees.js';

const inlineContentBytes = 1024 * 1024;

export function requireCommit({ remote }: Repository, revision: string) {
  return remote.resolveCommit(revision) ?? refuse(422, `No commit found for SHA: ${revision}`);
}

export const wantsRaw = ({ headers }: RestCall) => /vnd\.github(\.v3)?\.raw/.test(String(headers.accept));

/** Broken into lines, as GitHub sends it. */
export const base64Lines = (data: Buffer) => data.toString('base64').replace(/.{1,60}/g, '$&\n');

function listCommits(call: RestCall) {
  const { repository, query } = call;
  if (repository.remote.refs.size === 0) refuse(409, 'Git Repository is empty.');
  const head = repository.remote.resolveCommit(query.sha ?? 'HEAD') ?? notFound();
  const shas = repository.remote.revisions(head, { path: query.path, since: query.since, until: query.until });
  return paged(call, shas, (sha) => commitJson(repository, sha));
}

function getCommit(call: RestCall) {
  const { repository } = call;
  const sha = requireCommit(repository, call.params.ref);
  const files = repository.remote.diff(repository.remote.objects.commit(sha).parents[0], sha);
  const { items, headers } = pageOf(call, files.slice(0, 3000), 300);
  const { additions, deletions } = lineCounts(files);
  const body = {
    ...commitJson(repository, sha),
    stats: { additions, deletions, total: additions + deletions },
    files: items.map((file) => fileJson(repository, sha, file)),
  };
  return { ...ok(body), headers };
}

function compare(call: RestCall) {
  const { repository, params, query } = call;
  const { remote } = repository;
  const names = params.basehead.split('...');
  if (names.length !== 2) notFound();
  const [base, head] = names.map(
    (name) => remote.resolveCommit(name.replace(`${repository.owner}:`, '')) ?? notFound(),
  );
  const mergeBase = remote.mergeBase(base, head) ?? refuse(404, `No common ancestor between ${names.join(' and ')}.`);
  const ahead = remote.revisions(head, { not: base }).toReversed();
  const behind = remote.revisions(base, { not: head }).length;
  const { page, items, headers } =
    query.page || query.per_page ? pageOf(call, ahead, 250) : { page: 1, items: ahead.slice(-250), headers: undefined };
  const range = `compare/${encodeURIComponent(params.basehead)}`;
  const htmlUrl = `${repository.htmlUrl}/${range}`;
  const files = page === 1 ? remote.diff(mergeBase, head).slice(0, 300) : undefined;
  const body = {
    url: `${repository.url}/${range}`,
    html_url: htmlUrl,
    permalink_url: htmlUrl,
    diff_url: `${htmlUrl}.diff`,
    patch_url: `${htmlUrl}.patch`,
    base_commit: commitJson(repository, base),
    merge_base_commit: commitJson(repository, mergeBase),
    status: ahead.length > 0 ? (behind > 0 ? 'diverged' : 'ahead') : behind > 0 ? 'behind' : 'identical',
    ahead_by: ahead.length,
    behind_by: behind,
    total_commits: ahead.length,
    commits: items.map((sha) => commitJson(repository, sha)),
    files: files?.map((file) => fileJson(repository, head, file)),
  };
  return { ...ok(body), headers };
}

function getContents(call: RestCall) {
  const { repository, params, query } = call;
  const { objects } = repository.remote;
  const revision = query.ref ?? 'HEAD';
  const tree = repository.remote.resolveTree(revision) ?? refuse(404, `No commit found for the ref ${revision}`);
  const entry = findEntry(objects, tree, params.path) ?? notFound();
  const describe = ({ path, sha, type }: TreeEntry) => {
    const url = `${repository.url}/contents/${encodeURIComponent(path)}`;
    return {
      type: type === 'tree' ? 'dir' : 'file',
      name: path.split('/').pop(),
      path,
      sha,
      size: type === 'blob' ? objects.data(sha).length : 0,
      url,
      git_url: null,
      html_url: null,
      download_url: null,
      _links: { self: url, git: null, html: null },
    };
  };
  if (entry.type === 'tree') {
    const prefix = entry.path.replace(/([^/])$/, '$1/');
    const children = readTree(objects, entry.sha).slice(0, 1000);
    return ok(children.map((child) => describe({ ...child, path: prefix + child.path })));
  }
  const data = entry.type === 'blob' ? objects.data(entry.sha) : Buffer.alloc(0);
  if (wantsRaw(call)) return ok(data);
  const inline = data.length <= inlineContentBytes;
  return ok({ ...describe(entry), encoding: inline ? 'base64' : 'none', content: inline ? base64Lines(data) : '' });
}

export const commitRoutes: Routes = {
  scope: 'contents',
  handlers: {
    'GET /commits': listCommits,
    'GET /commits/{+ref}': getCommit,
    'GET /compare/{+basehead}': compare,
    'GET /contents/{+path}': getContents,
  },
};
