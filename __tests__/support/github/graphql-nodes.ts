import { TypedError } from './graphql-limits.js';
import type { Json } from './http.js';
import type { Signature } from './objects.js';
import { headline, type PullRequest, type Review } from './pull-requests.js';
import { allows, type Access, type Milestone, type Permissions, type Repository, type Scope } from './repository.js';
import { forbidden } from './rest.js';
import { filesOfPull } from './shapes.js';
import { findEntry, readTree, type TreeEntry } from './trees.js';

function connection<T>(items: T[], { first, last, after, before }: Json, shape: (item: T) => Json) {
  const cursor = (index: number) => Buffer.from(`cursor:${index}`).toString('base64');
  const position = (text: string) => {
    const [, index] = /^cursor:(\d+)$/.exec(Buffer.from(text, 'base64').toString()) ?? [];
    if (!index) throw new TypedError('INVALID_CURSOR_ARGUMENTS', `\`${text}\` does not appear to be a valid cursor.`);
    return Number(index);
  };
  let start = after ? position(after) + 1 : 0;
  let end = before ? position(before) : items.length;
  if (first) end = Math.min(end, start + first);
  if (last) start = Math.max(start, end - last);
  const page = items.slice(start, end);
  return {
    totalCount: items.length,
    nodes: () => page.map(shape),
    edges: () => page.map((item, index) => ({ cursor: cursor(start + index), node: shape(item) })),
    pageInfo: {
      hasNextPage: end < items.length,
      hasPreviousPage: start > 0,
      startCursor: page.length > 0 ? cursor(start) : null,
      endCursor: page.length > 0 ? cursor(end - 1) : null,
    },
  };
}

/** Sorts by the key for `orderBy.field`. Ties keep their order. */
function ordered<T>(items: T[], orderBy: Json, keys: Record<string, (item: T) => string | number>) {
  if (!orderBy) return items;
  const key = keys[orderBy.field];
  if (!key) throw new Error(`The stand-in cannot order by ${orderBy.field}.`);
  const keyed = items.map((item) => ({ item, value: key(item) }));
  const sorted = keyed.sort((a, b) => Number(a.value > b.value) - Number(a.value < b.value)).map(({ item }) => item);
  return orderBy.direction === 'DESC' ? sorted.reverse() : sorted;
}

/** An app's login has no `[bot]` here, except as the viewer. */
const actor = (login: string) => ({
  __typename: login.endsWith('[bot]') ? 'Bot' : 'User',
  login: login.replace(/\[bot\]$/, ''),
});

const gitActor = (signature: Signature) => ({ ...signature, user: null });
const canPush = ({ association = 'MEMBER' }: Review) => ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(association);

/** The repository as GraphQL objects, for one token. A field is a value, or a function of its arguments. */
export class Nodes {
  constructor(
    readonly model: Repository,
    private readonly permissions: Permissions,
  ) {}

  require(scope: Scope, access: Access = 'read') {
    if (!allows(this.permissions, scope, access)) throw new TypedError('FORBIDDEN', forbidden);
  }

  requireRepository(fullName: string) {
    if (fullName.toLowerCase() !== this.model.fullName.toLowerCase())
      throw new TypedError('NOT_FOUND', `Could not resolve to a Repository with the name '${fullName}'.`);
  }

