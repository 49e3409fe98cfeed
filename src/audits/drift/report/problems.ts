import { uniq, uniqBy } from 'es-toolkit';
import { enumerate, enumerateAsCode, isoDay, shorten } from '../../../core/wording.js';
import { causeOf, type Finding } from '../../../report/findings.js';
import { titleOf } from '../../../sources/junit/test-case.js';
import { positionPrefix } from '../../../project/specs/ids.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import type { Analysis } from '../analysis.js';
import type { Link } from '../attribution/link.js';
import { probable } from '../candidates/confidence.js';
import type { CandidateTest, CandidateTests } from '../candidates/find-candidates.js';
import { criteriaBehind, isRetired, statusOf, type Criterion, type PlacedSuppression } from '../coverage.js';
import { requirementOf, type Feature, type Removal, type SpecEntry } from '../features.js';
import { commentMarkOf } from '../link/citation.js';
import type { DriftSettings } from '../settings.js';
import { isNotYetDue, tasksOf, type Plans } from '../tasks.js';

/** A finding, with what tells it apart from one commit to the next whatever its line. */
export interface Problem extends Finding {
  path: string;
  line: number;
  id: string;
  key: string;
  /** The criterion's wording, where it is about one. */
  wording?: string;
  /** The criterion, where the problem is that it has no test. */
  orphan?: Criterion;
  /** Set where that is only a notice because it is not yet due: its level once it is. */
  levelWhenDue?: Finding['level'];
  /** A task that names it is open. */
  hasOpenTasks?: boolean;
  /** The files that cited it, where the change took its last test away. */
  lostFrom?: string[];
}

export function problemsOf(analysis: Analysis, plans: Plans, levels: DriftSettings['levels']): Problem[] {
  const tested = new Set(analysis.criteria.flatMap(({ entry, credits }) => (credits.length > 0 ? entry.feature : [])));
  return [
    ...analysis.criteria.flatMap((criterion) => criterionProblem(criterion, levels, tested, plans) ?? []),
    ...oncePerFile(analysis.orphans).map(orphanedTestProblem),
    ...oncePerFile(ambiguousLinks(analysis).filter(({ isTentative }) => !isTentative)).map(ambiguityProblem),
    ...markerProblems(analysis),
  ];
}

export function ambiguousLinks({ links }: Analysis): Link[] {
  return links.filter(
    ({ meaning }) => meaning.kind === 'ambiguous' && meaning.candidates.flatMap(criteriaBehind).length > 0,
  );
}

function oncePerFile(links: readonly Link[]): Link[] {
  return uniqBy(links, ({ path, key }) => `${key} ${path}`);
}

export function quote(text: string, length = 120): string {
  return `"${shorten(text, length)}"`;
}

export function label({ id, prefix }: Pick<SpecEntry, 'id' | 'prefix'>): string {
  return prefix === titlePrefix ? quote(id) : prefix === positionPrefix ? `Requirement ${id}` : id;
}

