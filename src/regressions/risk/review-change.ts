/* Rates a change, and looks at its lines for something to do about it. */
import { range, uniq } from 'es-toolkit';
import { compareText, groupBy } from '../../core/collections.js';
import { countInlineTests } from '../../project/code/languages/rust.js';
import type { Context } from '../../project/context.js';
import { isProductCode, isTestFile, roleOf } from '../../project/roles.js';
import { readMeasurements } from '../../reach/stored-reach.js';
import { openReach } from '../../reach/tests-reaching.js';
import { listPaths } from '../../sources/files/file-tree.js';
import { unpack } from '../../state/cache.js';
import type { Category } from '../faults/categories.js';
import { isCode, lineKey } from '../history/lines.js';
import type { Hotspot } from '../hotspots/score.js';
import type { Memory } from '../memory.js';
import { isRevert } from '../origin/declared.js';
import { templates } from '../patterns/templates.js';
import { traceTests } from '../records/fix-tests.js';
import type { Regression } from '../records/regression.js';
import type { MemorySettings } from '../settings.js';
import { assess, type RiskAssessment } from './assess.js';
import { readCodeEdits, type CodeEdit } from './code-edits.js';
import { findFixesNear, findTouchedFixes, type TouchedFix } from './earlier-fixes.js';
import { isAlarm } from './levels.js';
import type { RatedChange } from './rated-change.js';

interface FailurePoint {
  path: string;
  category: Category;
  regressions: string[];
  check: string;
}

export interface EarlierFix extends TouchedFix {
  /** The tests that the fix added or changed, as they are at the base. */
  tests: { path: string; name: string | undefined }[];
  /** A commit of the change names the fix, so its author knows. */
  isDeliberate: boolean;
}

/** New code in a file that keeps needing fixes, with no test to check it. */
interface UntestedHotspot {
  path: string;
  line: number;
  lines: number;
  regressions: number;
  reason: 'no-test-changed' | 'no-test-reaches';
}

export interface RiskReview extends RiskAssessment {
  failurePoints: FailurePoint[];
  earlierFixes: EarlierFix[];
  /** Looked for only where the risk is high. */
  untested: UntestedHotspot[];
  /** The start of the longest hunk in the riskiest file. */
  place: { path: string; line: number } | undefined;
  /** It changes no code or settings, so no history was read. */
  isHarmless?: true;
}

const most = { failurePoints: 5, parsedFiles: 10, earlierFixes: 10 };
const leastForHotspot = { regressions: 2, lines: 10 };
const leastSign = 0.3;

/** For a change in which no file `canBeRisky`. */
export function reviewHarmlessChange(settings: MemorySettings, { files }: RatedChange): RiskReview {
  const assessment = assess({ settings, regressions: [], timeline: { commits: [], now: 0 } }, [], files, true);
  return { ...assessment, failurePoints: [], earlierFixes: [], untested: [], place: undefined, isHarmless: true };
}

export async function reviewRisk(
  context: Context,
  memory: Memory,
  hotspots: readonly Hotspot[],
  rated: RatedChange,
): Promise<RiskReview> {
  const { edits, generated } = await readCodeEdits(context, rated);
  const written = rated.files.filter(({ path }) => !generated.has(path));
  const hasTest =
    written.some(({ path, status }) => roleOf(path) === 'test' && status !== 'removed') ||
    edits.some(({ hunks }) => hunks.some(({ added }) => countInlineTests(added.filter(isCode).join('\n')) > 0));
  const assessment = assess(memory, hotspots, written, hasTest);
  const editsByPath = new Map(edits.map((edit) => [edit.path, edit]));
  const riskiestFirst = assessment.files
    .flatMap(({ path }) => editsByPath.get(path) ?? [])
    .filter(({ status, hunks }) => status !== 'removed' && hunks.length > 0);
  const [riskiest] = riskiestFirst;
  const earlierFixes = await withTests(
    context,
    memory,
    rated,
    (await findTouchedFixes(context.cache, memory, edits)).slice(0, most.earlierFixes),
  );
  return {
    ...assessment,
    provenTests: uniq([
      ...earlierFixes.flatMap(({ tests }) => tests.map(({ path }) => path)),
      ...assessment.provenTests,
    ]),
    failurePoints: await findFailurePoints(memory, riskiestFirst),
    earlierFixes,
    untested: isAlarm(assessment.level) ? await findUntested(context, hotspots, riskiestFirst, hasTest) : [],
    place: riskiest && { path: riskiest.path, line: newCodeLines(riskiest)[0] ?? 1 },
  };
}

/** Those of the longest hunk come first, since a file's first change is often an import. */
function newCodeLines({ hunks }: CodeEdit): number[] {
  return hunks
    .toSorted((a, b) => b.added.length - a.added.length)
    .flatMap(({ newStart, added }) =>
      range(added.length).flatMap((index) => (lineKey(added[index] ?? '') === undefined ? [] : newStart + index)),
    );
}

