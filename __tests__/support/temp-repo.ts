import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { gitEnvironment } from './environment.js';
import { scratchFolder, writeFiles, type Files } from './scratch.js';

export interface CommitOptions {
  /** An ISO date. Later commits follow on from it, an hour apart. */
  date?: string;
  author?: string;
}

export interface PlannedCommit extends CommitOptions {
  message: string;
  files?: Files;
}

/** A real git repository on branch `main`, with a fixed author and clock, so that its SHAs repeat. */
export class TempRepo {
  #clock = Date.parse('2025-01-06T09:00:00Z') / 1000;

  private constructor(readonly dir: string) {}

  static create() {
    const repo = new TempRepo(scratchFolder());
    repo.git('init', '--quiet', '--initial-branch=main', '--template=');
    return repo;
  }

  get head() {
    return this.git('rev-parse', 'HEAD');
  }

  git(...args: string[]) {
    return this.#run(args);
  }

  write(files: Files) {
    writeFiles(this.dir, files);
  }

  /** Commits these files and any other change in the work tree. Returns the SHA. */
  commit(message: string, files: Files = {}, { date, author }: CommitOptions = {}) {
    this.#tick(date);
    this.write(files);
    this.git('add', '--all');
    const authorship = author ? [`--author=${author} <${author}@example.com>`] : [];
    this.#run(['commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-', ...authorship], message);
    return this.head;
  }

  /** Many commits on the current branch, in one git process. A commit with no files edits `work.txt`. */
  commitAll(commits: (string | PlannedCommit)[]) {
    const branch = this.git('symbolic-ref', 'HEAD');
    const parent = this.git('for-each-ref', '--format=%(objectname)', branch);
    const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
    const script = commits.flatMap((planned, index) => {
      const {
        message,
        files,
        date,
        author = 'dev',
      }: PlannedCommit = typeof planned === 'string' ? { message: planned } : planned;
      this.#tick(date);
      const signature = `${author} <${author}@example.com> ${this.#clock} +0000`;
      return [
        `commit ${branch}\nauthor ${signature}\ncommitter ${signature}\n`,
        ...data(`${message}\n`),
        index === 0 && parent ? `from ${parent}\n` : '',
        ...Object.entries(files ?? { 'work.txt': `${this.#clock}\n` }).flatMap(([path, content]) =>
          content === null ? [`D ${path}\n`] : [`M 100644 inline ${path}\n`, ...data(content)],
        ),
      ];
    });
    this.#run(['fast-import', '--quiet'], Buffer.concat(script.map((part) => Buffer.from(part))));
    this.git('reset', '--quiet', '--hard');
    return this.head;
  }

  /** Merges with a merge commit. Returns its SHA. */
  merge(branch: string, message = `Merge branch '${branch}'`) {
    this.#tick();
    this.git('merge', '--quiet', '--no-ff', '--message', message, branch);
    return this.head;
  }

  clone(...options: string[]) {
    const copy = new TempRepo(scratchFolder());
    copy.#clock = this.#clock;
    copy.git('clone', '--quiet', '--template=', ...options, pathToFileURL(this.dir).href, '.');
    return copy;
  }

  #tick(date?: string) {
    this.#clock = date ? Date.parse(date) / 1000 : this.#clock + 3600;
  }

  #run(args: string[], input?: string | Buffer) {
    const when = `${this.#clock} +0000`;
    const env = {
      ...gitEnvironment(),
      GIT_AUTHOR_NAME: 'dev',
      GIT_AUTHOR_EMAIL: 'dev@example.com',
      GIT_AUTHOR_DATE: when,
      GIT_COMMITTER_NAME: 'dev',
      GIT_COMMITTER_EMAIL: 'dev@example.com',
      GIT_COMMITTER_DATE: when,
    };
    return execFileSync('git', args, { cwd: this.dir, env, input, stdio: 'pipe', maxBuffer: Infinity })
      .toString()
      .trimEnd();
  }
}
