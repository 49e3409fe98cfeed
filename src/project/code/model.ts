/* What a source file holds, in any language. All of it is plain data, which outlives the tree and can be cached. */
import { countWhile } from '../../core/collections.js';

/** Offsets into the file's text. `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

export interface Argument extends Range {
  kind: 'string' | 'function' | 'other';
}

/** A chain of calls, an annotation or an assert statement. `expect(a).not.toBe(b)` has the steps `expect` and `not.toBe`. */
export interface Call extends Range {
  /** The steps' names joined by dots, whichever operator the language writes. */
  callee: string;
  /** A trailing block counts as an argument. */
  steps: { name: string; args: Argument[] }[];
}

/** Its range includes its annotations. */
interface Declaration extends Range {
  name: string;
  /** Where the name starts. */
  offset: number;
  line: number;
  lastLine: number;
  /** The index of the one around it, in the same list. */
  parent: number | undefined;
  annotations: Call[];
}

export interface Definition extends Declaration {
  /** A class is any named type or module. Variables are listed only at the top level. */
  kind: 'class' | 'function' | 'variable';
  /** Reached through an object or a class, so that its name alone may mean many things. */
  isMember: boolean;
}

export interface Mark extends Range {
  kind: 'skipped' | 'conditional' | 'focused' | 'expectedFailure';
}

export interface TestDeclaration extends Declaration {
  kind: 'test' | 'suite';
  /** The name is a title, and not that of a function or class. */
  isTitle: boolean;
  /** The names of the suites around it, outermost first, and then its own. */
  titles: string[];
  /** Where the comments directly above it start, or else where it does. */
  commentsStart: number;
  firstLine: number;
  /** The call that declares it, where one does. */
  call: Call | undefined;
  /** Its own, without those of the suites around it. */
  marks: Mark[];
  /** It, a suite around it or its file is switched off whatever the circumstances. */
  skipped: boolean;
}

/** What is known of a test or suite before it is placed among the others. */
export type FoundTest = Pick<
  TestDeclaration,
  'kind' | 'name' | 'isTitle' | 'offset' | 'start' | 'end' | 'line' | 'call' | 'annotations' | 'marks'
>;

/** The function or block that a call such as `it('title', () => { … })` is given. */
export function callbackOf(call: Call | undefined): Argument | undefined {
  return call?.steps.flatMap(({ args }) => args).find(({ kind }) => kind === 'function');
}

export function byPosition(a: Range, b: Range): number {
  return a.start - b.start || b.end - a.end;
}

/** For each of some nested ranges, in order, the index of the one around it. */
export function parentsOf(ranges: readonly Range[]): (number | undefined)[] {
  const open: number[] = [];
  return ranges.map(({ start }, index) => {
    while ((ranges[open.at(-1) ?? -1]?.end ?? Infinity) <= start) open.pop();
    return open[open.push(index) - 2];
  });
}

/** For each of some nested ranges, in order, the pieces of it that lie in none of the ranges inside it. */
export function ownPiecesOf(ranges: readonly Range[]): Range[][] {
  const parents = parentsOf(ranges);
  const pieces = ranges.map(({ start, end }) => [{ start, end }]);
  for (const [index, inner] of ranges.entries()) {
    const outer = pieces[parents[index] ?? -1];
    const last = outer?.pop();
    if (last) outer?.push({ start: last.start, end: inner.start }, { start: inner.end, end: last.end });
  }
  return pieces;
}

/** Gives the index of the innermost of some nested ranges, in order, that holds an offset. */
export function innermostOf(ranges: readonly Range[]): (offset: number) => number | undefined {
  const parents = parentsOf(ranges);
  return (offset) => {
    let index: number | undefined = countWhile(ranges, ({ start }) => start <= offset) - 1;
    while (index !== undefined && (ranges[index]?.end ?? 0) <= offset) index = parents[index];
    return index;
  };
}
