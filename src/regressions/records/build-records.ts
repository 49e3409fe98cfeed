import { round, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { shorten } from '../../core/wording.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { Category } from '../faults/categories.js';
import { diagnoseFix, type Fault } from '../faults/diagnose.js';
import { isCodeOrSettings, isDependencyFile, roleOf } from '../../project/roles.js';
import { unpack } from '../history/packed.js';
import type { PastCommit, Timeline } from '../history/timeline.js';
import type { Blame } from '../origin/blame.js';
import { isRevert } from '../origin/declared.js';
import type { Account, Introduction, Regression, Source } from './regression.js';

export interface Evidence {
  timeline: Timeline;
  blame: Blame;
  accounts: readonly Account[];
  /** The first commit of the default branch whose test results were recorded. */
  recordedSince: PastCommit | undefined;
}

const longestTitle = 200;

/** One record for each fix, in the order in which they landed, and then those without one. An id may still be empty. */
export function buildRecords(evidence: Evidence): Regression[] {
  const { timeline, accounts } = evidence;
  const byFix = groupBy(accounts, ({ fixCommit }) => timeline.find(fixCommit ?? ''));
  const fixes = timeline.commits.filter((commit) => byFix.has(commit) || isRegressionFix(evidence, commit));
  const withoutFix = groupBy(byFix.get(undefined) ?? [], ({ key }) => key);
  return [
    ...fixes.map((fix) => recordOf(evidence, fix, byFix.get(fix) ?? [])),
    ...[...withoutFix.values()].map((own) => recordOf(evidence, undefined, own)),
  ];
}

/** Mending only prose, a test or one's own unmerged work is no regression, unless the message names the faulty commit. */
function isRegressionFix({ timeline, blame }: Evidence, fix: PastCommit): boolean {
  const { isCorrective, declared, files, reading, landedWith, author } = fix;
  if (!isCorrective || files.length === 0) return false;
  if (declared.length > 0) return true;
  if (reading?.isCosmetic === true || !files.some(({ path }) => canRegress(path))) return false;
  const suspect = timeline.find(blame.suspectOf(fix) ?? '');
  return suspect?.landedWith !== landedWith || suspect.author !== author;
}

function canRegress(path: string): boolean {
  return isCodeOrSettings(path) || isDependencyFile(path);
}

function recordOf(evidence: Evidence, fix: PastCommit | undefined, accounts: readonly Account[]): Regression {
  const { timeline, recordedSince } = evidence;
  const told = <Key extends keyof Account>(key: Key): Account[Key] | undefined =>
    accounts.find((account) => account[key] !== undefined)?.[key];

  const fault = faultOf(fix, accounts, told('error'));
  const givenCategory = told('category');
  const introducedBy = introductionOf(evidence, fix, accounts);
  const fixed = fix !== undefined || told('open') !== true;
  const fixedAt = fix?.time ?? told('fixedAt');
  const startedAt = timeline.find(introducedBy?.commit ?? '')?.time ?? told('introducedAt') ?? told('detectedAt');
  const time = fixedAt ?? told('detectedAt') ?? told('introducedAt') ?? timeline.now;
  const caughtBy = uniq(accounts.flatMap((account) => account.caughtBy ?? []));
  const wasWatched = recordedSince !== undefined && fix !== undefined && recordedSince.position < fix.position;
  const files = uniq([...(fix?.paths ?? []), ...accounts.flatMap((account) => account.files ?? [])]);
  return {
    id: told('id') ?? '',
    key: fix?.sha.slice(0, 16) ?? told('key') ?? '',
    sources: uniq([...(fix?.isCorrective ? [sourceOf(fix)] : []), ...accounts.map(({ source }) => source)]),
    title: shorten(
      titleOf(fix?.message ?? told('title') ?? told('description') ?? fault.error ?? 'No description'),
      longestTitle,
    ),
    ...fault,
    ...(givenCategory && { category: givenCategory, confidence: 1, evidence: ['its record says so'] }),
    guessedCategory: givenCategory && fault.category,
    files: faultyFiles(files, givenCategory ?? fault.category),
    time,
    fixed,
    fixCommit: fix?.sha ?? told('fixCommit'),
    recordedDiff: told('diff'),
    pullRequest: told('pullRequest'),
    introducedBy,
    hoursToFix:
      fixed && fixedAt !== undefined && startedAt !== undefined && startedAt <= fixedAt
        ? round((fixedAt - startedAt) / 3600, 1)
        : undefined,
    caughtBy,
    testsChanged: files.filter((path) => roleOf(path) === 'test'),
    escaped: caughtBy.length > 0 ? false : (told('escaped') ?? (wasWatched || undefined)),
    falseAlarm: accounts.some(({ falseAlarm }) => falseAlarm),
  };
}

/** A fix of the code may also raise the version or move the lockfile, and the fault was in neither. */
function faultyFiles(files: string[], category: Category): string[] {
  const suspects = files.filter(canRegress);
  const inManifest = category === 'dependency_issue' || category === 'configuration_error';
  const code = inManifest ? [] : suspects.filter((path) => !isDependencyFile(path));
  return [code, suspects].find(({ length }) => length > 0) ?? files;
}

/** A squashed pull request may keep the subject of a merge, and has its own below that. */
function titleOf(message: string): string {
  return subjectOf(message.replace(/^Merge pull request #\d+.*\n\s*(?:\* )?(?=\S)/, ''));
}

function sourceOf(fix: PastCommit): Source {
  if (isRevert(fix.message)) return 'revert';
  return fix.declared.length > 0 ? 'trailer' : 'fix-commit';
}

function faultOf(fix: PastCommit | undefined, accounts: readonly Account[], error: string | undefined): Fault {
  if (fix?.reading && accounts.length === 0) return fix.reading.fault;
  const summaries = accounts.flatMap(({ title, description }) => [title ?? '', description ?? '']);
  const message = `${summaries.join(' ').replace(/\s+/g, ' ')} ${fix?.message ?? ''}`;
  return diagnoseFix(message, fix?.reading ? unpack(fix.reading.signs) : [], error);
}

function introductionOf(
  { timeline, blame }: Evidence,
  fix: PastCommit | undefined,
  accounts: readonly Account[],
): Introduction | undefined {
  const [declared] = fix?.declared ?? [];
  if (declared !== undefined) return { commit: declared, basis: 'declared' };
  const told = accounts.flatMap(({ introducedBy }) => introducedBy ?? []);
  const best = told.find(({ basis }) => basis === 'declared') ?? told[0];
  if (best) return { ...best, commit: timeline.find(best.commit)?.sha ?? best.commit };
  const suspect = fix && blame.suspectOf(fix);
  return suspect === undefined ? undefined : { commit: suspect, basis: 'suspect' };
}
