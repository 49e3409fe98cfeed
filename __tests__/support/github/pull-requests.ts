import type { Remote } from './remote.js';

export interface Review {
  author: string;
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED';
  /** The head that was reviewed. By default, the head when the review is added. */
  commit?: string;
  body?: string;
  comments?: { path: string; line: number; body: string }[];
  /** By default MEMBER. Those with MEMBER, OWNER or COLLABORATOR can push. */
  association?: string;
  submittedAt?: string;
}

export interface PullDetails {
  title?: string;
  body?: string | null;
  base?: string;
  author?: string;
  labels?: string[];
  /** A milestone's title. */
  milestone?: string | null;
  /** The branch lives in the author's fork, so the remote has it only as refs/pull/N/head. */
  fork?: boolean;
  draft?: boolean;
  reviews?: Review[];
}

export interface PullRequest extends Required<PullDetails> {
  number: number;
  branch: string;
  state: 'open' | 'closed' | 'merged';
  headSha: string;
  baseSha: string;
  /** Oldest first. */
  commits: string[];
  /** The test merge while it is open (null on a conflict); afterwards the merge, squash or rebased tip. */
  mergeSha: string | null;
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
}

export interface MergeOptions {
  method?: 'merge' | 'squash' | 'rebase';
  /** The whole message of the merge or squash commit, in place of GitHub's default. */
  message?: string;
  date?: string;
}

/** A pull request that was merged before the test began. */
export interface MergedPull extends PullDetails {
  mergeSha: string;
  branch?: string;
  number?: number;
  /** Its own commits, oldest first: SHAs, or messages to make commits of. By default, what `mergeSha` brought in. */
  commits?: string[];
}

export const webFlow = (date: string) => ({ name: 'GitHub', email: 'noreply@github.com', date });
export const headline = (message: string) => message.split('\n', 1)[0];

export class PullRequests {
  #byNumber = new Map<number, PullRequest>();
  #open = new Set<PullRequest>();
  #introducedBy = new Map<string, PullRequest>();
  #lastNumber = 0;

  constructor(
    private readonly remote: Remote,
    private readonly owner: string,
  ) {}

