import { maxBy, round, sum, uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { nameOf } from '../../sources/files/paths.js';
import type { Cache } from '../../state/cache.js';
import type { Category } from '../faults/categories.js';
import { diagnoseError, leastConfidence } from '../faults/diagnose.js';
import { readFailure, type FailureLog } from '../faults/read-failure.js';
import { readFixContents, type FixContents } from '../history/fix-contents.js';
import type { Memory } from '../memory.js';
import { errorShape, type PoolPattern } from '../pool/shapes.js';
import { addersOf, traceTests } from '../records/fix-tests.js';
import type { CaseName, Regression } from '../records/regression.js';
import { fileMatcher, tiesOf, tieWeights, type TestTie } from './failing-tests.js';
import { TextSearch, type SearchedText, type TextMatch } from './text-search.js';

export interface FailureQuery {
  /** An error, a test's title or a whole log. */
  text: string;
  /** Where it is known which case failed. */
  failedCase?: CaseName;
}

export interface RegressionMatch {
  regression: Regression;
  /** From 0 to 1: how much of the error was written about this regression. */
  similarity: number;
  /** A match needs `test` or `text`. The other two only order the matches. */
  basis: ('text' | 'category' | 'test' | 'file')[];
  /** The failing tests that lead to it, the closest tie first. */
  tests: Omit<TestTie, 'regression'>[];
}

export interface Lookup {
  category: Category;
  confidence: number;
  /** Closest first. */
  matches: RegressionMatch[];
  /** How often other projects have seen this shape of error, and this category. */
  pool: { sameShape: number; sameCategory: number } | undefined;
}

const longestMessage = 10_000;

/** One answer for each query. Regressions of any age are searched. */
export async function lookUp(cache: Cache, memory: Memory, queries: readonly FailureQuery[]): Promise<Lookup[]> {
  const failures = queries.map((query) => {
    const failure = failureOf(query);
    return { ...query, failure, isNamed: fileMatcher(failure) };
  });
  const contents = await readFixContents(cache, memory, memory.regressions);
  const tests = await traceTests(cache, memory, (path) => failures.some(({ isNamed }) => isNamed(path)));
  const adders = addersOf(contents);
  const search = new TextSearch(
    memory.regressions.flatMap((regression) => passagesOf(regression, contents.get(regression), memory)),
  );

  return failures.map(({ text, failure, isNamed }) => {
    const kind = kindOf(text, memory.pool);
    const own = tests.filter(({ path }) => isNamed(path));
    const ties = [...tiesOf(failure, own, adders), ...caughtBefore(memory.regressions, failure, isNamed)];
    const texts = failure.errors.flatMap((error) => search.search(error));
    return { ...kind, matches: rank(ties, texts, failure, kind) };
  });
}

function failureOf({ text, failedCase }: FailureQuery): FailureLog {
  const failure = readFailure(text);
  if (!failedCase) return failure;
  const places = [{ path: failedCase.test, line: undefined }, ...failure.places];
  return { ...failure, headings: [failedCase.name], places };
}

function passagesOf(
  owner: Regression,
  contents: FixContents | undefined,
  { timeline }: Memory,
): SearchedText<Regression>[] {
  const fix = timeline.find(owner.fixCommit ?? '');
  const landing = timeline.find(fix?.landedWith ?? '');
  // A merge repeats its pull request's title, which is taken to be about the branch's last commit.
  const isOwnMerge = landing && fix && landing.parents.slice(1).includes(fix.sha);
  const { titles = [], quotes = [] } = contents ?? {};
  const prose = [fix?.message ?? owner.title, isOwnMerge ? landing.message : '', ...owner.descriptions, ...titles];
  return [
    ...prose.map((text) => ({ owner, text: text.slice(0, longestMessage), isQuote: false })),
    ...[owner.error ?? '', ...quotes].map((text) => ({ owner, text, isQuote: true })),
  ];
}

function caughtBefore(
  regressions: readonly Regression[],
  { headings }: FailureLog,
  isNamed: (path: string) => boolean,
): TestTie[] {
  const tidy = (name: string): string => name.replace(/\s*(?:[>›]|::)\s*/g, ' ');
  const failing = headings.map((heading) => ` ${tidy(heading)}`);
  return regressions.flatMap((regression) =>
    regression.failedCases
      .filter(({ test, name }) => isNamed(test) && failing.some((heading) => heading.endsWith(` ${tidy(name)}`)))
      .map(({ test, name }): TestTie => ({ regression, path: test, name, relation: 'caught' })),
  );
}

/** A failing test outranks any text. */
function rank(
  ties: readonly TestTie[],
  texts: readonly TextMatch<Regression>[],
  { places }: FailureLog,
  { category, confidence }: Pick<Lookup, 'category' | 'confidence'>,
): RegressionMatch[] {
  const tiesByFix = groupBy(ties, ({ regression }) => regression);
  const textsByFix = groupBy(texts, ({ passage }) => passage.owner);
  const fileNames = new Set(places.map(({ path }) => nameOf(path)));
  const scored = uniq([...tiesByFix.keys(), ...textsByFix.keys()]).map((regression) => {
    const ownTies = uniqBy(
      (tiesByFix.get(regression) ?? []).toSorted((a, b) => tieWeights[b.relation] - tieWeights[a.relation]),
      ({ name }) => name,
    );
    const ownTexts = textsByFix.get(regression) ?? [];
    const isSameKind =
      regression.category === category && Math.min(confidence, regression.confidence) >= leastConfidence;
    const isSameFile = regression.files.some((path) => fileNames.has(nameOf(path)));
    const reasons = [
      ownTies.length > 0 && 'test',
      ownTexts.length > 0 && 'text',
      isSameKind && 'category',
      isSameFile && 'file',
    ] as const;
    const match: RegressionMatch = {
      regression,
      similarity: round(Math.max(0, ...ownTexts.map(({ similarity }) => similarity)), 2),
      basis: reasons.filter((reason) => reason !== false),
      tests: ownTies.map(({ path, name, relation }) => ({ path, name, relation })),
    };
    const byText = Math.max(0.01, ...ownTexts.map(({ score }) => score));
    return {
      match,
      byTests: sum(ownTies.map(({ relation }) => tieWeights[relation])),
      byText: byText * (1 + 0.2 * Number(isSameKind) + 0.3 * Number(isSameFile)),
    };
  });
  return scored
    .sort((a, b) => b.byTests - a.byTests || b.byText - a.byText || b.match.regression.time - a.match.regression.time)
    .map(({ match }) => match);
}

/** The pool gives the category where the text alone shows none. */
function kindOf(text: string, pool: readonly PoolPattern[]): Omit<Lookup, 'matches'> {
  const fault = diagnoseError(text);
  const shape = errorShape(fault.error ?? '');
  const countIn = ({ shapes }: PoolPattern): number => shapes.find((entry) => entry.shape === shape)?.count ?? 0;
  const pooled = maxBy(pool.filter(countIn), countIn);
  const { category, confidence } =
    pooled && fault.confidence < leastConfidence ? { category: pooled.category, confidence: leastConfidence } : fault;
  const sameCategory = pool.find((pattern) => pattern.category === category)?.occurrences ?? 0;
  return {
    category,
    confidence,
    pool: sameCategory > 0 ? { sameShape: sum(pool.map(countIn)), sameCategory } : undefined,
  };
}