function criterionProblem(
  criterion: Criterion,
  levels: DriftSettings['levels'],
  tested: ReadonlySet<Feature>,
  plans: Plans,
): Problem | undefined {
  if (isRetired(criterion)) return undefined;
  const { entry, credits, skipped, staleness } = criterion;
  const place = { path: entry.spec, line: entry.line, id: entry.id, key: entry.key, wording: entry.wording };
  const [failure] = credits.flatMap(({ link, result }) =>
    result.outcome === 'failed' ? { link, testCase: result.failure } : [],
  );
  if (failure) {
    const said = failure.testCase.failure?.message;
    const test = `${quote(titleOf(failure.testCase))} in \`${failure.link.path}\``;
    return {
      ...place,
      rule: 'failing',
      level: 'error',
      message: `${label(entry)} is failing: ${test}.`,
      failure: said && shorten(said, 200),
      causes: [causeOf('failing-test', failure.link.path)],
    };
  }

  if (staleness) {
    const tests = enumerateAsCode(uniq(credits.map(({ link }) => link.path)), 2);
    const when = changedIn(staleness.edit.commit);
    const [was, now] = excerpts(staleness.was ?? '', entry.wording);
    const message =
      staleness.was === undefined
        ? `The spec of ${label(entry)} changed ${when}, after ${tests} last did.`
        : `${label(entry)} was reworded ${when}, after ${tests} last changed. Was: "${was}" Now: "${now}"`;
    return { ...place, rule: 'stale', level: 'notice', message };
  }

  const level = levels[entry.prefix] ?? 'warning';
  if (statusOf(criterion) !== 'orphaned' || level === 'off') return undefined;
  const isUnbuilt = entry.feature.lifecycle === 'draft' && !tested.has(entry.feature);
  const isPlanned = isNotYetDue(entry, plans);
  const skip = skipped[0]?.link;
  const fault = skip
    ? `has only a skipped test, at \`${skip.path}:${skip.line}\``
    : isUnbuilt
      ? 'is a draft with no test yet'
      : isPlanned
        ? 'is not yet due, and has no test'
        : lackOf();
  const dueLevel = entry.isStoryScenario ? 'notice' : level;
  const isEarly = isUnbuilt || isPlanned;
  // There are thousands of these, and adding to a spread copy is far slower.
  return Object.assign(place, {
    rule: 'orphaned-criterion',
    message: withWording(entry, fault),
    orphan: criterion,
    hasOpenTasks: isPlanned && tasksOf(entry, plans).length > 0,
    level: isEarly ? 'notice' : dueLevel,
    levelWhenDue: isEarly ? dueLevel : undefined,
  } as const);
}

export function lackOf(lostFrom?: readonly string[]): string {
  return `has no test that refers to it${lostFrom ? ` (${enumerateAsCode(lostFrom, 2)} did before this change)` : ''}`;
}

export function withWording(entry: SpecEntry, fault: string): string {
  return `${label(entry)} ${fault}${entry.wording && entry.prefix !== titlePrefix ? `: ${quote(entry.wording)}` : '.'}`;
}

export function withLikelyTest(problem: Problem, candidates: CandidateTests): Problem {
  const best = problem.orphan && candidates.get(problem.orphan)?.[0];
  if (!best || best.confidence < probable) return problem;
  return { ...problem, message: `${problem.message} It is probably tested by ${testLabel(best)}.` };
}

export function testLabel({ title, path, line }: CandidateTest): string {
  return `${quote(title)} at \`${path}:${line}\``;
}

/** Both wordings, from shortly before their first difference. */
export function excerpts(was: string, now: string): [string, string] {
  const length = 300;
  let common = 0;
  while (common < was.length && was[common] === now[common]) common++;
  const start = common < length / 2 ? 0 : was.lastIndexOf(' ', common - 60) + 1;
  const cut = (text: string): string => (start > 0 ? '…' : '') + shorten(text.slice(start), length);
  return [cut(was), cut(now)];
}

function changedIn(commit: Removal['commit']): string {
  return commit ? `on ${isoDay(commit.committedAt)}` : 'in work that is not committed';
}

function orphanedTestProblem(link: Link): Problem {
  const { path, line, id, key } = link;
  const isRemoved = link.meaning.kind === 'resolved' && link.meaning.entry.removal !== undefined;
  const causes = isRemoved ? [causeOf('criterion', id)] : undefined;
  return { path, line, id, key, rule: 'orphaned-test', level: 'warning', message: whyOrphaned(link), causes };
}