  repository() {
    const { model } = this;
    const { remote } = model;
    return {
      id: model.nodeId,
      name: model.name,
      nameWithOwner: model.fullName,
      url: model.htmlUrl,
      isEmpty: remote.refs.size === 0,
      defaultBranchRef: () => this.ref(remote.qualify('HEAD')),
      ref: ({ qualifiedName }: Json) => this.ref(remote.qualify(qualifiedName)),
      refs: (args: Json) => this.#refs(args),
      object: ({ oid, expression }: Json) => {
        this.require('contents');
        return this.object(remote.resolve(oid ?? expression ?? ''));
      },
      pullRequest: ({ number }: Json) => {
        this.require('pull-requests');
        const pull = model.pulls.get(number);
        if (!pull)
          throw new TypedError('NOT_FOUND', `Could not resolve to a PullRequest with the number of ${number}.`);
        return this.#pull(pull);
      },
      pullRequests: (args: Json) => this.#pulls(model.pulls.all, args),
      labels: (args: Json) => {
        const names = new Set([...model.labels.keys(), ...model.pulls.all.flatMap(({ labels }) => labels)]);
        return connection([...names], args, (name) => this.#label(name));
      },
      milestone: ({ number }: Json) => this.#milestone(model.milestones.find((each) => each.number === number)),
      milestones: (args: Json) => {
        if (!allows(this.permissions, 'issues', 'read')) this.require('pull-requests');
        const chosen = model.milestones.filter(({ state }) => args.states?.includes(state.toUpperCase()) ?? true);
        const sorted = ordered(chosen, args.orderBy, {
          NUMBER: ({ number }) => number,
          CREATED_AT: ({ createdAt }) => createdAt,
          DUE_DATE: ({ dueOn }) => dueOn ?? '',
          UPDATED_AT: ({ closedAt, createdAt }) => closedAt ?? createdAt,
        });
        return connection(sorted, args, (milestone) => this.#milestone(milestone));
      },
    };
  }

  ref(name = '', prefix = /^refs\/[^/]+\//.exec(name)?.[0] ?? '') {
    this.require('contents');
    const sha = this.model.remote.refs.get(name);
    return sha ? { id: `REF_${name}`, name: name.slice(prefix.length), prefix, target: () => this.object(sha) } : null;
  }

  object(sha: string | null | undefined, folder = ''): Json {
    const { objects } = this.model.remote;
    const type = sha && objects.type(sha);
    if (!sha || !type) return null;
    const common = { id: `O_${sha}`, oid: sha, abbreviatedOid: sha.slice(0, 7) };
    if (type === 'commit') return { ...common, ...this.#commit(sha) };
    if (type === 'blob') return { ...common, ...this.#blob(objects.data(sha)) };
    if (type === 'tree') {
      const entries = () => readTree(objects, sha).map((entry) => this.#entry({ ...entry, path: folder + entry.path }));
      return { ...common, __typename: 'Tree', entries };
    }
    const { target, tagger, ...tag } = objects.tag(sha);
    return {
      ...common,
      ...tag,
      __typename: 'Tag',
      tagger: tagger && gitActor(tagger),
      target: () => this.object(target),
    };
  }

  #refs(args: Json) {
    this.require('contents');
    const { refs, objects } = this.model.remote;
    const { refPrefix, query } = args;
    if (!refPrefix.endsWith('/')) throw new TypedError('UNPROCESSABLE', '`refPrefix` must end with a slash.');
    const names = [...refs.keys()]
      .filter((name) => name.startsWith(refPrefix) && name.slice(refPrefix.length).includes(query ?? ''))
      .sort();
    const sorted = ordered(names, args.orderBy, {
      ALPHABETICAL: (name) => name,
      TAG_COMMIT_DATE: (name) => objects.commit(objects.peel(refs.get(name) as string)).committer.date,
    });
    return connection(sorted, args, (name) => this.ref(name, refPrefix));
  }

  #commit(sha: string) {
    const { remote, pulls, htmlUrl } = this.model;
    const { message, author, committer, parents, tree } = remote.objects.commit(sha);
    const subject = headline(message);
    return {
      __typename: 'Commit',
      url: `${htmlUrl}/commit/${sha}`,
      message,
      // GitHub cuts a long subject and moves the rest into the body.
      messageHeadline: subject.length > 72 ? `${subject.slice(0, 69)}…` : subject,
      messageBody: subject.length > 72 ? `…${message.slice(69)}` : message.slice(subject.length).trim(),
      author: gitActor(author),
      committer: gitActor(committer),
      authoredDate: author.date,
      committedDate: committer.date,
      parents: (args: Json) => connection(parents, args, (parent) => this.object(parent)),
      tree: () => this.object(tree),
      file: ({ path }: Json) => {
        const entry = findEntry(remote.objects, tree, path);
        if (!entry) throw new TypedError('NOT_FOUND', `Could not resolve file for path '${path}'.`);
        return this.#entry(entry);
      },
      history: (args: Json) => {
        if (args.author) throw new Error('The stand-in cannot filter history by author.');
        return connection(remote.revisions(sha, args), args, (commit) => this.object(commit));
      },
      associatedPullRequests: (args: Json) => this.#pulls(pulls.associatedWith(sha), args),
    };
  }

  #blob(data: Buffer) {
    const { blobTextBytes } = this.model.limits;
    const isBinary = data.subarray(0, 8000).includes(0);
    return {
      __typename: 'Blob',
      byteSize: data.length,
      isBinary,
      isTruncated: !isBinary && data.length > blobTextBytes,
      text: () => (isBinary ? null : data.toString('utf8', 0, blobTextBytes)),
    };
  }

  #entry({ path, mode, type, sha }: TreeEntry) {
    return {
      name: path.split('/').pop(),
      path,
      mode: parseInt(mode, 8),
      type,
      oid: sha,
      size: () => (type === 'blob' ? this.model.remote.objects.data(sha).length : 0),
      object: () => this.object(sha, `${path}/`),
    };
  }

  #pulls(pulls: PullRequest[], args: Json) {
    this.require('pull-requests');
    const { states, baseRefName, headRefName, labels } = args;
    const chosen = pulls
      .filter((pull) => states?.includes(pull.state.toUpperCase()) ?? true)
      .filter((pull) => pull.base === (baseRefName ?? pull.base) && pull.branch === (headRefName ?? pull.branch))
      .filter((pull) => !labels || pull.labels.some((label) => labels.includes(label)));
    const sorted = ordered(chosen, args.orderBy, {
      CREATED_AT: ({ number }) => number,
      UPDATED_AT: ({ updatedAt }) => updatedAt,
    });
    return connection(sorted, args, (pull) => this.#pull(pull));
  }

  #pull(pull: PullRequest) {
    const { model } = this;
    const { number, title, createdAt, updatedAt, closedAt, reviews } = pull;
    const merged = pull.state === 'merged';
    const review = (each: Review) => ({
      author: actor(each.author),
      authorAssociation: each.association ?? 'MEMBER',
      authorCanPushToRepository: canPush(each),
      state: each.state,
      body: each.body ?? '',
      submittedAt: each.submittedAt,
      commit: () => this.object(each.commit),
    });
    return {
      ...{ number, title, createdAt, updatedAt, closedAt, merged },
      id: `PR_${number}`,
      url: `${model.htmlUrl}/pull/${number}`,
      body: pull.body ?? '',
      state: pull.state.toUpperCase(),
      isDraft: pull.draft,
      isCrossRepository: pull.fork,
      author: actor(pull.author),
      headRefName: pull.branch,
      headRefOid: pull.headSha,
      baseRefName: pull.base,
      baseRefOid: pull.baseSha,
      mergedAt: merged ? closedAt : null,
      mergeCommit: () => (merged ? this.object(pull.mergeSha) : null),
      milestone: () => (pull.milestone === null ? null : this.#milestone(model.milestone(pull.milestone))),
      labels: (args: Json) => connection(pull.labels, args, (name) => this.#label(name)),
      changedFiles: () => filesOfPull(model, pull).length,
      commits: (args: Json) => ({
        ...connection(pull.commits.slice(0, 250), args, (sha) => ({ commit: this.object(sha) })),
        totalCount: pull.commits.length,
      }),
      reviews: (args: Json) => {
        const chosen = reviews.filter(({ state }) => args.states?.includes(state) ?? true);
        return connection(chosen, args, review);
      },
      latestOpinionatedReviews: (args: Json) => {
        const opinions = reviews.filter((each) => each.state !== 'COMMENTED' && (!args.writersOnly || canPush(each)));
        const latest = [...new Map(opinions.map((each) => [each.author, each])).values()];
        const standing = latest.filter(({ state }) => state !== 'DISMISSED');
        return connection(standing, args, review);
      },
    };
  }

  #label(name: string) {
    return { id: this.model.labelId(name), name };
  }

  #milestone(milestone: Milestone | undefined): Json {
    if (!milestone) return null;
    const pulls = () => this.model.pulls.all.filter((pull) => pull.milestone === milestone.title);
    return {
      ...milestone,
      state: milestone.state.toUpperCase(),
      closed: milestone.state === 'closed',
      url: `${this.model.htmlUrl}/milestone/${milestone.number}`,
      pullRequests: (args: Json) => this.#pulls(pulls(), args),
    };
  }
}
