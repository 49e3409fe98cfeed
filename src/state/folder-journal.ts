import { randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { lookUpAll } from '../core/collections.js';
import { codeOf } from '../core/errors.js';

export interface Position {
  /** Undefined before the first write. */
  revision: number | undefined;
  /** Whether a change is committed but not yet wholly moved into place. */
  pending: boolean;
}

const abandonedAfterMs = 60 * 60 * 1000;

/**
 * Changes several plain files at once, with no lock that a killed process could leave behind.
 *
 *     data/                           the stored files
 *     journal/7/                      names the current revision; renamed to 8 when its change is in place
 *     journal/7/7/{write,remove}/     the change that follows revision 7
 *     drafts/                         changes being prepared
 *
 * A change is committed by renaming its draft to `journal/7/7`. That fails if another writer was first, or if the
 * revision has moved on. Every later step is a rename into or out of `journal/7`, so any process may finish the
 * change, and a slow one can do no harm once it is finished.
 */
export class FolderJournal {
  readonly data: string;
  readonly #journal: string;
  readonly #drafts: string;

  constructor(folder: string) {
    this.data = join(folder, 'data');
    this.#journal = join(folder, 'journal');
    this.#drafts = join(folder, 'drafts');
  }

  position(): Position {
    const revisions = (unlessGone(() => readdirSync(this.#journal)) ?? []).filter((name) => /^\d+$/.test(name));
    if (revisions.length === 0) return { revision: undefined, pending: false };
    const revision = Math.max(...revisions.map(Number));
    if (existsSync(this.#changeAfter(revision))) return { revision, pending: true };
    return existsSync(this.#folderOf(revision)) ? { revision, pending: false } : this.position();
  }

  isAt({ revision, pending }: Position): boolean {
    const now = this.position();
    return now.revision === revision && now.pending === pending;
  }

  /** Every file as of one moment. It writes nothing, so it works in a read-only folder. */
  read(): { position: Position; files: Map<string, Buffer> } {
    for (;;) {
      const position = this.position();
      const change = position.pending ? this.#changeAfter(position.revision ?? 0) : undefined;
      // The change is read first, because its files are on their way to data/.
      const written = change ? readFolder(join(change, 'write')) : [];
      const removed = change ? listFolder(join(change, 'remove')) : [];
      const files = new Map([...readFolder(this.data), ...written]);
      for (const path of removed) files.delete(path);
      if (this.isAt(position)) return { position, files };
    }
  }

  /** False if another writer was first. The change counts from here on, even if `finish` never runs. */
  commit(position: Position, write: ReadonlyMap<string, Buffer>, remove: readonly string[]): boolean {
    const draft = join(this.#drafts, randomUUID());
    const { revision } = position;
    // The first change brings the journal with it.
    const change = revision === undefined ? join(draft, '0', '0') : draft;
    try {
      mkdirSync(join(change, 'write'), { recursive: true });
      for (const [path, content] of write) writeDurably(join(change, 'write', path), content);
      for (const path of remove) writeDurably(join(change, 'remove', path), Buffer.alloc(0));
      if (revision === undefined) removeIfEmpty(this.#journal);
      renameSync(draft, revision === undefined ? this.#journal : this.#changeAfter(revision));
      return true;
    } catch (error) {
      if (this.isAt(position)) throw error;
      return false;
    } finally {
      if (existsSync(draft)) rmSync(draft, { recursive: true, force: true });
    }
  }

  /** Moves the pending change into place, whoever committed it. */
  finish(): void {
    const position = this.position();
    const { revision, pending } = position;
    if (revision === undefined || !pending) return;
    const change = this.#changeAfter(revision);
    try {
      for (const path of listFolder(join(change, 'remove'))) {
        unlessGone(() => {
          renameSync(join(this.data, path), join(change, 'remove', path));
        });
      }
      for (const path of listFolder(join(change, 'write'))) {
        mkdirSync(dirname(join(this.data, path)), { recursive: true });
        unlessGone(() => {
          renameSync(join(change, 'write', path), join(this.data, path));
        });
      }
      renameSync(this.#folderOf(revision), this.#folderOf(revision + 1));
    } catch (error) {
      if (this.isAt(position)) throw error;
      return;
    }
    this.#sweep(revision);
  }

  #sweep(finished: number): void {
    const folder = this.#folderOf(finished + 1);
    const olderThanAnHour = (path: string): boolean => Date.now() - statSync(path).mtimeMs > abandonedAfterMs;
    try {
      // A finished change's folder stays for an hour. A slow writer's rename to it must keep failing, or that writer
      // would commit to a revision that is already past.
      const leftovers = [
        join(folder, String(finished), 'remove'),
        ...readdirSync(folder)
          .flatMap((name) => (Number(name) < finished ? join(folder, name) : []))
          .filter(olderThanAnHour),
        ...readdirSync(this.#drafts)
          .filter((name) => /^[\da-f-]{36}$/.test(name))
          .map((name) => join(this.#drafts, name))
          .filter(olderThanAnHour),
      ];
      for (const path of leftovers) rmSync(path, { recursive: true, force: true });
    } catch {
      // Another writer has moved on, and sweeps in its turn.
    }
  }

  #folderOf(revision: number): string {
    return join(this.#journal, String(revision));
  }

  #changeAfter(revision: number): string {
    return join(this.#folderOf(revision), String(revision));
  }
}

function listFolder(root: string, folder = ''): string[] {
  return (unlessGone(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []).flatMap((entry) => {
    if (entry.isDirectory()) return listFolder(root, `${folder}${entry.name}/`);
    return entry.isFile() ? folder + entry.name : [];
  });
}

function readFolder(root: string): Map<string, Buffer> {
  return lookUpAll(listFolder(root), (path) => unlessGone(() => readFileSync(join(root, path))));
}

function writeDurably(path: string, content: Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { flush: true });
}

/** A copy of the folder may have lost the revision, and Windows renames nothing onto an empty folder. */
function removeIfEmpty(folder: string): void {
  unlessGone(() => {
    rmdirSync(folder);
  });
}

function unlessGone<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
