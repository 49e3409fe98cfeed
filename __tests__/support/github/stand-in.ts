import { createServer } from 'node:http';
import { afterwards } from '../scratch.js';
import type { TempRepo } from '../temp-repo.js';
import { lines, timestamp } from './objects.js';
import { listen, loopback, startProxy } from './proxy.js';
import type { MergedPull, MergeOptions, PullDetails, PullRequest } from './pull-requests.js';
import { Repository, type Milestone } from './repository.js';
import { Server, type ServerOptions } from './server.js';

export interface StandInOptions extends ServerOptions {
  owner?: string;
  name?: string;
  defaultBranch?: string;
  /** Gives GitHub a made-up host that only `proxy` can reach, since clients never proxy a loopback address. */
  proxied?: boolean;
}

const proxiedHost = 'github.test';

/** GitHub, as far as Hindsight uses it: a loopback server over a bare copy of a temporary repository. */
export class GitHubStandIn extends Server {
  proxy?: Awaited<ReturnType<typeof startProxy>>;

  private constructor(
    private readonly local: TempRepo,
    repository: Repository,
    options: StandInOptions,
  ) {
    super(repository, options);
  }

  /** Pushes every branch and tag of `local`, and serves them until the test file is done. */
  static async start(local: TempRepo, options: StandInOptions = {}) {
    const { owner = 'acme', name = 'shop', defaultBranch = 'main', enterprise, proxied } = options;
    // Registered first, so that it runs after the servers have closed.
    afterwards(() => {
      if (defects.length > 0) throw defects[0];
    });
    let defects: unknown[] = [];
    const server = createServer();
    const port = await listen(server);
    const serverUrl = proxied ? `http://${proxiedHost}` : `http://${loopback}:${port}`;
    const repository = new Repository(owner, name, defaultBranch, serverUrl, serverUrl + (enterprise ? '/api/v3' : ''));
    const github = new GitHubStandIn(local, repository, options);
    defects = github.defects;
    server.on('request', (incoming, response) => void github.serve(incoming, response));
    if (proxied) github.proxy = await startProxy(proxiedHost, port);
    github.push();
    return github;
  }

  get owner() {
    return this.repository.owner;
  }

  get name() {
    return this.repository.name;
  }

  get serverUrl() {
    return this.repository.serverUrl;
  }

  get apiUrl() {
    return this.repository.apiUrl;
  }

  get remote() {
    return this.repository.remote;
  }

  get comments() {
    return this.repository.comments;
  }

  get checkRuns() {
    return this.repository.checkRuns;
  }

  get pullRequests() {
    return this.repository.pulls.all;
  }

  /** The variables that lead a process to this GitHub. They hold no token. */
  get environment(): Record<string, string> {
    return {
      GITHUB_SERVER_URL: this.serverUrl,
      GITHUB_API_URL: this.apiUrl,
      GITHUB_GRAPHQL_URL: this.graphqlUrl,
      GITHUB_REPOSITORY: this.repository.fullName,
      ...(this.proxy && { http_proxy: this.proxy.url, https_proxy: this.proxy.url }),
    };
  }

  /**
   * Pushes every local branch and tag; open pull requests follow. Unless forced, a branch that is only behind
   * the remote's stays as it is, and one that has diverged throws.
   */
  push({ force = false } = {}) {
    const { refs } = this.remote;
    const forks = new Map(
      this.pullRequests.filter(({ fork }) => fork).map((pull) => [`refs/heads/${pull.branch}`, pull]),
    );
    const updates = lines(
      this.local.git('for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads', 'refs/tags'),
    )
      .map((line) => line.split(' '))
      .filter(([ref]) => (forks.get(ref)?.state ?? 'open') === 'open')
      .map(([ref, sha]) => [forks.has(ref) ? `refs/pull/${forks.get(ref)?.number}/head` : ref, sha])
      .filter(([ref, sha]) => refs.get(ref) !== sha);
    const wanted = updates.map(([, sha]) => sha);
    this.remote.receive(this.local.dir, wanted);
    for (const [ref, sha] of updates) {
      const current = refs.get(ref);
      if (force || !current || ref.startsWith('refs/tags/') || this.remote.isAncestor(current, sha)) refs.set(ref, sha);
      else if (!this.remote.isAncestor(sha, current))
        throw new Error(
          `${ref} has diverged from the remote. Call pull() before committing, or push({ force: true }).`,
        );
    }
    this.repository.pulls.refresh();
  }

  /** Fast-forwards a local branch to the remote's. */
  pull(branch = this.remote.defaultBranch) {
    const source = this.remote.publish();
    if (this.local.git('branch', '--show-current') === branch)
      this.local.git('pull', '--quiet', '--ff-only', source, branch);
    else this.local.git('fetch', '--quiet', source, `${branch}:${branch}`);
  }

  /** Pushes, then opens a pull request from a local branch. The object returned stays up to date. */
  openPullRequest(branch: string, details: PullDetails = {}) {
    this.push();
    const headSha = this.remote.head(branch);
    if (!headSha) throw new Error(`There is no branch "${branch}" to open a pull request from.`);
    if (details.fork) this.remote.refs.delete(`refs/heads/${branch}`);
    if (details.milestone) this.repository.milestone(details.milestone);
    return this.repository.pulls.open(branch, headSha, details);
  }

  /** Pushes, then changes what is given. Reviews are added to the earlier ones. */
  updatePullRequest(pull: PullRequest, details: PullDetails = {}) {
    this.push();
    if (details.milestone) this.repository.milestone(details.milestone);
    this.repository.pulls.edit(pull, details);
    if (pull.state === 'merged') pull.updatedAt = timestamp();
    this.repository.pulls.refresh();
  }

  closePullRequest(pull: PullRequest) {
    this.repository.pulls.close(pull);
  }

  /** Merges on the remote and pulls the base branch. Returns the base's new head. */
  mergePullRequest(pull: PullRequest, options: MergeOptions = {}) {
    this.push();
    const sha = this.repository.pulls.merge(pull, options);
    this.pull(pull.base);
    return sha;
  }

  /** Declares that commits already in the history came from pull requests. Cheap enough for thousands. */
  addMergedPullRequests(pulls: MergedPull[]) {
    this.push();
    return pulls.map((pull) => {
      if (pull.milestone) this.repository.milestone(pull.milestone);
      return this.repository.pulls.addMerged(pull);
    });
  }

  /** Creates or changes a milestone. Naming one in a pull request also creates it. */
  milestone(title: string, details: Partial<Omit<Milestone, 'title'>> = {}) {
    const milestone = Object.assign(this.repository.milestone(title), details);
    if (milestone.state === 'closed') milestone.closedAt ??= this.remote.minuteAfter([this.remote.head() as string]);
    return milestone;
  }

  /** Someone else's comment. */
  addComment(pull: PullRequest, author: string, body: string) {
    return this.repository.addComment(pull.number, author, body);
  }

  protect(branch: string, by: 'classic' | 'ruleset' = 'classic') {
    this.repository.protectedBranches.set(branch, by);
  }
}
