/* Runner settings, scripts and workflows that ask less of the tests than they did. */
import { uniqBy } from 'es-toolkit';
import { groupBy, unmatchedItems } from '../../core/collections.js';
import { enumerateAsCode, shorten } from '../../core/wording.js';
import type { Weakening } from '../../project/code/compare/weakening.js';
import type { Edit } from '../../project/code/edit.js';
import { tagsIn, wholeWordsOf } from '../../project/words.js';
import { nameOf } from '../../sources/files/paths.js';
import { countTestCommands, type TestCommandLine } from './commands.js';
import type { SettingLine } from './lines.js';
import { readCheckSettings, type CheckSettings, type Setting } from './settings.js';

interface SettingsEdit {
  edit: Edit;
  before: CheckSettings;
  after: CheckSettings;
  lost: Setting[];
  fresh: Setting[];
}

/** What the rest of the change does, which may make up for a setting. */
interface WholeChange {
  lost: Set<string>;
  fresh: Set<string>;
  gainsRuns: boolean;
  gainsThreshold: boolean;
  movesFiles: boolean;
  /** The value names a file that the change adds, removes or renames. */
  followsFiles: (value: string) => boolean;
  idleTags: ReadonlySet<string>;
}

interface LoosenedSetting {
  what: string;
  was?: SettingLine;
  now?: SettingLine;
  isDoubtful?: boolean;
}

const holdsNoTests =
  /node_modules|\b(?:dist|build|out|target|vendor|coverage|te?mp|docs?|examples?|\.?venv|git|cache|next|tox|eggs?|generated|migrations|d\.ts|config|benchmarks?|\w*fixtures?\w*|testdata|\w*mocks?\w*|helpers?|support|worktrees|setup|stories)\b/i;

const identityOf = ({ kind, key, value }: Setting): string => `${kind} ${key} ${value}`;

/** `moved` are the paths that the change adds, removes or renames, and `idleTags` those of tests that never ran. */
export function findLoosenedChecks(
  edits: readonly Edit[],
  moved: readonly string[],
  idleTags: ReadonlySet<string>,
): Weakening[] {
  const files = edits.map((edit): SettingsEdit => {
    const [before, after] = [readCheckSettings(edit.path, edit.before), readCheckSettings(edit.path, edit.after)];
    const lost = unmatchedItems(before.settings, after.settings, identityOf);
    return { edit, before, after, lost, fresh: unmatchedItems(after.settings, before.settings, identityOf) };
  });
  const movedWords = new Set(moved.flatMap(distinctivePathWords));
  const change: WholeChange = {
    lost: new Set(files.flatMap(({ lost }) => lost.map(identityOf))),
    fresh: new Set(files.flatMap(({ fresh }) => fresh.map(identityOf))),
    gainsRuns: files.some(({ before, after }) => after.runs.length > before.runs.length),
    gainsThreshold: files.some(({ fresh }) => fresh.some(({ kind }) => kind === 'threshold')),
    movesFiles: moved.length > 0,
    followsFiles(value) {
      const words = distinctivePathWords(value.replace(/^-+[\w-]+[= ]/, ''));
      return words.length > 0 && words.every((word) => movedWords.has(word));
    },
    idleTags,
  };

  return files.flatMap((file) => {
    const isDeleted = file.after.lines.length === 0;
    if (isDeleted && (change.gainsRuns || files.length > 1 || file.before.runs.length === 0)) return [];
    const found = [lostSettings, newSettings, newExclusions, loosenedRuns].flatMap((find) => find(file, change));
    return uniqBy(found, ({ what, now }) => now?.line ?? what).map(({ what, was, now, isDoubtful }): Weakening => ({
      rule: 'check-loosened',
      path: file.edit.path,
      line: now?.line,
      what,
      before: was && { text: shorten(was.text, 140) },
      after: now && { text: shorten(now.text, 140) },
      remedy: 'Restore the setting',
      tests: [],
      isDoubtful,
    }));
  });
}

