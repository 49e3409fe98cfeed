/* The table of what a change claims. */
import { posix } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { andMore, count, enumerate, enumerateAsCode, shorten } from '../core/wording.js';
import type { Place, RecordedResult } from './change-facts.js';
import {
  abridged,
  code,
  details,
  fileLink,
  joinPhrases,
  link,
  paragraph,
  status,
  strong,
  table,
  type Block,
  type Inline,
  type Phrase,
} from './document.js';

export type Proof = 'failing' | 'red-then-green' | 'mutants-killed' | 'passed' | 'likely-test' | 'none';

/** One of the JSON's `claims`. People script against these names. */
export interface Claim extends Place {
  kind: 'task' | 'criterion' | 'test';
  action: 'ticked' | 'named' | 'added' | 'edited';
  /** Its id, or its words where it has none. */
  task: string | null;
  criteria: string[];
  title: string;
  tests: string[];
  proof: Proof;
  /** Of its tests that the change adds or alters. */
  counts: { new: number; edited: number; redThenGreen: number };
  /** In the changed lines of the files that a task names. */
  mutants?: { killed: number; tried: number };
  /** The files that a task names, and whether the change touches each. */
  files?: { path: string; changed: boolean }[];
  /** The files that a ticked task promises, and that do not exist. */
  missing?: string[];
}

export interface ChangeClaims {
  claims: Claim[];
  /** The new tests in files that no task or criterion leads to. */
  otherTests: Claim[];
  /** Of the whole change. */
  mutants: Claim['mutants'];
}

const rowsInView = 15;
const otherFilesInView = 3;
const testsInCell = 2;
const longestTitle = 70;

type Group = [Claim, ...Claim[]];

export function claimBlocks({ claims, otherTests, mutants }: ChangeClaims): Block[] {
  if (claims.length === 0) return [];
  const sorted = claims.toSorted((a, b) => Number(isDoubtful(b)) - Number(isDoubtful(a)));
  const hasProof = [...claims, ...otherTests].some((claim) => claim.proof !== 'none' || claim.mutants);
  const columns: [title: string, isShown: boolean, cellOf: (group: Group) => Phrase][] = [
    ['Claim', true, labelOf],
    ['Its files', claims.some(({ files, missing }) => missing ?? files?.some(({ changed }) => !changed)), filesOf],
    ['Tests', true, testsOf],
    ['Proof', hasProof, proofOf],
  ];
  const shown = columns.filter(([, isShown]) => isShown);
  const tableOf = (groups: readonly Group[]): Block =>
    table(
      shown.map(([title]) => title),
      groups.map((group) => shown.map(([, , cellOf]) => cellOf(group))),
    );

  const isUnproved = !hasProof && claims.some(({ tests }) => tests.length > 0);
  const advice = isUnproved
    ? ' This report has no test results: to prove new tests, give the TDD gate a `test-command`.'
    : '';
  const killed = mutants && !claims.some((claim) => claim.mutants) ? `, with ${describeMutants(mutants)}` : '';
  const lead = paragraph([strong('Claims.'), ` The change ${describeActions(claims)}${killed}.${advice}`]);
  const rest = inGroups(otherTests).slice(0, otherFilesInView);
  const whole = tableOf([...sorted.map((claim): Group => [claim]), ...inGroups(otherTests)]);
  const rows = claims.length <= rowsInView ? sorted.map((claim): Group => [claim]) : inGroups(sorted);
  const first = tableOf([...rows.slice(0, rowsInView), ...rest]);
  if (claims.length <= rowsInView && rest.flat().length === otherTests.length) return [lead, first];
  return [lead, abridged([first, details('Every claim', [whole])], [whole])];
}

function isDoubtful({ proof, missing }: Claim): boolean {
  return proof === 'failing' || missing !== undefined;
}

/** A new spec or test file brings dozens of claims. Those of one file with no evidence of their own share a row, at the end. */
function inGroups(claims: readonly Claim[]): Group[] {
  const groups = groupBy(claims, (claim) => {
    const isPlain = claim.kind === 'test' || (claim.tests.length === 0 && !claim.mutants);
    return isPlain && !isDoubtful(claim) ? [claim.kind, claim.path, claim.proof].join('\n') : claim;
  });
  return ([...groups.values()] as Group[]).sort((a, b) => Number(a.length > 1) - Number(b.length > 1));
}

const nouns = {
  task: ['task', 'tasks'],
  criterion: ['criterion', 'criteria'],
  test: ['new test', 'new tests'],
} as const;
const verbs = { ticked: 'ticks', named: 'names', added: 'adds', edited: 'edits' };

function describeActions(claims: readonly Claim[]): string {
  const groups = [...groupBy(claims, ({ action, kind }) => `${action} ${kind}`).values()] as Group[];
  const owners = groups.map(ownerOf);
  const ownerAt = (index: number): string => (owners[index] === owners[index + 1] ? '' : (owners[index] ?? ''));
  const verbOf = ([{ kind, action }]: Group): string => (kind === 'test' ? 'has' : verbs[action]);
  return enumerate(groups.map((own, index) => `${verbOf(own)} ${amountOf(own)}${ownerAt(index)}`));
}

function amountOf(claims: Group): string {
  const [singular, plural] = nouns[claims[0].kind];
  return count(claims.length, singular, plural);
}

