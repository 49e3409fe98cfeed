/* All that may keep a test from running or from counting. */
import { append, countWhile } from '../../../core/collections.js';
import { tagsIn } from '../../words.js';
import { matchesIn } from '../language.js';
import { callbackOf, type Call, type Definition, type Mark, type Range, type TestDeclaration } from '../model.js';
import { rangeOf, type SyntaxTree } from '../syntax-tree.js';
import { excerptOf, restOfLine, type Excerpt } from './excerpt.js';
import { finderOf, holdsAny, type Branch, type Exit } from './flow.js';

export interface Obstacle extends Excerpt {
  kind: Mark['kind'] | 'uncollected' | 'tag';
  /** How many alternatives its condition has. */
  weight: number;
  /** A tag's names. */
  tags?: string[];
}

export interface TestContext {
  tree: SyntaxTree;
  tests: TestDeclaration[];
  definitions: Definition[];
  calls: Call[];
  branchesAt: (offset: number, from?: number) => Branch[];
  exits: Exit[];
}

const setUp = /^(?:set_?up\w*|before\w*|Test(?:Main|Initialize)|OneTimeSetUp|init)$/i;
const mostObstacles = 30;

/** For each test or suite, its own obstacles and those that it inherits. */
export function findObstacles(context: TestContext): Obstacle[][] {
  const { tree, tests, branchesAt, exits } = context;
  const { source, language } = tree;
  const obstacle = (kind: Obstacle['kind'], range: Range, runsIf = false): Obstacle => {
    const code = source.text.slice(range.start, Math.min(range.end, range.start + 400));
    const alternatives = code.match(runsIf ? /&&/g : /\|\|| or (?![^"'\n]*["'][,)]*$)/gm)?.length ?? 0;
    return { kind, weight: 1 + alternatives, ...excerptOf(source, range) };
  };
  const skips = findSkips(context, obstacle);
  const ofFile = matchesIn(source.text, language.fileConditions)
    .filter(({ 0: found, index }) => found.startsWith('//') || source.code[index] === source.text[index])
    .map(({ 0: found, index }) => obstacle('conditional', { start: index, end: index + found.length }, true));
  const testStarts = tests.map(({ start }) => start);
  const testAt = finderOf(tests);
  const exitAt = finderOf(
    exits.filter((exit) => holdsAny(exit, testStarts) && testAt(exit.start - 1)?.kind !== 'test'),
  );
  const lastNamed = new Map(tests.map((test) => [`${test.parent} ${test.name}`, test]));

  const all: Obstacle[][] = [];
  for (const test of tests) {
    const parent = tests[test.parent ?? -1];
    // The mark of `it.skip('title', () => { … })` is the whole call, and its body says nothing of the mark.
    const body = callbackOf(test.call);
    const headEnd = body ? restOfLine(source, body.start).end : Infinity;
    const own = test.marks
      .filter((mark) => mark.start <= test.offset)
      .map(({ kind, start, end }) => obstacle(kind, { start, end: Math.min(end, headEnd) }));
    for (const { runs, negated, statement, condition, hasOtherArm } of branchesAt(test.start, parent?.start)) {
      const start = condition.start > test.start ? condition.start : statement.start;
      if (runs === false || (runs === undefined && !hasOtherArm))
        own.push(obstacle(runs === false ? 'skipped' : 'conditional', { start, end: condition.end }, !negated));
    }
    const comments = source.text.slice(test.commentsStart, test.start);
    for (const [text] of matchesIn(comments, language.conditionsInComments))
      own.push({ kind: 'conditional', weight: 1, line: test.firstLine, text });
    const exit = exitAt(test.start);
    if (exit && exit.start > (parent?.start ?? -1))
      own.push(obstacle(exit.guard ? 'conditional' : 'skipped', exit.statement));

    const header = restOfLine(source, test.offset);
    const shadow = language.redefinesTests && !test.isTitle ? lastNamed.get(`${test.parent} ${test.name}`) : test;
    const isShadowed = shadow !== test && branchesAt(test.start).length === 0;
    if (isShadowed) own.push(obstacle('uncollected', restOfLine(source, shadow?.offset ?? 0)));
    else if (!test.isTitle && language.isCollected?.(test, parent, source) === false)
      own.push(obstacle('uncollected', { start: source.lineStarts[test.line - 1] ?? 0, end: header.end }));
    own.push(...(skips.get(test) ?? []), ...tagsOf(tree, test));
    all.push(
      [...(all[test.parent ?? -1] ?? [...ofFile, ...(skips.get(undefined) ?? [])]), ...own].slice(0, mostObstacles),
    );
  }
  return all;
}

/** The calls that skip: in a test, in a helper that it calls, or in the set-up of its suite or file. */
function findSkips(
  { tree, tests, definitions, calls, branchesAt }: TestContext,
  obstacle: (kind: Obstacle['kind'], range: Range) => Obstacle,
): Map<TestDeclaration | undefined, Obstacle[]> {
  const { source, language } = tree;
  const [testAt, functionAt] = [finderOf(tests), finderOf(definitions.filter(({ kind }) => kind === 'function'))];
  const handlerAt = finderOf(tree.find('handlers').map(rangeOf));
  const byTest = new Map<TestDeclaration | undefined, Obstacle[]>();
  const byHelper = new Map<string, Obstacle[]>();
  const starts = tests.map(({ start }) => start);

  for (const { index, groups } of matchesIn(source.code, language.skips)) {
    const [test, holder] = [testAt(index), functionAt(index)];
    // `test.skip('title', …)` declares a test, and `def skip` a helper.
    if (starts[countWhile(starts, (start) => start < index)] === index || holder?.offset === index) continue;
    const [branch] = branchesAt(index, Math.max(test?.start ?? 0, holder?.start ?? 0)).filter(({ runs }) => !runs);
    const line = restOfLine(source, index);
    const isConditional = branch ?? groups?.assumes ?? handlerAt(index);
    const found = obstacle(isConditional ? 'conditional' : 'skipped', branch?.statement ?? line);
    const names = holder ? [holder.name, ...holder.annotations.map(({ callee }) => callee)] : [];
    const isAutomatic = holder && /autouse/.test(source.code.slice(holder.start, holder.offset));
    if (test?.kind === 'test' || !holder || isAutomatic || names.some((name) => setUp.test(name)))
      append(byTest, test, found);
    else append(byHelper, holder.name, found);
  }
  for (const call of byHelper.size > 0 ? calls : []) {
    const test = testAt(call.start);
    if (test && byHelper.has(call.callee.replace(/^\w+\./, ''))) append(byTest, test, obstacle('conditional', call));
  }
  return byTest;
}

function tagsOf(
  { source, language }: SyntaxTree,
  { commentsStart, offset, call, annotations }: TestDeclaration,
): Obstacle[] {
  const body = callbackOf(call);
  const end = body?.start ?? Math.max(offset, annotations.at(-1)?.end ?? 0);
  const head = source.text.slice(commentsStart, Math.min(end, commentsStart + 2000));
  return matchesIn(head, language.tags).map(({ 0: found, 1: names = '', index }) => ({
    kind: 'tag',
    weight: 0,
    tags: tagsIn(names),
    ...excerptOf(source, { start: commentsStart + index, end: commentsStart + index + found.length }),
  }));
}