/** Advice comes only from a fix of the code that is being changed, and only where its diff bears out its category. */
async function findFailurePoints(memory: Memory, edits: readonly CodeEdit[]): Promise<FailurePoint[]> {
  const categorised = memory.kept.filter((regression) => hasCategoryInDiff(memory, regression));
  const paths = new Set(categorised.flatMap(({ files }) => files));
  const points: FailurePoint[] = [];
  for (const edit of edits.filter(({ previousPath }) => paths.has(previousPath)).slice(0, most.parsedFiles)) {
    const near = await findFixesNear(memory, edit);
    const own = categorised.filter((regression) => near.has(regression));
    for (const [category, alike] of groupBy(own, (regression) => regression.category)) {
      const regressions = alike.map(({ id }) => id);
      points.push({ path: edit.path, category, regressions, check: templates[category].check });
    }
  }
  return points.sort((a, b) => b.regressions.length - a.regressions.length).slice(0, most.failurePoints);
}

function hasCategoryInDiff({ timeline, rules }: Memory, regression: Regression): boolean {
  const { category, confidence, guessedCategory, fixCommit = '' } = regression;
  if (category === 'other' || confidence < rules.minConfidence) return false;
  if (guessedCategory !== undefined) return true;
  const signs = timeline.find(fixCommit)?.analysis?.signs;
  // Every diff of code has the sign of a logic error, and a long one shows most other signs weakly.
  return (
    category !== 'logic_error' &&
    signs !== undefined &&
    unpack(signs).some((sign) => sign.category === category && sign.strength >= leastSign)
  );
}

async function withTests(
  context: Context,
  memory: Memory,
  rated: RatedChange,
  fixes: readonly TouchedFix[],
): Promise<EarlierFix[]> {
  if (fixes.length === 0) return [];
  const filesOf = ({ testsChanged, caughtBy }: Regression): string[] => uniq([...caughtBy, ...testsChanged]);
  const wanted = new Set(fixes.flatMap(({ regression }) => filesOf(regression)).slice(0, most.parsedFiles));
  const tests = await traceTests(context.cache, memory, (path) => wanted.has(path));
  const present = new Set(await listPaths(rated.baseFiles));
  const messages = await rated.messages();
  return fixes.map((fix) => {
    const { regression } = fix;
    const added = tests.filter(({ addedBy }) => addedBy === regression);
    const changed = tests.filter(({ writtenBy }) => [...writtenBy.values()].includes(regression));
    const named = [
      ...uniq([...added, ...changed]).map(({ path, name }) => ({ path, name })),
      ...regression.failedCases.map(({ test, name }) => ({ path: test, name })),
    ];
    const files = filesOf(regression).filter((path) => present.has(path) && isTestFile(path));
    return {
      ...fix,
      tests: named.length > 0 ? named : files.sort(compareText).map((path) => ({ path, name: undefined })),
      isDeliberate: messages.some((message) => namesFix(message, regression)),
    };
  });
}

/** By its id, its commit or its pull request or, in a revert, by its title. */
function namesFix(message: string, { id, title, fixCommit = '', pullRequest }: Regression): boolean {
  const [, subject = title, number = pullRequest] = /^(.*) \(#(\d+)\)$/.exec(title) ?? [];
  const isItsName = (word: string): boolean =>
    word === id || (number !== undefined && word === `#${number}`) || (word.length >= 7 && fixCommit.startsWith(word));
  return (message.match(/#?[\w-]+/g) ?? []).some(isItsName) || (isRevert(message) && message.includes(subject));
}

async function findUntested(
  context: Context,
  hotspots: readonly Hotspot[],
  edits: readonly CodeEdit[],
  hasTest: boolean,
): Promise<UntestedHotspot[]> {
  const fixCounts = new Map(hotspots.map(({ path, regressions }) => [path, regressions.length]));
  const hot = edits
    .map((edit) => ({ path: edit.path, lines: newCodeLines(edit), regressions: fixCounts.get(edit.previousPath) ?? 0 }))
    .filter(({ path }) => isProductCode(path))
    .filter(
      ({ lines, regressions }) => regressions >= leastForHotspot.regressions && lines.length >= leastForHotspot.lines,
    );
  const untested = (reason: UntestedHotspot['reason'], files: typeof hot): UntestedHotspot[] =>
    files.map(({ path, lines, regressions }) => ({
      path,
      line: lines[0] ?? 1,
      lines: lines.length,
      regressions,
      reason,
    }));
  if (!hasTest) return untested('no-test-changed', hot);
  // Imports alone cannot show that no test reaches a line.
  if (hot.length === 0 || (await readMeasurements(context)).length === 0) return [];
  const reach = await openReach(context);
  const unreached: typeof hot = [];
  for (const file of hot.slice(0, most.parsedFiles)) {
    const { tests, measured } = await reach.testsReaching(file.path, file.lines);
    if (measured && tests.length === 0) unreached.push(file);
  }
  return untested('no-test-reaches', unreached);
}