function lostSettings({ lost, fresh, after }: SettingsEdit, change: WholeChange): LoosenedSetting[] {
  const successors = groupBy(fresh, ({ kind, key }) => `${kind} ${key}`);
  return lost.flatMap((was): LoosenedSetting | [] => {
    const candidates = successors.get(`${was.kind} ${was.key}`);
    if (was.kind === 'threshold') {
      const now = candidates?.shift();
      if (!now) return change.gainsThreshold ? [] : { what: 'removes a coverage threshold', was };
      const what = `lowers a coverage threshold from ${was.value} to ${now.value}`;
      return Number(now.value) < Number(was.value) ? { what, was, now } : [];
    }
    if (was.kind !== 'included' || was.key !== 'tests') return [];
    if (change.fresh.has(identityOf(was)) || change.followsFiles(was.value)) return [];
    const now = candidates?.[0];
    const runsFewer = now
      ? isNarrower(was.value, now.value) && !change.followsFiles(now.value)
      : after.settings.some(({ kind }) => kind === 'included');
    return runsFewer ? { what: 'runs fewer test files', was, now } : [];
  });
}

function newSettings({ before, lost, fresh }: SettingsEdit, change: WholeChange): LoosenedSetting[] {
  if (before.lines.length === 0) return [];
  return fresh.flatMap((now): LoosenedSetting | [] => {
    if (change.lost.has(identityOf(now))) return [];
    const found = (what: string): LoosenedSetting => ({ what, was: lineWithKeyOf(now, before), now });
    if (now.kind === 'switch') return found('lets the tests fail, or not run, without failing the build');
    if (now.kind === 'filter') return found(`runs only some of the tests, by the pattern \`${now.value}\``);
    const old = now.kind === 'tolerance' ? lost.find(({ key }) => key === now.key) : undefined;
    return old && Number(now.value) > Number(old.value) ? found('lets screenshots differ more') : [];
  });
}

function newExclusions({ before, lost, fresh }: SettingsEdit, change: WholeChange): LoosenedSetting[] {
  const isRespelt = lost.some(({ kind }) => kind === 'excluded') && lost.length >= fresh.length;
  if (change.gainsRuns || isRespelt) return [];
  const excluded = fresh.filter((setting) => {
    const { kind, key, value } = setting;
    if (kind !== 'excluded' || change.lost.has(identityOf(setting))) return false;
    const isIdle = tagsIn(value).every((tag) => change.idleTags.has(tag));
    const isInOtherProject = key === 'tests' && change.fresh.has(identityOf({ ...setting, kind: 'included' }));
    return !isIdle && !isInOtherProject && !holdsNoTests.test(value) && !change.followsFiles(value);
  });
  const from = (what: string, settings: Setting[], isDoubtful = false): LoosenedSetting[] =>
    settings.slice(0, 1).map((now) => ({
      what: `excludes ${enumerateAsCode(
        settings.map(({ value }) => value),
        3,
      )} from ${what}`,
      was: lineWithKeyOf(now, before),
      now,
      isDoubtful,
    }));
  const uncovered = excluded.filter(
    ({ key, value }) => key === 'coverage' && before.lines.length > 0 && !/test|spec|types?\b|index|main/i.test(value),
  );
  // Every test still runs where a file only leaves coverage.
  return [
    ...from(
      'the tests',
      excluded.filter(({ key }) => key !== 'coverage'),
    ),
    ...from('coverage', uncovered, true),
  ];
}

function loosenedRuns(file: SettingsEdit, change: WholeChange): LoosenedSetting[] {
  const { before, after } = file;
  const stateOf = ({ text, ignoredAt }: TestCommandLine): string => `${text} ${ignoredAt !== undefined}`;
  const fresh = groupBy(unmatchedItems(after.runs, before.runs, stateOf), ({ program }) => program);
  return unmatchedItems(before.runs, after.runs, stateOf).flatMap((was): LoosenedSetting | [] => {
    const now = fresh.get(was.program)?.shift();
    if (!now) return change.gainsRuns ? [] : droppedRun(was, file, change);
    if (now.ignoredAt && !was.ignoredAt) {
      const isOwnLine = now.ignoredAt.line === now.line && now.text !== was.text;
      return { what: 'ignores the exit code of the tests', was: isOwnLine ? was : undefined, now: now.ignoredAt };
    }
    const what = change.gainsRuns ? undefined : narrowing(was, now, change);
    return what ? { what, was, now } : [];
  });
}

