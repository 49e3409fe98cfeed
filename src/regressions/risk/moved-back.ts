/* Some fixes write no line: they move one, or indent it into another block. Only the order of lines shows them undone. */
import { intersection } from 'es-toolkit';
import { append } from '../../core/collections.js';
import { decodeText } from '../../sources/files/text.js';
import { readBlobs } from '../../sources/git/objects.js';
import type { Cache } from '../../state/cache.js';
import { readFixContents } from '../history/fix-contents.js';
import { isCode, isImport, lineKey, withoutSpaces } from '../history/lines.js';
import type { Memory } from '../memory.js';
import type { Regression } from '../records/regression.js';
import type { CodeEdit } from './code-edits.js';

export interface MovedBack {
  regression: Regression;
  path: string;
  line: number;
}

/** For each two lines that follow one another, where the second is. */
type Neighbours = Map<string, number[]>;

/** A change to the order of a file's lines. */
interface Reordering {
  parted: Neighbours;
  joined: Neighbours;
}

const most = { files: 10, fixesPerFile: 30, linesMoved: 60 };
const leastShareReversed = 0.5;
const indentationIsSyntax = /\.pyi?$/;
const bracket = /^\s*[{}][\s);,]*$/;

export async function findMovedBack(cache: Cache, memory: Memory, edits: readonly CodeEdit[]): Promise<MovedBack[]> {
  const candidates = edits
    .filter(movesLines)
    .slice(0, most.files)
    .flatMap((edit) => smallFixesOf(memory, edit).slice(-most.fixesPerFile));
  const contents = await readFixContents(
    cache,
    memory,
    candidates.map(({ regression }) => regression),
  );
  const moves = candidates.filter(({ regression }) => {
    const fix = contents.get(regression);
    return fix?.written === 0 && fix.dropped.length === 0;
  });
  const blobs = await readBlobs(
    memory.repository.git,
    moves.flatMap(({ versions }) => versions),
  );
  return moves.flatMap(({ regression, edit: { path, before, after }, versions }) => {
    const [faulty, fixed] = versions.map((name) => blobs.get(name));
    if (!faulty || !fixed) return [];
    const fix = reordering(path, decodeText(faulty), decodeText(fixed));
    const change = reordering(path, before, after);
    const isUndone = hasMostOf(change.parted, fix.joined) && hasMostOf(change.joined, fix.parted);
    const lines = [...fix.parted.keys()].flatMap((pair) => change.joined.get(pair) ?? []);
    return isUndone ? { regression, path, line: Math.min(...lines) } : [];
  });
}

function movesLines({ path, status, hunks, before, after }: CodeEdit): boolean {
  if (status === 'added' || status === 'removed') return false;
  const keysOf = (side: 'added' | 'removed'): string[] =>
    hunks.flatMap((hunk) => hunk[side].filter(isOrdered).map(withoutSpaces));
  if (intersection(keysOf('added'), keysOf('removed')).length > 0) return true;
  if (!indentationIsSyntax.test(path)) return false;
  const { parted, joined } = reordering(path, before, after);
  const withoutStep = (pairs: Neighbours): string[] => [...pairs.keys()].map((pair) => pair.replace(/\n.*\n/, '\n'));
  return intersection(withoutStep(parted), withoutStep(joined)).length > 0;
}

/** Oldest first, each with git's names for the file before and after it. */
function smallFixesOf(
  { regressions, timeline }: Memory,
  edit: CodeEdit,
): { regression: Regression; edit: CodeEdit; versions: string[] }[] {
  return regressions.flatMap((regression) => {
    const commit = regression.files.includes(edit.previousPath) ? timeline.find(regression.fixCommit ?? '') : undefined;
    const file = commit?.files[commit.paths.indexOf(edit.previousPath)];
    if (!commit || file?.status !== 'modified' || file.deletions === 0 || file.deletions > most.linesMoved) return [];
    const path = `${commit.analysis?.prefix ?? ''}${file.path}`;
    return { regression, edit, versions: [`${commit.sha}^:${path}`, `${commit.sha}:${path}`] };
  });
}

function reordering(path: string, before: string, after: string): Reordering {
  const [old, now] = [neighboursIn(path, before), neighboursIn(path, after)];
  const moreIn = (some: Neighbours, others: Neighbours): Neighbours =>
    new Map([...some].filter(([pair, lines]) => lines.length > (others.get(pair)?.length ?? 0)));
  return { parted: moreIn(old, now), joined: moreIn(now, old) };
}

function neighboursIn(path: string, text: string): Neighbours {
  const neighbours: Neighbours = new Map();
  let previous = { key: '', indent: 0 };
  text.split('\n').forEach((line, index) => {
    if (!isOrdered(line)) return;
    const current = { key: lineKey(line) ?? withoutSpaces(line), indent: line.search(/\S/) };
    const step = indentationIsSyntax.test(path) ? current.indent - previous.indent : 0;
    append(neighbours, `${previous.key}\n${step}\n${current.key}`, index + 1);
    previous = current;
  });
  return neighbours;
}

/** Braces count, since a line may move past one into another block. Tools sort imports. */
function isOrdered(line: string): boolean {
  return isCode(line) ? !isImport(line) : bracket.test(line);
}

function hasMostOf(pairs: Neighbours, wanted: Neighbours): boolean {
  const found = [...wanted.keys()].filter((pair) => pairs.has(pair));
  return found.length > 0 && found.length >= leastShareReversed * wanted.size;
}
