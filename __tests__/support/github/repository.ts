import { timestamp } from './objects.js';
import { PullRequests } from './pull-requests.js';
import { Remote } from './remote.js';

export type Scope = 'contents' | 'pull-requests' | 'checks' | 'issues';
export type Access = 'read' | 'write';
/** As in a workflow's `permissions:`, a scope that is not named is refused. */
export type Permissions = Partial<Record<Scope, Access | 'none'>>;

export interface Comment {
  id: number;
  pull: number;
  author: string;
  body: string;
  edits: number;
  createdAt: string;
  updatedAt: string;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  author: string;
  labels: string[];
  state: 'open' | 'closed';
  stateReason: string | null;
  createdAt: string;
  closedAt: string | null;
}

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  start_column?: number;
  end_column?: number;
  annotation_level: string;
  message: string;
  title?: string;
  raw_details?: string;
}

export interface CheckRun {
  id: number;
  name: string;
  headSha: string;
  externalId: string;
  status: string;
  conclusion: string | null;
  title: string | null;
  summary: string | null;
  text: string | null;
  annotations: Annotation[];
  startedAt: string;
}

export interface Milestone {
  number: number;
  title: string;
  state: 'open' | 'closed';
  description: string | null;
  createdAt: string;
  dueOn: string | null;
  closedAt: string | null;
}

export const botLogin = 'github-actions[bot]';
export const botSignature = () => ({
  name: botLogin,
  email: `41898282+${botLogin}@users.noreply.github.com`,
  date: timestamp(),
});

export function allows(permissions: Permissions, scope: Scope, access: Access) {
  return permissions[scope] === 'write' || permissions[scope] === access;
}

/** All that GitHub knows about the one repository it serves. */
export class Repository {
  readonly id = 4242;
  readonly nodeId = 'R_4242';
  readonly remote: Remote;
  readonly pulls: PullRequests;
  readonly comments: Comment[] = [];
  readonly issues: Issue[] = [];
  /** Descriptions by name. */
  readonly labels = new Map<string, string | null>();
  readonly checkRuns: CheckRun[] = [];
  readonly milestones: Milestone[] = [];
  readonly protectedBranches = new Map<string, 'classic' | 'ruleset'>();
  /** Tests may lower these to meet a cap with little data. */
  readonly limits = { treeEntries: 100_000, blobTextBytes: 512_000 };
  /** The repository setting "Allow GitHub Actions to create and approve pull requests". */
  actionsMayOpenPulls = true;
  readonly #labelIds = new Map<string, string>();
  // Beyond 32 bits, as real ids are.
  #lastId = 5_000_000_000;

  constructor(
    readonly owner: string,
    readonly name: string,
    defaultBranch: string,
    readonly serverUrl: string,
    readonly apiUrl: string,
  ) {
    this.remote = new Remote(defaultBranch);
    this.pulls = new PullRequests(this.remote, owner);
  }

  get fullName() {
    return `${this.owner}/${this.name}`;
  }

  get url() {
    return `${this.apiUrl}/repos/${this.fullName}`;
  }

  get htmlUrl() {
    return `${this.serverUrl}/${this.fullName}`;
  }

  nextId() {
    return ++this.#lastId;
  }

  labelId(name: string) {
    const id = this.#labelIds.get(name) ?? `LA_${this.nextId()}`;
    this.#labelIds.set(name, id);
    return id;
  }

  /** Deletes the label if there is no new name. Either way, its pull requests do not count as updated. */
  renameLabel(name: string, newName?: string) {
    if (newName !== undefined) this.#labelIds.set(newName, this.labelId(name));
    this.#labelIds.delete(name);
    for (const pull of this.pulls.all)
      pull.labels = pull.labels.flatMap((label) => (label === name ? (newName ?? []) : label));
  }

  protectionOf(ref: string) {
    return this.protectedBranches.get(ref.replace(/^refs\/heads\//, ''));
  }

  /** Whether git could hold this ref beside the others: `a` and `a/b` exclude each other. */
  canCreateRef(name: string) {
    const wellFormed = /^refs\/[^/]+\/./.test(name) && !/[\s~^:?*[\\]|\.\.|\/[/.]|@\{|(\.lock|[/.])$/.test(name);
    const clashes = (other: string) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`);
    return wellFormed && ![...this.remote.refs.keys()].some(clashes);
  }

  addComment(pull: number, author: string, body: string) {
    const now = timestamp();
    const comment: Comment = { id: this.nextId(), pull, author, body, edits: 0, createdAt: now, updatedAt: now };
    this.comments.push(comment);
    return comment;
  }

  addIssue({ title = '', body = '', author = 'dev', labels = [] }: Partial<Issue>) {
    const [number, createdAt] = [this.pulls.takeNumber(), timestamp()];
    const issue: Issue = {
      number,
      title,
      body,
      author,
      labels,
      state: 'open',
      stateReason: null,
      createdAt,
      closedAt: null,
    };
    this.issues.push(issue);
    return issue;
  }

  /** The milestone with this title, which is created if there is none. */
  milestone(title: string) {
    let milestone = this.milestones.find((candidate) => candidate.title === title);
    if (!milestone) {
      const number = this.milestones.length + 1;
      const createdAt = '2025-01-06T09:00:00Z';
      milestone = { number, title, state: 'open', description: null, createdAt, dueOn: null, closedAt: null };
      this.milestones.push(milestone);
    }
    return milestone;
  }
}
