import { created, invalid, notFound, ok, refuse, requireFields } from './http.js';
import type { Json, RestCall, Routes } from './http.js';
import { timestamp } from './objects.js';
import { botSignature, type Repository } from './repository.js';
import { base64Lines, wantsRaw } from './rest-commits.js';
import { commitJson, gitCommitJson } from './shapes.js';
import { editTree, findEntry, isValidPath, readTree, walkTree } from './trees.js';

export const protectionMessages = {
  classic: 'Changes must be made through a pull request.',
  ruleset: 'Repository rule violations found\n\nChanges must be made through a pull request.\n\n',
};

function refJson({ remote, url }: Repository, ref: string) {
  const sha = remote.refs.get(ref) ?? notFound();
  const type = remote.objects.type(sha);
  const object = { type, sha, url: `${url}/git/${type}s/${sha}` };
  return { ref, node_id: `REF_${ref}`, url: `${url}/git/${encodeURI(ref)}`, object };
}

function treeJson({ remote: { objects }, url, limits }: Repository, sha: string, recursive = false) {
  const entries = recursive ? walkTree(objects, sha) : readTree(objects, sha);
  const limit = recursive ? limits.treeEntries : Infinity;
  return {
    sha,
    url: `${url}/git/trees/${sha}`,
    truncated: entries.length > limit,
    tree: entries.slice(0, limit).map((entry) => ({
      ...entry,
      ...(entry.type === 'blob' && { size: objects.data(entry.sha).length }),
      ...(entry.type !== 'commit' && { url: `${url}/git/${entry.type}s/${entry.sha}` }),
    })),
  };
}

function refuseIfProtected(repository: Repository, ref: string) {
  const protection = repository.protectionOf(ref);
  if (protection) refuse(422, protectionMessages[protection]);
}

function createRef({ repository, body }: RestCall) {
  const { remote } = repository;
  requireFields(body, 'ref', 'sha');
  if (remote.refs.size === 0) refuse(409, 'Git Repository is empty.');
  if (remote.refs.has(body.ref)) refuse(422, 'Reference already exists');
  if (!repository.canCreateRef(body.ref)) refuse(422, `${body.ref} is not a valid ref name.`);
  if (!remote.objects.read(body.sha)) refuse(422, 'Object does not exist');
  refuseIfProtected(repository, body.ref);
  remote.refs.set(body.ref, body.sha);
  return created(refJson(repository, body.ref));
}

function updateRef({ repository, params, body }: RestCall) {
  const { remote } = repository;
  const ref = `refs/${params.ref}`;
  requireFields(body, 'sha');
  const current = remote.refs.get(ref) ?? refuse(422, 'Reference does not exist');
  if (remote.objects.type(body.sha) !== 'commit') refuse(422, 'Object does not exist');
  if (!body.force && !remote.isAncestor(current, body.sha)) refuse(422, 'Update is not a fast forward');
  refuseIfProtected(repository, ref);
  remote.refs.set(ref, body.sha);
  return ok(refJson(repository, ref));
}

function createCommit({ repository, body }: RestCall) {
  const { objects } = repository.remote;
  requireFields(body, 'message', 'tree');
  const { message, tree, parents = [] } = body;
  if (objects.type(tree) !== 'tree') refuse(422, 'Tree SHA does not exist');
  if (parents.some((parent: string) => objects.type(parent) !== 'commit'))
    refuse(422, 'Parent SHA does not exist or is not a commit object');
  const author = body.author ? { date: timestamp(), ...body.author } : botSignature();
  const committer = { ...author, ...body.committer };
  return created(gitCommitJson(repository, objects.writeCommit({ message, tree, parents, author, committer })));
}

