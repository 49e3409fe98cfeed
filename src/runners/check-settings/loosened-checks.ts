/* Runner settings, scripts and workflows that ask less of the tests than they did. */
import { groupBy } from '../../core/collections.js';
import { shorten } from '../../core/wording.js';
import { wholeWordsOf } from '../../project/words.js';
import type { TestCommandLine } from './commands.js';
import type { SettingLine } from './lines.js';
import { readCheckSettings, type CheckSettings, type Setting } from './settings.js';
import type { Edit } from '../../project/code/edit.js';
import type { Weakening } from '../../project/code/compare/weakening.js';

interface SettingsEdit {
  before: CheckSettings;
  after: CheckSettings;
}
type LoosenedSetting = [what: string, before: SettingLine | undefined, after: SettingLine | undefined];

const holdsNoTests =
  /node_modules|\b(?:dist|build|out|target|vendor|coverage|te?mp|docs?|examples?|\.?venv|git|cache|next|tox|eggs?|generated|migrations|d\.ts|config|benchmarks?|\w*fixtures?\w*|testdata|\w*mocks?\w*|helpers?|support|worktrees|setup|stories)\b/i;

/** `moved` are the paths that the change adds, removes or renames. A setting that names one only follows it. */
export function findLoosenedChecks(
  edits: readonly Edit[],
  moved: readonly string[],
  idleTags: ReadonlySet<string>,
): Weakening[] {
  const files = edits.map(({ path, before, after }) => ({
    path,
    before: readCheckSettings(path, before),
    after: readCheckSettings(path, after),
  }));
  const identityOf = ({ kind, key, value }: Setting): string =>
    kind === 'threshold' ? `${kind} ${value}` : `${kind} ${key} ${value}`;
  const movedWords = new Set(moved.flatMap(distinctivePathWords));
  const followsFiles = (value: string): boolean => {
    const words = distinctivePathWords(value.replace(/^-+[\w-]+[= ]/, ''));
    return words.length > 0 && words.every((word) => movedWords.has(word));
  };
  const changed = files.map((file) => ({
    ...file,
    lost: unmatchedItems(file.before.settings, file.after.settings, (one) => `${one.key} ${identityOf(one)}`),
    fresh: unmatchedItems(file.after.settings, file.before.settings, (one) => `${one.key} ${identityOf(one)}`),
  }));
  const [allLost, allFresh] = (['lost', 'fresh'] as const).map(
    (side) => new Set(changed.flatMap((file) => file[side].map(identityOf))),
  );
  const gainsRuns = files.some(({ before, after }) => after.runs.length > before.runs.length);

  return changed.flatMap((file) => {
    const { path, lost, fresh, before, after } = file;
    if (after.lines.length === 0 && (gainsRuns || files.length > 1 || before.runs.length === 0)) return [];
    const freshOf = groupBy(fresh, ({ kind, key }) => `${kind} ${key}`);
    const found: LoosenedSetting[] = [];
    for (const was of lost) {
      const now = freshOf.get(`${was.kind} ${was.key}`)?.[0];
      if (was.kind === 'threshold') {
        freshOf.get(`${was.kind} ${was.key}`)?.shift();
        if (now && Number(now.value) < Number(was.value))
          found.push([`lowers a coverage threshold from ${was.value} to ${now.value}`, was, now]);
        else if (!now && !changed.some(({ fresh }) => fresh.some(({ kind }) => kind === 'threshold')))
          found.push(['removes a coverage threshold', was, undefined]);
      } else if (
        was.kind === 'included' &&
        was.key === 'tests' &&
        !allFresh?.has(identityOf(was)) &&
        !followsFiles(was.value)
      ) {
        const keepsOthers = after.settings.some(({ kind }) => kind === 'included');
        if (now ? isNarrower(was.value, now.value) && !followsFiles(now.value) : keepsOthers)
          found.push(['runs fewer test files', was, now]);
      }
    }
    const old = new Map(before.lines.map((line) => [keyOf(line), line]));
    for (const now of fresh) {
      if (allLost?.has(identityOf(now))) continue;
      const was = /^[\w"'-]+\s*[:=]/.test(now.text) ? old.get(keyOf(now)) : undefined;
      const isNewFile = before.lines.length === 0;
      if (now.kind === 'switch' && !isNewFile)
        found.push(['lets the tests fail, or not run, without failing the build', was, now]);
      if (now.kind === 'filter' && !isNewFile)
        found.push([`runs only some of the tests, by the pattern \`${now.value}\``, was, now]);
      const isRespelt = lost.some(({ kind }) => kind === 'excluded') && lost.length >= fresh.length;
      if (now.kind !== 'excluded' || gainsRuns || isRespelt || holdsNoTests.test(now.value) || followsFiles(now.value))
        continue;
      if (
        now.value
          .toLowerCase()
          .match(/\w+/g)
          ?.every((word) => idleTags.has(word))
      )
        continue;
      // Another project of the runner takes the file over.
      if (now.key === 'tests' && allFresh?.has(identityOf({ ...now, kind: 'included' }))) continue;
      if (now.key !== 'coverage') found.push([`excludes \`${now.value}\` from the tests`, was, now]);
      else if (!isNewFile && !/test|spec|types?\b|index|main/i.test(now.value))
        found.push([`excludes \`${now.value}\` from coverage`, was, now]);
    }
    found.push(...loosenedRuns(file, gainsRuns, followsFiles));

    return [...groupBy(found, ([what, , now]) => now?.line ?? what).values()].flatMap(([first]): Weakening | [] => {
      if (!first) return [];
      const [what, was, now] = first;
      const [beforeText, afterText] = [was, now].map((line) => line && { text: shorten(line.text, 140) });
      return {
        rule: 'check-loosened',
        path,
        line: now?.line,
        what,
        before: beforeText,
        after: afterText,
        remedy: 'Restore the setting',
        tests: [],
      };
    });
  });
}

function loosenedRuns(
  { before, after }: SettingsEdit,
  gainsRuns: boolean,
  followsFiles: (value: string) => boolean,
): LoosenedSetting[] {
  const fresh = groupBy(
    unmatchedItems(after.runs, before.runs, ({ text }) => text).reverse(),
    ({ program }) => program,
  );
  const newLines = unmatchedItems(after.lines, before.lines, ({ text }) => text);
  const isOnlyCut = newLines.every(
    ({ text }) =>
      /\b(?:echo|true|exit 0)\b/.test(text) ||
      (/^[\]}]|^"[^"]*": ".*"$/.test(text) && before.lines.length === after.lines.length + 1),
  );
  return unmatchedItems(before.runs, after.runs, ({ text }) => text).flatMap((was): LoosenedSetting[] => {
    const now: TestCommandLine | undefined = fresh.get(was.program)?.pop();
    if (!now)
      return isOnlyCut && !gainsRuns && after.runs.length === 0 ? [['no longer runs the tests', was, newLines[0]]] : [];
    if (now.ignoresFailure && !was.ignoresFailure) return [['ignores the exit code of the tests', was, now]];
    if (gainsRuns || was.filters.some((one) => /skipTests|test\.skip|^-x test|--no-run/.test(one))) return [];
    const filters = now.filters.filter(
      (one) => !was.filters.includes(one) && !holdsNoTests.test(one) && !followsFiles(one),
    );
    const isRespelt =
      now.filters.length <= was.filters.length && now.filters.join().length <= was.filters.join().length;
    if (filters[0] !== undefined && !isRespelt) return [[`asks less of the tests with \`${filters[0]}\``, was, now]];
    const [lostPaths, newPaths] = [
      unmatchedItems(was.paths, now.paths, String),
      unmatchedItems(now.paths, was.paths, String),
    ];
    const isNarrowed =
      newPaths.length === 0
        ? lostPaths.length > 0 && now.paths.length > 0
        : was.paths.length === 0
          ? newPaths.every((path) => /\w\/\w|::/.test(path) && !path.includes('*'))
          : lostPaths.some((wide) => newPaths.every((path) => isNarrower(wide, path)));
    return isNarrowed && ![...lostPaths, ...newPaths].some(followsFiles) ? [['runs fewer test files', was, now]] : [];
  });
}

function isNarrower(wide: string, narrow: string): boolean {
  const folderOf = (pattern: string): string => pattern.replace(/(?:\*|\.{3}).*/, '').replace(/\/$/, '');
  return folderOf(narrow).startsWith(`${folderOf(wide)}/`);
}

/** The items that `others` lacks, or has fewer of. */
function unmatchedItems<Item>(
  items: readonly Item[],
  others: readonly Item[],
  identityOf: (item: Item) => string,
): Item[] {
  const unclaimed = groupBy(others, identityOf);
  return items.filter((item) => unclaimed.get(identityOf(item))?.pop() === undefined);
}

function keyOf({ text, parents }: SettingLine): string {
  return `${parents.at(-1)?.text} ${/^[^:=]*/.exec(text)?.[0]}`;
}

function distinctivePathWords(path: string): string[] {
  return wholeWordsOf(path).filter((word) => !/^(?:rootdir|tests?|spec|src|[cm]?[jt]sx?|py|not)$/.test(word));
}
