import { getOrAdd } from '../../core/collections.js';
import type { Hunk } from '../../core/line-diff.js';
import { isCodeOrSettings, isDependencyFile } from '../../project/roles.js';
import type { FileChange } from '../../sources/history/history.js';

/** How a file differs from its version in one parent. */
export interface ParentDiff {
  /** All zeros where that parent has no such file. */
  blob: string;
  hunks: Hunk[];
}

export interface FilePatch extends Pick<FileChange, 'path' | 'previousPath' | 'status'> {
  blob: string;
  /** One for each parent. */
  sides: ParentDiff[];
}

export function hunksOf(patch: FilePatch): Hunk[] {
  return patch.sides[0]?.hunks ?? [];
}

const statuses: Record<string, FileChange['status']> = { A: 'added', D: 'removed', R: 'renamed' };
const submoduleMode = '160000';
const escapes: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The options that make a diff print what {@link PatchParser} reads. */
export const patchOptions = ['--raw', '--no-abbrev', '--patch', '--full-index', '--no-ext-diff', '--no-textconv'];

/** Reads one commit's raw listing and patch, plain or combined, a line at a time. */
export class PatchParser {
  readonly files: FilePatch[] = [];
  /** A patch is matched to its files by the blobs that it names, which spares parsing the paths in its header. */
  readonly #byBlobs = new Map<string, ParentDiff[]>();
  #cursors: SideCursor[] = [];
  #inHunk = false;
  #newLine = 0;
  readonly #withText = new Set<ParentDiff[]>();
  #keepsText = true;

  /** In a plain diff with no context, a hunk that only adds or only removes has blank lines unless its file `needsText`. */
  constructor(private readonly needsText: (file: FilePatch) => boolean = () => true) {}

  /** Whether the lines of the current hunk would be passed over. */
  get skipsContent(): boolean {
    return !this.#inHunk;
  }

  read(line: string): void {
    const first = line.charAt(0);
    if (first === '+' || first === '-' || first === ' ') {
      if (this.#inHunk) this.#readContent(line);
    } else if (first === '@') this.#startHunk(line);
    else if (first === ':') this.#listFile(line);
    else if (line.startsWith('index ')) this.#startFile(line.split(' ', 2)[1] ?? '');
    else if (line.startsWith('diff ')) this.#startFile('');
  }

  #listFile(line: string): void {
    const [summary = '', ...names] = line.split('\t');
    const parents = summary.lastIndexOf(':') + 1;
    const fields = summary.slice(parents).split(' ');
    if (fields.includes(submoduleMode)) return;
    const oldBlobs = fields.slice(parents + 1, 2 * parents + 1);
    const [blob = '', letters = ''] = fields.slice(2 * parents + 1);
    const paths = names.map(unquote);
    const key = `${oldBlobs.join(',')}..${blob}`;
    const sides = getOrAdd(this.#byBlobs, key, () => oldBlobs.map((oldBlob) => ({ blob: oldBlob, hunks: [] })));
    const file: FilePatch = {
      path: paths.at(-1) ?? '',
      previousPath: paths.length > 1 ? paths[0] : undefined,
      status: statuses[letters.charAt(0)] ?? 'modified',
      blob,
      sides,
    };
    this.files.push(file);
    if (parents > 1 || this.needsText(file)) this.#withText.add(sides);
  }

  #startFile(blobs: string): void {
    this.#inHunk = false;
    const sides = this.#byBlobs.get(blobs) ?? [];
    this.#cursors = sides.map(({ hunks }) => ({ hunks, growth: 0 }));
    this.#keepsText = this.#withText.has(sides);
    this.#byBlobs.delete(blobs);
  }

  #startHunk(header: string): void {
    const [, oldLength = '1', start, length = '1'] = /(?:,(\d+))? \+(\d+)(?:,(\d+))? @/.exec(header) ?? [];
    this.#newLine = Number(start) + (length === '0' ? 1 : 0);
    this.#inHunk = this.#cursors.length > 0;
    for (const cursor of this.#cursors) cursor.open = undefined;

    const [cursor] = this.#cursors;
    if (this.#keepsText || !cursor || (oldLength !== '0' && length !== '0')) return;
    const [removed, added] = [blankLines(Number(oldLength)), blankLines(Number(length))];
    cursor.hunks.push({ oldStart: this.#newLine - cursor.growth, newStart: this.#newLine, removed, added });
    cursor.growth += added.length - removed.length;
    this.#inHunk = false;
  }

  #readContent(line: string): void {
    const columns = this.#cursors.length;
    const text = line.slice(columns);
    const isGone = columns === 1 ? line.startsWith('-') : line.lastIndexOf('-', columns - 1) !== -1;
    let column = 0;
    for (const cursor of this.#cursors) {
      const mark = line.charAt(column++);
      if (mark === ' ') {
        if (!isGone) cursor.open = undefined;
        continue;
      }
      if (!cursor.open) {
        cursor.open = { oldStart: this.#newLine - cursor.growth, newStart: this.#newLine, removed: [], added: [] };
        cursor.hunks.push(cursor.open);
      }
      (isGone ? cursor.open.removed : cursor.open.added).push(text);
      cursor.growth += isGone ? -1 : 1;
    }
    if (!isGone) this.#newLine++;
  }
}

function blankLines(count: number): string[] {
  return new Array<string>(count).fill('');
}

interface SideCursor {
  hunks: Hunk[];
  open?: Hunk | undefined;
  /** How many lines longer the new file is, up to here. */
  growth: number;
}

/** Git quotes a path that holds a control character, a quote or a backslash. */
function unquote(name: string): string {
  const path = name.startsWith('"')
    ? name
        .slice(1, -1)
        .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
          code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (escapes[code] ?? code),
        )
    : name;
  // A slice would keep the whole chunk of git's output alive.
  return Buffer.from(path).toString();
}

/** Code, settings and dependencies: the files in which a fault of the product can lie. */
export function canRegress(path: string): boolean {
  return isCodeOrSettings(path) || isDependencyFile(path);
}