export function whyOrphaned(link: Link): string {
  const { meaning } = link;
  const name = label(link);
  if (meaning.kind === 'undefined') {
    if (meaning.spec === undefined) return `No spec defines ${name}.`;
    return meaning.spec.wasRead
      ? `The test names the spec \`${meaning.spec.name}\`, which defines no ${name}.`
      : `The test cites ${name} of \`${meaning.spec.name}\`, which is not among the specs that were read.`;
  }
  const entry = meaning.kind === 'resolved' ? meaning.entry : meaning.candidates[0];
  if (!entry?.removal) {
    const gone = entry?.tracesTo?.map((traced) => entry.feature.entries.get(traced)).find((traced) => traced?.removal);
    return `${name} in \`${entry?.spec ?? ''}\` leads to no criterion${gone?.removal ? `: ${gone.id} was removed ${changedIn(gone.removal.commit)}` : ''}.`;
  }
  const { commit, became } = entry.removal;
  const successor =
    became &&
    ` It became ${label({ ...entry, id: became.id })}${became.spec === entry.spec ? '' : ` in \`${became.spec}\``}.`;
  return `${name} was removed from \`${entry.spec}\` ${changedIn(commit)}.${successor ?? ` It said: ${quote(entry.wording)}`}`;
}

function ambiguityProblem(link: Link): Problem {
  const { path, line, id, key, meaning } = link;
  const { candidates = [], among = 0 } = meaning.kind === 'ambiguous' ? meaning : {};
  const current = candidates.filter(({ removal }) => !removal);
  const specs = uniq(current.map(({ spec }) => spec));
  const requirements = current.map((entry) => requirementOf(entry)?.id ?? '');
  const [cause, remedy] =
    link.prefix === titlePrefix && specs.length === 1
      ? [
          `it is a scenario of ${enumerate(
            requirements.map((title) => quote(title)),
            4,
          )}`,
          `Requirement: ${requirements[0] ?? ''}`,
        ]
      : [describeAmbiguity(specs, among), `Spec: ${specs[0] ?? ''}`];
  const opener = commentMarkOf(path) ?? '//';
  const message = `${label(link)} is credited to nothing: ${cause}. To resolve it, put a line such as \`${opener} ${remedy}\` just above it.`;
  return { path, line, id, key, rule: 'ambiguous', level: 'notice', message };
}

function describeAmbiguity(likeliest: readonly string[], among: number): string {
  const specs = enumerateAsCode(likeliest, 4);
  if (among > likeliest.length)
    return `${among} specs define it, and the likeliest ${likeliest.length === 1 ? 'is' : 'are'} ${specs}`;
  return among === 1 ? `${specs} defines it, but the test may be about something else` : `it is defined in ${specs}`;
}

type Marker = Pick<Problem, 'path' | 'line' | 'id' | 'key'> & { reason: string };

/** Suppressions and exemptions that can go, or that give no reason. */
function markerProblems({ suppressions, exemptions }: Analysis): Problem[] {
  return [
    ...suppressions.map((marker) => problemWith('suppression', { ...marker, path: marker.spec }, whyNeedless(marker))),
    ...exemptions.map((marker) =>
      problemWith('exemption', marker, marker.isNeeded ? undefined : 'no test here would be reported without it'),
    ),
  ].filter((problem) => problem !== undefined);
}

function whyNeedless({ criterion }: PlacedSuppression): string | undefined {
  if (!criterion) return 'this spec does not define it';
  return criterion.credits[0] && `\`${criterion.credits[0].link.path}\` tests it`;
}

function problemWith(noun: string, marker: Marker, needless: string | undefined): Problem | undefined {
  const { path, line, id, key, reason } = marker;
  if (needless) {
    const message = id
      ? `The ${noun} of ${id} is no longer needed: ${needless}. Remove it.`
      : `This ${noun} names no criterion, so it does nothing. Add an id and a reason, or remove it.`;
    return { path, line, id, key, rule: `unneeded-${noun}`, level: 'notice', message };
  }
  if (reason) return undefined;
  const message = `The ${noun} of ${id} gives no reason. Add one after the id.`;
  return { path, line, id, key, rule: `${noun}-without-reason`, level: 'warning', message };
}