function createTree({ repository, body }: RestCall) {
  const { remote } = repository;
  requireFields(body, 'tree');
  if (body.tree.length === 0) refuse(422, 'Invalid tree info');
  const base =
    body.base_tree && (remote.resolveTree(body.base_tree) ?? refuse(422, 'base_tree is not a valid tree oid'));
  const edits = body.tree.map(({ path, mode, sha, content }: Json) => {
    if (!path || !isValidPath(path)) refuse(422, 'tree.path contains a malformed path component');
    if (!['100644', '100755', '040000', '160000', '120000'].includes(mode))
      refuse(422, 'Must supply a valid tree.mode');
    if ((sha === undefined) === (content === undefined))
      refuse(422, 'Must supply either tree.sha or tree.content. Request will be rejected if both are present.');
    if (sha === null && !(base && findEntry(remote.objects, base, path))) refuse(422, 'GitRPC::BadObjectState');
    if (sha && mode !== '160000' && !remote.objects.read(sha)) refuse(422, `tree.sha ${sha} is not a valid blob`);
    return { path, mode, sha: content === undefined ? sha : remote.objects.write('blob', Buffer.from(content)) };
  });
  return created(treeJson(repository, editTree(remote.objects, base, edits)));
}

function createBlob({ repository, body }: RestCall) {
  requireFields(body, 'content');
  const { content, encoding = 'utf-8' } = body;
  if (!['utf-8', 'base64'].includes(encoding)) invalid('encoding must be utf-8 or base64.');
  const sha = repository.remote.objects.write('blob', Buffer.from(content, encoding));
  return created({ sha, url: `${repository.url}/git/blobs/${sha}` });
}

function mergeIntoBranch({ repository, body }: RestCall) {
  const { remote } = repository;
  requireFields(body, 'base', 'head');
  const ref = `refs/heads/${body.base}`;
  const base = remote.refs.get(ref) ?? refuse(404, 'Base does not exist');
  const head = remote.resolveCommit(body.head) ?? refuse(404, 'Head does not exist');
  if (remote.isAncestor(head, base)) return { status: 204 };
  const protection = repository.protectionOf(ref);
  if (protection) refuse(409, protectionMessages[protection]);
  const tree = remote.mergeTrees(base, head) ?? refuse(409, 'Merge conflict');
  const [message, author] = [body.commit_message ?? `Merge ${body.head} into ${body.base}`, botSignature()];
  const sha = remote.objects.writeCommit({ tree, parents: [base, head], message, author, committer: author });
  remote.refs.set(ref, sha);
  return created(commitJson(repository, sha));
}

function requireObject({ remote }: Repository, type: string, sha: string) {
  return remote.objects.type(sha) === type ? sha : notFound();
}

function getBlob(call: RestCall) {
  const { repository } = call;
  const sha = requireObject(repository, 'blob', call.params.file_sha);
  const data = repository.remote.objects.data(sha);
  if (wantsRaw(call)) return ok(data);
  const url = `${repository.url}/git/blobs/${sha}`;
  return ok({ sha, url, node_id: `B_${sha}`, size: data.length, encoding: 'base64', content: base64Lines(data) });
}

export const gitRoutes: Routes = {
  scope: 'contents',
  handlers: {
    'GET /git/ref/{+ref}': ({ repository, params }) => ok(refJson(repository, `refs/${params.ref}`)),
    'GET /git/matching-refs/{+ref}': ({ repository, params }) => {
      const refs = [...repository.remote.refs.keys()].filter((ref) => ref.startsWith(`refs/${params.ref}`));
      return ok(refs.sort().map((ref) => refJson(repository, ref)));
    },
    'POST /git/refs': createRef,
    'PATCH /git/refs/{+ref}': updateRef,
    'GET /git/commits/{commit_sha}': ({ repository, params }) =>
      ok(gitCommitJson(repository, requireObject(repository, 'commit', params.commit_sha))),
    'POST /git/commits': createCommit,
    // Any value of `recursive` turns it on, even "false".
    'GET /git/trees/{+tree_sha}': ({ repository, params, query }) =>
      ok(treeJson(repository, repository.remote.resolveTree(params.tree_sha) ?? notFound(), 'recursive' in query)),
    'POST /git/trees': createTree,
    'GET /git/blobs/{file_sha}': getBlob,
    'POST /git/blobs': createBlob,
    'POST /merges': mergeIntoBranch,
  },
};