/** The plans or specs that hold them. A file of the usual name goes by its folder. */
function ownerOf(claims: Group): string {
  if (claims[0].kind === 'test') return '';
  const names = claims.map(({ path }) => posix.basename(path.replace(/\/(?:tasks|spec|requirements)\.md$/i, '')));
  return ` of ${enumerateAsCode(uniq(names), 2)}`;
}

/** Empty where its title is all that it has. */
function idOf({ kind, task, criteria: [criterion = ''], title }: Claim): string {
  const id = kind === 'task' ? (task ?? '') : criterion;
  return id === title ? '' : id;
}

function labelOf(group: Group): Phrase {
  const [claim] = group;
  const { kind, path, line, criteria } = claim;
  const target = { kind: 'file', path, line } as const;
  if (group.length > 1) {
    const ids = group.map(idOf).filter((id) => id !== '' && !id.includes(' '));
    return [link(target, amountOf(group)), ownerOf(group), ids.length > 0 ? `: ${enumerate(ids, 4)}` : ''];
  }
  if (kind === 'test') return ['New test: ', link(target, inFewWords(shortTitle(claim)))];
  const id = idOf(claim);
  const isWorded = id === '' || id.includes(' ');
  const words = inFewWords((isWorded && id) || shortTitle(claim));
  const unseen = kind === 'task' ? criteria.filter((one) => !words.split(/[^\w.-]|\.(?!\w)/).includes(one)) : [];
  const cited = unseen.length > 0 ? ` (${enumerate(unseen, 3)})` : '';
  return isWorded ? [link(target, words), cited] : [link(target, code(id)), ` ${words}`, cited];
}

/** A title that is too long ends at a whole word, if it has one near the end. */
function inFewWords(title: string): string {
  return title.length <= longestTitle ? title : shorten(title, longestTitle).replace(/[,;:]? \S{0,20}…$/, '…');
}

/** Without a test's outer suites, or a task's tags and the paths that it ends with. */
function shortTitle({ kind, title }: Claim): string {
  const text = shorten(title, 10 * longestTitle).replaceAll('`', "'");
  if (kind === 'test') return text.split(' › ').slice(-2).join(' › ');
  return text
    .replace(/^(?:\[\w{1,5}\] *)+/, '')
    .replace(/(?<=\S+ \S+),? (?:in|to|at) \S+\/\S+\.\w+(?:(?:,| and) .*)?$/, '');
}

function filesOf(group: Group): Phrase {
  const [{ missing }] = group;
  const nameOf = (path: string): Inline => code(posix.basename(path));
  if (missing) return [status('caution', 'missing'), ' ', ...joinPhrases(missing.slice(0, 3).map(nameOf))];
  const files = uniqBy(
    group.flatMap((claim) => claim.files ?? []),
    ({ path }) => path,
  );
  const changed = files.filter((file) => file.changed).length;
  return files.length === 0 ? '' : `${changed} of ${files.length} changed`;
}

function testsOf([{ tests, counts, kind }]: Group): Phrase {
  if (tests.length === 0) return 'none linked';
  const names = tests.slice(0, testsInCell).map((path) => link({ kind: 'file', path }, code(posix.basename(path))));
  const changes = (['new', 'edited'] as const).flatMap((what) => (counts[what] > 0 ? `${counts[what]} ${what}` : []));
  return [
    ...joinPhrases(names),
    andMore(tests.length - testsInCell),
    kind !== 'test' && changes.length > 0 ? ` (${changes.join(', ')})` : '',
  ];
}

function describeMutants({ killed, tried }: NonNullable<Claim['mutants']>): string {
  return `${killed} of ${count(tried, 'mutant')} killed`;
}

function proofOf([{ proof, tests, counts, mutants }]: Group): Phrase {
  const share = counts.redThenGreen < counts.new ? ` (${counts.redThenGreen} of ${counts.new})` : '';
  const killed = mutants ? describeMutants(mutants) : '';
  const proofs: Record<Proof, Inline> = {
    failing: status('bad', 'failing'),
    'red-then-green': status('good', `red, then green${share}`),
    'mutants-killed': status('good', killed),
    passed: status('good', 'passed'),
    'likely-test': status('muted', 'likely test, not linked'),
    none: status('muted', tests.length > 0 ? 'no result here' : 'none'),
  };
  return [proofs[proof], killed && proof !== 'mutants-killed' ? `; ${killed}` : ''];
}

/** One line on the test runs that were stored for the change's head. */
export function recordedBlocks(results: readonly RecordedResult[]): Block[] {
  if (results.length === 0) return [];
  const failed = results
    .filter(({ hasFailed, isQuarantined }) => hasFailed && !isQuarantined)
    .map(({ path }) => fileLink(path));
  const excused = results.filter(({ isQuarantined }) => isQuarantined).map(({ path }) => fileLink(path));
  const flaky = results.flatMap(({ path, flaky: names }) =>
    names.map((name) => link({ kind: 'file', path }, code(name))),
  );
  const some = (all: Inline[]): Inline[] => [...joinPhrases(all.slice(0, 3)), andMore(all.length - 3), '.'];
  return [
    paragraph([
      strong('Tests.'),
      ` ${results.length - failed.length - excused.length} of ${count(results.length, 'file')} passed on this commit.`,
      ...(failed.length > 0 ? [' ', status('bad', 'Failed'), ': ', ...some(failed)] : []),
      ...(excused.length > 0 ? [' ', status('muted', 'Failed in quarantine'), ': ', ...some(excused)] : []),
      ...(flaky.length > 0 ? [' ', status('caution', 'Passed only on a retry'), ': ', ...some(flaky)] : []),
    ]),
  ];
}
