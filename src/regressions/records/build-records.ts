import { round, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { shorten } from '../../core/wording.js';
import { readMergeMessage } from '../../project/commits/merge-message.js';
import { isDependencyFile, roleOf } from '../../project/roles.js';
import { subjectOf } from '../../sources/history/commits.js';
import { unpack } from '../../state/cache.js';
import type { Category } from '../faults/categories.js';
import { diagnoseFix, type Fault } from '../faults/diagnose.js';
import { canRegress } from '../history/patch.js';
import type { PastCommit, Timeline } from '../history/timeline.js';
import type { Blame } from '../origin/blame.js';
import { isRevert } from '../origin/declared.js';
import type { MemorySettings } from '../settings.js';
import type { Regression, ExternalRecord, Introduction, RegressionSource } from './regression.js';

export interface RecordInputs {
  timeline: Timeline;
  blame: Blame;
  externals: readonly ExternalRecord[];
  isSquashedWork: (message: string) => boolean;
  /** The first commit of the default branch whose test results were recorded. */
  recordedSince: PastCommit | undefined;
}

const longestTitle = 200;

/** One record for each fix, in the order in which they landed, and then those without one. An id may still be empty. */
export function buildRecords(inputs: RecordInputs): Regression[] {
  const { timeline, externals } = inputs;
  const byFix = groupBy(externals, ({ fixCommit }) => timeline.find(fixCommit ?? ''));
  const fixes = timeline.commits.filter((commit) => byFix.has(commit) || isRegressionFix(inputs, commit));
  const withoutFix = groupBy(byFix.get(undefined) ?? [], ({ key }) => key);
  return [
    ...fixes.map((fix) => recordOf(inputs, fix, byFix.get(fix) ?? [])),
    ...[...withoutFix.values()].map((own) => recordOf(inputs, undefined, own)),
  ];
}

/**
 * Fixing only comments is no regression. Nor is fixing only documents, a test or one's own unmerged work, unless the
 * message names the faulty commit.
 */
function isRegressionFix({ timeline, blame, isSquashedWork }: RecordInputs, fix: PastCommit): boolean {
  const { isCorrective, declared, files, analysis, landedWith, author } = fix;
  if (!isCorrective || files.length === 0 || analysis?.changesOnlyComments === true) return false;
  if (declared.length > 0) return true;
  if (analysis?.isCosmetic === true || !files.some(({ path }) => canRegress(path))) return false;
  if (isSquashedWork(fix.message)) return false;
  const suspect = timeline.find(blame.suspectOf(fix) ?? '');
  return suspect?.landedWith !== landedWith || suspect.author !== author;
}

function recordOf(inputs: RecordInputs, fix: PastCommit | undefined, externals: readonly ExternalRecord[]): Regression {
  const { timeline, recordedSince } = inputs;
  const given = <Key extends keyof ExternalRecord>(key: Key): ExternalRecord[Key] | undefined =>
    externals.find((external) => external[key] !== undefined)?.[key];

  const fault = faultOf(fix, externals, given('error'));
  const givenCategory = given('category');
  const introducedBy = introductionOf(inputs, fix, externals);
  const fixed = fix !== undefined || given('open') !== true;
  const fixedAt = fix?.time ?? given('fixedAt');
  const startedAt = timeline.find(introducedBy?.commit ?? '')?.time ?? given('introducedAt') ?? given('detectedAt');
  const time = fixedAt ?? given('detectedAt') ?? given('introducedAt') ?? timeline.now;
  const caughtBy = uniq(externals.flatMap((external) => external.caughtBy ?? []));
  const wasRecorded = recordedSince !== undefined && fix !== undefined && recordedSince.position < fix.position;
  const files = uniq([...(fix?.paths ?? []), ...externals.flatMap((external) => external.files ?? [])]);
  return {
    id: given('id') ?? '',
    key: fix?.sha.slice(0, 16) ?? given('key') ?? '',
    sources: uniq([...(fix?.isCorrective ? [sourceOf(fix)] : []), ...externals.map(({ source }) => source)]),
    title: shorten(
      titleOf(fix?.message ?? given('title') ?? given('description') ?? fault.error ?? 'No description'),
      longestTitle,
    ),
    ...fault,
    ...(givenCategory && { category: givenCategory, confidence: 1, evidence: ['its record says so'] }),
    guessedCategory: givenCategory && fault.category,
    files: faultyFiles(files, givenCategory ?? fault.category),
    time,
    fixed,
    fixCommit: fix?.sha ?? given('fixCommit'),
    recordedDiff: given('diff'),
    pullRequest: given('pullRequest'),
    introducedBy,
    hoursToFix:
      fixed && fixedAt !== undefined && startedAt !== undefined && startedAt <= fixedAt
        ? round((fixedAt - startedAt) / 3600, 1)
        : undefined,
    caughtBy,
    failedCases: externals.flatMap(({ failedCase }) => failedCase ?? []),
    descriptions: uniq(
      externals.flatMap(({ title, description, body }) => [title, description, body].flatMap((text) => text ?? [])),
    ),
    testsChanged: files.filter((path) => roleOf(path) === 'test'),
    escaped: caughtBy.length > 0 ? false : (given('escaped') ?? (wasRecorded || undefined)),
    falseAlarm: externals.some(({ falseAlarm }) => falseAlarm),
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
  return readMergeMessage(message)?.title || subjectOf(message);
}

function sourceOf(fix: PastCommit): RegressionSource {
  if (isRevert(fix.message)) return 'revert';
  return fix.declared.length > 0 ? 'trailer' : 'fix-commit';
}

function faultOf(fix: PastCommit | undefined, externals: readonly ExternalRecord[], error: string | undefined): Fault {
  if (fix?.analysis && externals.length === 0) return fix.analysis.fault;
  const summaries = externals.flatMap(({ title, description }) => [title ?? '', description ?? '']);
  const message = `${summaries.join(' ').replace(/\s+/g, ' ')} ${fix?.message ?? ''}`;
  return diagnoseFix(message, fix?.analysis ? unpack(fix.analysis.signs) : [], error);
}

function introductionOf(
  { timeline, blame }: RecordInputs,
  fix: PastCommit | undefined,
  externals: readonly ExternalRecord[],
): Introduction | undefined {
  const [declared] = fix?.declared ?? [];
  if (declared !== undefined) return { commit: declared, basis: 'declared' };
  const given = externals.flatMap(({ introducedBy }) => introducedBy ?? []);
  const best = given.find(({ basis }) => basis === 'declared') ?? given[0];
  if (best) return { ...best, commit: timeline.find(best.commit)?.sha ?? best.commit };
  const suspect = fix && blame.suspectOf(fix);
  return suspect === undefined ? undefined : { commit: suspect, basis: 'suspect' };
}

/** Applies what people have corrected in the config. Returns the names that fit no record. */
export function applyCorrections(records: readonly Regression[], corrections: MemorySettings['corrections']): string[] {
  const unknown: string[] = [];
  for (const [name, { category, 'false-alarm': falseAlarm }] of Object.entries(corrections)) {
    const wanted = name.toLowerCase();
    const record = records.find(
      ({ id, fixCommit }) => id.toLowerCase() === wanted || (wanted.length >= 7 && fixCommit?.startsWith(wanted)),
    );
    if (!record) {
      unknown.push(name);
      continue;
    }
    record.falseAlarm = falseAlarm ?? record.falseAlarm;
    if (category === undefined) continue;
    record.guessedCategory ??= record.category;
    Object.assign(record, { category, confidence: 1, evidence: ['corrected in the config'] });
  }
  return unknown;
}