  get all() {
    return [...this.#byNumber.values()];
  }

  /** Issues take their numbers from the same series. */
  takeNumber() {
    return ++this.#lastNumber;
  }

  get(number: number) {
    return this.#byNumber.get(number);
  }

  /** The merged pull request that introduced a commit or, failing that, the open ones that hold it. */
  associatedWith(sha: string) {
    const merged = this.#introducedBy.get(sha);
    return merged ? [merged] : [...this.#open].filter((pull) => pull.commits.includes(sha));
  }

  open(branch: string, headSha: string, details: PullDetails) {
    const pull = this.#add(this.#lastNumber + 1, branch, headSha, details);
    this.#open.add(pull);
    this.refresh();
    return pull;
  }

  edit(pull: PullRequest, { reviews = [], ...details }: PullDetails) {
    Object.assign(pull, Object.fromEntries(Object.entries(details).filter(([, value]) => value !== undefined)));
    pull.reviews.push(...reviews.map((review) => ({ commit: pull.headSha, submittedAt: pull.updatedAt, ...review })));
  }

  /** Makes open pull requests follow their branches. */
  refresh() {
    const { remote } = this;
    for (const pull of this.#open) {
      const headSha = (pull.fork ? remote.refs.get(`refs/pull/${pull.number}/head`) : remote.head(pull.branch)) ?? '';
      const baseSha = remote.head(pull.base);
      if (!headSha || !baseSha) this.close(pull);
      if (!headSha || !baseSha || (headSha === pull.headSha && baseSha === pull.baseSha)) continue;
      const date = remote.minuteAfter([headSha, baseSha]);
      const commits = remote.revisions(headSha, { not: baseSha }).toReversed();
      Object.assign(pull, { headSha, baseSha, commits, updatedAt: date });
      const tree = remote.mergeTrees(baseSha, headSha);
      const message = `Merge ${headSha} into ${baseSha}`;
      pull.mergeSha = tree ? this.#commit(pull, tree, [baseSha, headSha], message, date) : null;
      remote.refs.set(`refs/pull/${pull.number}/head`, headSha);
      if (pull.mergeSha) remote.refs.set(`refs/pull/${pull.number}/merge`, pull.mergeSha);
      else remote.refs.delete(`refs/pull/${pull.number}/merge`);
    }
  }

  close(pull: PullRequest) {
    Object.assign(pull, { state: 'closed', closedAt: pull.updatedAt });
    this.#open.delete(pull);
    this.remote.refs.delete(`refs/pull/${pull.number}/merge`);
  }

  reopen(pull: PullRequest) {
    Object.assign(pull, { state: 'open', closedAt: null, baseSha: '' });
    this.#open.add(pull);
    this.refresh();
  }

  merge(pull: PullRequest, { method = 'merge', message, date }: MergeOptions) {
    this.refresh();
    if (pull.state !== 'open' || !pull.mergeSha) throw new Error(`#${pull.number} is closed or has conflicts.`);
    const { tree } = this.remote.objects.commit(pull.mergeSha);
    date ??= pull.updatedAt;
    let introduced: string[];
    if (method === 'rebase') introduced = this.#rebase(pull, date);
    else if (method === 'squash')
      introduced = [this.#commit(pull, tree, [pull.baseSha], message ?? this.#squashMessage(pull), date)];
    else {
      const source = `${pull.fork ? pull.author : this.owner}/${pull.branch}`;
      message ??= `Merge pull request #${pull.number} from ${source}\n\n${pull.title}`;
      introduced = [...pull.commits, this.#commit(pull, tree, [pull.baseSha, pull.headSha], message, date)];
    }
    const mergeSha = introduced[introduced.length - 1];
    this.#markMerged(pull, mergeSha, introduced);
    this.remote.refs.set(`refs/heads/${pull.base}`, mergeSha);
    this.refresh();
    return mergeSha;
  }

  /** Starts no git process, unless `mergeSha` is a true merge and its `commits` are not given. */
  addMerged({ mergeSha, number = this.#lastNumber + 1, branch, commits, ...details }: MergedPull) {
    const { objects } = this.remote;
    const merge = objects.commit(mergeSha);
    const [baseSha, mergedHead] = merge.parents;
    let parents = merge.parents.slice(0, 1);
    const own =
      commits?.map((commit) => {
        const sha = /^[0-9a-f]{40}$/.test(commit)
          ? commit
          : objects.writeCommit({ ...merge, parents, message: commit });
        parents = [sha];
        return sha;
      }) ?? (mergedHead ? this.remote.revisions(mergedHead, { not: baseSha }).toReversed() : [mergeSha]);
    const title = headline(merge.message).replace(/ \(#\d+\)$/, '');
    const pull = this.#add(number, branch ?? `topic-${number}`, own[own.length - 1], { title, ...details });
    Object.assign(pull, { commits: own, baseSha: baseSha ?? mergeSha });
    this.#markMerged(pull, mergeSha, mergedHead || own.includes(mergeSha) ? [...own, mergeSha] : [mergeSha]);
    return pull;
  }

  #add(number: number, branch: string, headSha: string, details: PullDetails) {
    if (this.#byNumber.has(number)) throw new Error(`There is already a pull request #${number}.`);
    const { message, committer } = this.remote.objects.commit(headSha);
    const pull: PullRequest = {
      number,
      branch,
      state: 'open',
      title: headline(message),
      body: null,
      base: this.remote.defaultBranch,
      author: details.fork ? 'contributor' : 'dev',
      labels: [],
      milestone: null,
      fork: false,
      draft: false,
      reviews: [],
      headSha,
      baseSha: '',
      commits: [],
      mergeSha: null,
      createdAt: committer.date,
      updatedAt: committer.date,
      closedAt: null,
    };
    this.edit(pull, details);
    this.#byNumber.set(number, pull);
    this.#lastNumber = Math.max(this.#lastNumber, number);
    this.remote.refs.set(`refs/pull/${number}/head`, headSha);
    return pull;
  }

  #markMerged(pull: PullRequest, mergeSha: string, introduced: string[]) {
    pull.updatedAt = this.remote.objects.commit(mergeSha).committer.date;
    this.close(pull);
    Object.assign(pull, { state: 'merged', mergeSha });
    for (const sha of introduced) if (!this.#introducedBy.has(sha)) this.#introducedBy.set(sha, pull);
  }

  #commit(pull: PullRequest, tree: string, parents: string[], message: string, date: string) {
    const author = { name: pull.author, email: `${pull.author}@example.com`, date };
    return this.remote.objects.writeCommit({ tree, parents, message, author, committer: webFlow(date) });
  }

  #ownCommits(pull: PullRequest) {
    return pull.commits.map((sha) => this.remote.objects.commit(sha)).filter(({ parents }) => parents.length < 2);
  }

  #squashMessage(pull: PullRequest) {
    const messages = this.#ownCommits(pull).map(({ message }) => message);
    if (messages.length === 1) return messages[0].replace(/$/m, ` (#${pull.number})`);
    return [`${pull.title} (#${pull.number})`, ...messages.map((message) => `* ${message}`)].join('\n\n');
  }

  #rebase(pull: PullRequest, date: string) {
    const { objects } = this.remote;
    let tip = pull.baseSha;
    return this.#ownCommits(pull).map((commit) => {
      // A cherry-pick is a merge with the tip's tree, placed on the picked commit's parent.
      const onto = objects.writeCommit({ ...commit, tree: objects.commit(tip).tree });
      const tree = this.remote.mergeTrees(onto, commit.sha);
      if (!tree) throw new Error(`#${pull.number} cannot be rebased without conflicts.`);
      tip = objects.writeCommit({ ...commit, tree, parents: [tip], committer: webFlow(date) });
      return tip;
    });
  }
}
