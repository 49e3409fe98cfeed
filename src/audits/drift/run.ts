import { pick, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { count, enumerate } from '../../core/wording.js';
import type { Change, Context } from '../../project/context.js';
import type { Report } from '../../report/report.js';
import { noteOnUnfollowedLinks } from '../../sources/files/file-tree.js';
import type { Analysis } from './analysis.js';
import { probable } from './candidates/confidence.js';
import { findCandidates, lacksTest, type CandidateTests } from './candidates/find-candidates.js';
import { inspect, type Inspection, type ProjectVersion } from './inspect.js';
import { proposalsFrom } from './link/choose.js';
import { placeCitations } from './link/placement.js';
import { actionFinder, tracedCriteria } from './report/change-facts.js';
import { withChangedCriteria } from './report/changed-criteria.js';
import { compareProblems, type DriftComparison } from './report/comparison.js';
import { describeDrift } from './report/document.js';
import { duplicateIdProblems } from './report/duplicate-ids.js';
import { noticesWhereCitingIsRare, withSuggestedLinks, withUnstartedSpecs } from './report/new-criteria.js';
import { problemsOf, withLikelyTest, type Problem } from './report/problems.js';
import { resultOf } from './report/result.js';
import type { DriftSettings } from './settings.js';

interface DriftOutcome {
  candidates: CandidateTests;
  comparison?: DriftComparison;
}

export async function runDrift(context: Context, given: DriftSettings): Promise<Report> {
  const inspection = await inspect(context, given);
  const { settings, head, commits, isWhole } = inspection;
  const { analysis } = head;
  const problems = allProblems(head, settings);
  const { candidates, comparison }: DriftOutcome = context.change
    ? await judgeChange(context, context.change, inspection, problems)
    : { candidates: await findCandidates(context, { ...head, commits, wanted: analysis.criteria.filter(lacksTest) }) };

  const { document, saved } = describeDrift(analysis, problems, comparison, candidates, isWhole);
  const reported = comparison?.worse ?? problems.map((problem) => withLikelyTest(problem, candidates));
  return {
    audit: 'drift',
    document,
    findings: reported.map((problem) => ({
      ...pick(problem, ['rule', 'level', 'message', 'failure', 'path', 'line', 'fix', 'causes']),
      subject: problem.key,
    })),
    leadsWithFindings: comparison !== undefined,
    notes: [...notesOn(analysis, settings), ...(await noteOnUnfollowedLinks(context.files, mayHoldInput(analysis)))],
    result: { isWholeProject: isWhole, ...resultOf(analysis, comparison, candidates) },
    facts: comparison && { criteria: tracedCriteria(analysis, comparison, candidates), idPrefixes: settings.prefixes },
    saved: isWhole ? [saved] : [],
  };
}

function allProblems({ analysis, plans }: ProjectVersion, { levels }: DriftSettings): Problem[] {
  return [...problemsOf(analysis, plans, levels), ...duplicateIdProblems(analysis)];
}

/** Tests are searched for only where the change leaves a criterion without one. */
async function judgeChange(
  context: Context,
  change: Change,
  { settings, head, base, commits, changed = new Set() }: Inspection,
  problems: readonly Problem[],
): Promise<DriftOutcome> {
  const before = base && allProblems(base, settings);
  const compared = compareProblems(before ?? [], problems, base?.analysis, head.analysis);
  const snapshots = { base: base?.analysis.snapshot, head: head.analysis.snapshot };
  const comparison = await withChangedCriteria(compared, snapshots, change, context.files);
  const isChanged = actionFinder(comparison);
  const claimed = head.analysis.criteria.filter((criterion) => isChanged(criterion) && lacksTest(criterion));
  const wanted = uniq([...comparison.worse.flatMap(({ orphan }) => orphan ?? []), ...claimed]);
  const candidates = await findCandidates(context, { ...head, commits, changed, wanted });
  const placements = await placeCitations(context.files, proposalsFrom(candidates, probable));
  const started = withUnstartedSpecs(comparison.worse, base?.analysis, head.analysis, changed);
  const sides = {
    base: base && { analysis: base.analysis, problems: before ?? [] },
    head: { analysis: head.analysis, problems },
  };
  // Whoever fails on warnings asks for a citation of every new criterion, whatever the backlog.
  const worse = context.failsOnWarnings ? started : noticesWhereCitingIsRare(started, sides, changed, settings.levels);
  return { candidates, comparison: { ...comparison, worse: withSuggestedLinks(worse, placements, changed) } };
}

/** For a symbolic link that was not followed, which may lead to a file or to a folder of specs. */
function mayHoldInput({ snapshot: { isSpec, isTest } }: Analysis): (path: string) => boolean {
  return (path) => isTest(path) || [path, `${path}/spec.md`, `${path}/feature/spec.md`].some(isSpec);
}

function notesOn({ snapshot, criteria, foreign }: Analysis, { junit, tests }: DriftSettings): string[] {
  const notes: string[] = [];
  if (snapshot.tests.size === 0) {
    notes.push(
      `No test file ${tests ? `matches ${enumerate(tests)}` : 'has one of the usual names'}. Name them with \`--tests\`.`,
    );
  }
  if (foreign.length > 0) {
    const examples = enumerate(
      [...groupBy(foreign, ({ prefix }) => prefix).values()].map(([first]) => first?.id ?? ''),
    );
    notes.push(
      `Left out ${count(foreign.length, 'reference')} to ids such as ${examples}, of a form that no spec uses. The first is at \`${foreign[0]?.path ?? ''}:${foreign[0]?.line ?? 1}\`.`,
    );
  }
  const unrun = criteria.filter(
    ({ credits }) => credits.length > 0 && credits.every(({ result }) => result.outcome === 'referenced'),
  );
  if (unrun.length === 0) return notes;
  return [
    ...notes,
    junit?.length
      ? `The JUnit reports hold no result for the tests of ${count(unrun.length, 'criterion', 'criteria')}, so these are only referred to.`
      : '"Covered" means that a test refers to the criterion. Give `--junit` to check that it passes.',
  ];
}
