/* Compares the tests at the base and at the head of a change. Only changed files are parsed. */
import { compact, memoize } from 'es-toolkit';
import { readChecks } from '../../../project/code/checks/read-checks.js';
import { countInlineTests } from '../../../project/code/languages/rust.js';
import { belongsToTests, isProductCode, isSample, isSourceFile, isVendored } from '../../../project/roles.js';
import { tagsIn } from '../../../project/words.js';
import { setsUpChecks } from '../../../runners/check-settings/lines.js';
import { readCheckSettings } from '../../../runners/check-settings/settings.js';
import type { Edit } from '../../../project/code/edit.js';
import { compareTest } from '../../../project/code/compare/compare-test.js';
import { withDoubts } from '../../../project/code/compare/doubts.js';
import { findExcuses } from '../../../project/code/compare/excuses.js';
import { gainsOf } from '../../../project/code/compare/gains.js';
import { focused, isHiddenByName, uncollected } from '../../../project/code/compare/hidden-tests.js';
import { findLoosenedChecks } from '../../../runners/check-settings/loosened-checks.js';
import { newPlaceFinder } from './new-places.js';
import { pairTests, type Pairing } from '../../../project/code/compare/pair-tests.js';
import { findRemovedTests } from '../../../project/code/compare/removed-tests.js';
import { vacuousFinder } from '../../../project/code/compare/vacuous.js';
import {
  neverRuns,
  type TestFileEdit,
  type TestVersion,
  type Weakening,
} from '../../../project/code/compare/weakening.js';

export interface ChangeContext {
  /** Of the change's commits, and its title. */
  messages?: readonly string[];
  /** The runners' settings at the head, by path. They are read only if a test gets a new tag. */
  readSettings?: () => Promise<Map<string, string>>;
}

const isTestCode = (path: string): boolean =>
  belongsToTests(path) && isSourceFile(path) && !isVendored(path) && !isSample(path);
const hasInlineTests = ({ path, before, after }: Edit): boolean =>
  path.endsWith('.rs') && isProductCode(path) && [before, after].some((text) => countInlineTests(text) > 0);

export function mayWeakenTests(path: string): boolean {
  return isTestCode(path) || setsUpChecks(path) || isProductCode(path);
}

export async function findWeakenings(
  edits: readonly Edit[],
  { messages = [], readSettings }: ChangeContext = {},
): Promise<Weakening[]> {
  const files: TestFileEdit[] = [];
  for (const edit of edits) {
    const { path, previousPath = path } = edit;
    const isInline = hasInlineTests(edit);
    if (!isInline && !isTestCode(path) && !isTestCode(previousPath)) continue;
    files.push({
      edit,
      before: await readChecks(previousPath, edit.before, isInline),
      after: await readChecks(path, edit.after, isInline),
    });
  }
  const hidden = new Set(files.filter((file) => isHiddenByName(file, edits)));
  const comparable = files.filter((file) => !hidden.has(file) && isComparable(file));
  const versionsOf = (side: 'before' | 'after'): TestVersion[] =>
    comparable.flatMap((file) => file[side].bodies.map((body) => ({ ...body, file })));
  const [before, after] = [versionsOf('before'), versionsOf('after')];
  const pairing = pairTests(before, after);
  const { pairs, added } = pairing;
  const gains = gainsOf(pairing);

  const product = productOf(edits, files);
  const testEdits = files.map(({ edit }) => edit);
  const excuses = memoize(() => findExcuses(product, testEdits, messages));
  const helpers = assertingHelpers(after);
  const excludedTags = memoize(async () => excludedTagsIn((await readSettings?.()) ?? new Map()));
  const isExcludedTag = async (tag: string): Promise<boolean> => setAside.test(tag) || (await excludedTags()).has(tag);
  const settings = edits.filter(({ path }) => setsUpChecks(path));
  const isNewPlace = newPlaceFinder(settings, product);
  const called = new Set(after.flatMap(({ calls, tokens }) => [...calls, ...tokens]));

  const found: (Weakening | undefined)[] = [];
  for (const { was, now, isSure } of pairs) {
    if (was.kind === 'test' && now.kind === 'helper') {
      if (!called.has(now.name) && !neverRuns(was)) found.push(uncollected(now.file, [{ was, now }]));
      continue;
    }
    const weakening = await compareTest({ was, now, excuses, gains, helpers, isExcludedTag, isNewPlace });
    if (isSure || weakening?.rule !== 'assertion-removed') found.push(weakening);
  }
  found.push(...(await findRemovedTests(pairing, gains, excuses)));
  const moved = edits.flatMap(({ path, previousPath, before, after }) =>
    previousPath ? [path, previousPath] : before && after ? [] : path,
  );
  return [
    ...[...hidden].map((file) =>
      uncollected(
        file,
        file.before.bodies.filter(({ kind }) => kind === 'test').map((body) => ({ was: { ...body, file } })),
      ),
    ),
    ...files.flatMap(focused),
    ...(await withDoubts(compact(found), pairing, gains, excuses)),
    ...compact(added.map(vacuousFinder(helpers, product.length > 0 ? messages : []))),
    ...findLoosenedChecks(settings, moved, idleTags(pairing)),
  ];
}

/** The tags that the change gives only to tests that were skipped. To exclude one takes nothing away. */
function idleTags({ pairs }: Pairing): Set<string> {
  const tagsOf = ({ obstacles }: TestVersion): string[] => obstacles.flatMap(({ tags = [] }) => tags);
  const inUse = new Set(pairs.flatMap(({ was, now }) => [...tagsOf(was), ...(neverRuns(was) ? [] : tagsOf(now))]));
  return new Set(pairs.flatMap(({ now }) => tagsOf(now)).filter((tag) => !inUse.has(tag)));
}

/** A test that is missing from a file which could not be read whole may still be there. */
function isComparable({ before, after }: TestFileEdit): boolean {
  return (
    after.language !== undefined &&
    (!after.hasErrors || before.hasErrors || after.bodies.length >= before.bodies.length)
  );
}

/** Without the tests that a source file holds. */
function productOf(edits: readonly Edit[], files: readonly TestFileEdit[]): Edit[] {
  const inline = new Map(files.map((file) => [file.edit, file]));
  return edits
    .filter(({ path }) => !belongsToTests(path) && isSourceFile(path) && !setsUpChecks(path))
    .map((edit) => ({
      path: edit.path,
      before: edit.before.slice(0, inline.get(edit)?.before.testsStart),
      after: edit.after.slice(0, inline.get(edit)?.after.testsStart),
    }));
}

function assertingHelpers(bodies: readonly TestVersion[]): Set<string> {
  return new Set(bodies.filter(({ kind, checks }) => kind === 'helper' && checks.length > 0).map(({ name }) => name));
}

/** Tags that say by themselves that a test is set aside. */
const setAside =
  /^(?:flaky|quarantined?|broken|disabled|ignored?|wip|manual|skip(?:ped)?|known_?(?:failure|issue|bug))$/;

function excludedTagsIn(texts: ReadonlyMap<string, string>): Set<string> {
  const values = [...texts].flatMap(([path, text]) => {
    const { settings, runs } = readCheckSettings(path, text);
    const filters = runs.flatMap((run) => run.filters).filter((one) => /\bnot\b|[!~]|exclude|invert/i.test(one));
    return [
      ...settings.filter(({ kind, value }) => kind === 'excluded' && !value.includes('/')).map(({ value }) => value),
      ...filters,
    ];
  });
  return new Set(values.flatMap(tagsIn));
}