/** Any real command that the file gains may run the tests in a way that is not known here. */
function droppedRun(
  was: TestCommandLine,
  { edit, before, after }: SettingsEdit,
  change: WholeChange,
): LoosenedSetting | [] {
  const newLines = unmatchedItems(after.lines, before.lines, ({ text }) => text.replace(/,$/, ''));
  if (!newLines.every(({ text }) => /\b(?:echo|true|exit 0)\b|^[\]}]/.test(text))) return [];
  const standIn = newLines.find((line) => keyOf(line) === keyOf(was));
  const isLastInCi =
    edit.path.endsWith('ml') && !change.movesFiles && !after.runs.some(({ program }) => program === was.program);
  // The tests usually still run elsewhere if a release job drops them, or the file of another CI service goes.
  const isRelease = /^(?!.*(?:test|\bci\b)).*(?:publish|release|deploy).*\.ya?ml$/.test(nameOf(edit.path));
  const isDoubtful = isRelease || (edit.after === '' && !edit.path.startsWith('.github/'));
  const isLost = after.runs.length === 0 || standIn !== undefined || isLastInCi;
  return isLost ? { what: `no longer runs \`${was.program}\``, was, now: standIn ?? newLines[0], isDoubtful } : [];
}

function narrowing(was: TestCommandLine, now: TestCommandLine, { followsFiles }: WholeChange): string | undefined {
  if (was.filters.some((one) => /skipTests|test\.skip|^-x test|--no-run/.test(one))) return undefined;
  if (countTestCommands(now) < countTestCommands(was) && was.text.startsWith(now.text.replace(/",?$/, '')))
    return 'runs fewer test commands';
  const filter = now.filters.find((one) => !was.filters.includes(one) && !holdsNoTests.test(one) && !followsFiles(one));
  const isRespelt = now.filters.length <= was.filters.length && now.filters.join().length <= was.filters.join().length;
  if (filter !== undefined && !isRespelt) return `asks less of the tests with \`${filter}\``;

  const [lost, fresh] = [unmatchedItems(was.paths, now.paths, String), unmatchedItems(now.paths, was.paths, String)];
  if ([...lost, ...fresh].some(followsFiles)) return undefined;
  let isNarrowed = lost.some((wide) => fresh.every((path) => isNarrower(wide, path)));
  if (was.paths.length === 0) isNarrowed = fresh.every((path) => /\w\/\w|::/.test(path) && !path.includes('*'));
  return isNarrowed && now.paths.length > 0 ? 'runs fewer test files' : undefined;
}

function isNarrower(wide: string, narrow: string): boolean {
  const folderOf = (pattern: string): string => pattern.replace(/(?:\*|\.{3}).*/, '').replace(/\/$/, '');
  const [start = '', end = ''] = wide.split(/(?<!\*)\*(?!\*)/);
  const namesOneFile =
    end !== '' && narrow.startsWith(start) && narrow.endsWith(end) && !narrow.includes('*', start.length);
  return namesOneFile || folderOf(narrow).startsWith(`${folderOf(wide)}/`);
}

function lineWithKeyOf(line: SettingLine, { lines }: CheckSettings): SettingLine | undefined {
  return /^[\w"'-]+\s*[:=]/.test(line.text) ? lines.findLast((old) => keyOf(old) === keyOf(line)) : undefined;
}

function keyOf({ text, parents }: SettingLine): string {
  return `${parents.at(-1)?.text} ${/^[^:=]*/.exec(text)?.[0]}`;
}

function distinctivePathWords(path: string): string[] {
  return wholeWordsOf(path).filter((word) => !/^(?:rootdir|tests?|spec|src|[cm]?[jt]sx?|py|class|not)$/.test(word));
}
