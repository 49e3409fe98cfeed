import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { gitEnvironment } from '../environment.js';

export interface Signature {
  name: string;
  email: string;
  date: string;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export const zeroSha = '0'.repeat(40);

/** Above this many bytes of new objects, trees and blobs are read only when asked for. */
const preloadLimit = 64 * 1024 * 1024;

export function runGit(cwd: string, args: string[], input?: string) {
  return execFileSync('git', args, { cwd, env: gitEnvironment(), input, stdio: 'pipe', maxBuffer: Infinity });
}

export const lines = (output: Buffer | string) => output.toString().split('\n').filter(Boolean);

export const timestamp = (time: number | string = Date.now()) => new Date(time).toISOString().replace(/\.\d+Z/, 'Z');

/** The objects of a bare repository. They are read in bulk and written without starting git. */
export class Objects {
  #loaded = new Map<string, { type: string; data: Buffer }>();
  #commits = new Map<string, Commit>();
  #stored?: Set<string>;

  constructor(private readonly dir: string) {}

  /** To be called after git itself has added objects. */
  rescan() {
    this.#stored = undefined;
  }

  read(sha: string) {
    if (!this.#loaded.has(sha)) this.#stored ??= this.#preload();
    if (!this.#loaded.has(sha) && this.#stored?.has(sha)) this.#load([sha]);
    return this.#loaded.get(sha);
  }

  type(sha: string) {
    return this.read(sha)?.type;
  }

  data(sha: string) {
    const object = this.read(sha);
    if (!object) throw new Error(`The remote has no object ${sha}. Was it pushed?`);
    return object.data;
  }

  commit(sha: string): Commit {
    let commit = this.#commits.get(sha);
    if (!commit) {
      const { values, message } = splitHeaders(this.data(sha));
      commit = {
        sha,
        tree: values('tree')[0],
        parents: values('parent'),
        author: parseSignature(values('author')[0]),
        committer: parseSignature(values('committer')[0]),
        message,
      };
      this.#commits.set(sha, commit);
    }
    return commit;
  }

  tag(sha: string) {
    const { values, message } = splitHeaders(this.data(sha));
    const tagger = values('tagger').map(parseSignature)[0] ?? null;
    return { target: values('object')[0], name: values('tag')[0], tagger, message: `${message}\n` };
  }

  /** Follows annotated tags to what they name. */
  peel(sha: string): string {
    return this.type(sha) === 'tag' ? this.peel(this.tag(sha).target) : sha;
  }

  write(type: string, data: Buffer) {
    const whole = Buffer.concat([Buffer.from(`${type} ${data.length}\0`), data]);
    const sha = createHash('sha1').update(whole).digest('hex');
    if (!this.#loaded.has(sha)) {
      const folder = join(this.dir, 'objects', sha.slice(0, 2));
      mkdirSync(folder, { recursive: true });
      try {
        writeFileSync(join(folder, sha.slice(2)), deflateSync(whole), { flag: 'wx' });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
      this.#loaded.set(sha, { type, data });
    }
    return sha;
  }

  writeCommit({ tree, parents, author, committer, message }: Omit<Commit, 'sha'>) {
    const sign = ({ name, email, date }: Signature) =>
      `${name} <${email}> ${Math.floor(Date.parse(date) / 1000)} +0000`;
    const headers = [
      `tree ${tree}`,
      ...parents.map((parent) => `parent ${parent}`),
      `author ${sign(author)}`,
      `committer ${sign(committer)}`,
    ];
    return this.write('commit', Buffer.from(`${headers.join('\n')}\n\n${message.trimEnd()}\n`));
  }

  #preload() {
    const listed = lines(runGit(this.dir, ['cat-file', '--batch-all-objects', '--batch-check', '--unordered']))
      .map((line) => line.split(' '))
      .filter(([sha]) => !this.#loaded.has(sha));
    const small = listed.reduce((total, [, , size]) => total + Number(size), 0) <= preloadLimit;
    this.#load(listed.filter(([, type]) => small || type === 'commit' || type === 'tag').map(([sha]) => sha));
    return new Set(listed.map(([sha]) => sha));
  }

  #load(shas: string[]) {
    if (shas.length === 0) return;
    const output = runGit(this.dir, ['cat-file', '--batch', '--buffer'], `${shas.join('\n')}\n`);
    for (let at = 0; at < output.length;) {
      const start = output.indexOf('\n', at) + 1;
      const [sha, type, size] = output.toString('latin1', at, start - 1).split(' ');
      this.#loaded.set(sha, { type, data: output.subarray(start, start + Number(size)) });
      at = start + Number(size) + 1;
    }
  }
}

function splitHeaders(data: Buffer) {
  const text = data.toString();
  const end = `${text}\n`.indexOf('\n\n');
  const headers = text.slice(0, end).split('\n');
  return {
    values: (name: string) =>
      headers.filter((header) => header.startsWith(`${name} `)).map((header) => header.slice(name.length + 1)),
    message: text.slice(end + 2).trimEnd(),
  };
}

function parseSignature(text: string): Signature {
  const [, name = '', email = '', seconds = '0'] = /^([^<]*)<([^>]*)> (\d+)/.exec(text) ?? [];
  return { name: name.trim(), email, date: timestamp(Number(seconds) * 1000) };
}
