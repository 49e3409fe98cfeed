import { TypedError } from './graphql-limits.js';
import type { Nodes } from './graphql-nodes.js';
import type { Json } from './http.js';
import { zeroSha } from './objects.js';
import { botSignature, type Repository } from './repository.js';
import { protectionMessages } from './rest-git.js';
import { findEntry, isValidPath } from './trees.js';

export const generalError = 'Something went wrong while executing your query.';

function unprocessable(message: string): never {
  throw new TypedError('UNPROCESSABLE', message);
}

function refuseIfProtected(repository: Repository, ref: string) {
  const protection = repository.protectionOf(ref);
  if (protection === 'ruleset') throw new TypedError('FORBIDDEN', protectionMessages.ruleset);
  if (protection === 'classic') {
    const message = `protected branch '${ref.replace('refs/heads/', '')}' check failed:\n  ${protectionMessages.classic}`;
    throw new TypedError('BRANCH_PROTECTION_RULE_VIOLATION', message);
  }
}

export function createCommitOnBranch(nodes: Nodes, { branch, expectedHeadOid, message, fileChanges }: Json) {
  const { remote } = nodes.model;
  nodes.require('contents', 'write');
  if (!branch.id) nodes.requireRepository(branch.repositoryNameWithOwner ?? '');
  const name = (branch.id ?? branch.branchName ?? '').replace(/^(REF_)?refs\/heads\//, '');
  const head = remote.head(name);
  if (!head) throw new TypedError('NOT_FOUND', `Could not resolve to a Ref named 'refs/heads/${name}'.`);
  if (head !== expectedHeadOid)
    throw new TypedError(
      'STALE_DATA',
      `Expected branch to point to "${expectedHeadOid}" but it did not.  Pull and try again.`,
    );
  refuseIfProtected(nodes.model, `refs/heads/${name}`);

  const files = new Map<string, Buffer | null>();
  for (const { path, contents } of [...(fileChanges?.additions ?? []), ...(fileChanges?.deletions ?? [])]) {
    if (!isValidPath(path) || files.has(path)) unprocessable(`The path \`${path}\` is malformed or given twice.`);
    const data = contents === undefined ? null : Buffer.from(contents, 'base64');
    if (data && data.toString('base64') !== contents) unprocessable(`Invalid Base64 for \`${path}\`.`);
    if (!data && !findEntry(remote.objects, remote.objects.commit(head).tree, path))
      unprocessable(`A path was requested for deletion which does not exist as of commit oid \`${head}\``);
    files.set(path, data);
  }
  const text = [message.headline, message.body].filter(Boolean).join('\n\n');
  const sha = remote.commit(name, text, Object.fromEntries(files), botSignature());
  return { clientMutationId: null, commit: nodes.object(sha), ref: nodes.ref(`refs/heads/${name}`) };
}

/** All of the updates happen, or none. */
export function updateRefs(nodes: Nodes, { repositoryId, refUpdates, clientMutationId = null }: Json) {
  const { model } = nodes;
  const { refs, objects } = model.remote;
  nodes.require('contents', 'write');
  if (repositoryId !== model.nodeId)
    throw new TypedError('NOT_FOUND', `Could not resolve to a node with the global id of '${repositoryId}'`);
  for (const { name, beforeOid, afterOid, force } of refUpdates) {
    const current = refs.get(name);
    // GitHub gives its general error here, with no type, so a client cannot tell a lost race from an outage.
    if (beforeOid && beforeOid !== (current ?? zeroSha)) throw new TypedError(undefined, generalError);
    if (!current && !model.canCreateRef(name)) unprocessable(`${name} is not a valid ref name.`);
    refuseIfProtected(model, name);
    if (afterOid === zeroSha) continue;
    if (objects.type(afterOid) !== 'commit') unprocessable('Object does not exist');
    if (current && !force && !model.remote.isAncestor(current, afterOid)) unprocessable('Update is not a fast forward');
  }
  for (const { name, afterOid } of refUpdates) {
    if (afterOid === zeroSha) refs.delete(name);
    else refs.set(name, afterOid);
  }
  return { clientMutationId };
}
