import { uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count, enumerate, isoDay } from '../../../core/wording.js';
import {
  abridged,
  code,
  details,
  fileLink,
  heading,
  isEmpty,
  joinPhrases,
  link,
  list,
  numeric,
  status,
  table,
  type Block,
  type Document,
  type Phrase,
  type Tone,
} from '../../../report/document.js';
import { findingList, toneOfFindings } from '../../../report/findings.js';
import type { SavedDocument } from '../../../report/report.js';
import type { Analysis } from '../analysis.js';
import { isInferred } from '../attribution/link.js';
import type { CandidateTests } from '../candidates/find-candidates.js';
import { isRetired, statusOf, type Criterion, type Status } from '../coverage.js';
import type { DriftComparison } from './comparison.js';
import type { Problem } from './problems.js';
import { tally, type Tally } from './result.js';
import { tracedChart } from './traced-chart.js';
import { criterionPhrase, linkStep, sortUntested, untestedBlocks, untestedSentence } from './untested.js';

const title = 'Drift between specs and tests';
const reportPath = 'docs/test-readiness/drift.md';
const findingsInView = 10;

const statusLabels: Record<Status, [Tone, string]> = {
  failing: ['bad', 'Failing'],
  orphaned: ['caution', 'Orphaned AC'],
  stale: ['caution', 'Stale'],
  ambiguous: ['muted', 'Ambiguous'],
  suppressed: ['muted', 'Suppressed'],
  covered: ['good', 'Covered'],
};

/** In the order in which they should be dealt with: the rule, what to call it, and what to do. */
const rules: [rule: string, singular: string, plural: string, step: string][] = [
  ['failing', 'failing criterion', 'failing criteria', 'Fix the failing tests.'],
  ['criterion-weakened', 'weakened criterion', 'weakened criteria', 'Check that each weaker wording is meant.'],
  ['criterion-removed', 'removal of criteria', 'removals of criteria', 'Check that each removal is meant.'],
  ['duplicate-id', 'duplicate id', 'duplicate ids', 'Give each criterion an id of its own.'],
  [
    'orphaned-test',
    'orphaned test',
    'orphaned tests',
    'Point each orphaned test at a criterion that exists, or mark it with `drift:exempt ID reason`.',
  ],
  [
    'orphaned-criterion',
    'orphaned criterion',
    'orphaned criteria',
    'Cite each orphaned criterion in a test, or mark it with `<!-- drift:suppress ID reason -->` in its spec.',
  ],
  [
    'spec-not-started',
    'spec with no code yet',
    'specs with no code yet',
    'Cite the criteria in their tests as you write them.',
  ],
  [
    'stale',
    'stale criterion',
    'stale criteria',
    'Check each stale test against the new wording. Any edit of the test file clears it.',
  ],
  [
    'ambiguous',
    'ambiguous reference',
    'ambiguous references',
    'Name the spec in each test file with an ambiguous reference.',
  ],
];

const ranks = new Map(rules.map(([rule], rank) => [rule, rank]));

type ReportSection = [name: string, content: Block];

/** What a run shows, and the report that is kept in the repository. That one is always about the whole project. */
export function describeDrift(
  analysis: Analysis,
  problems: readonly Problem[],
  comparison: DriftComparison | undefined,
  candidates: CandidateTests,
  isWhole: boolean,
): { document: Document; saved: SavedDocument } {
  const sections = listingSections(analysis);
  // A change has candidates only for its own criteria.
  const untested = sortUntested(comparison ? [] : problems, candidates);
  const others = problems.filter(({ orphan }) => !orphan);
  const errors = others.filter(({ level }) => level === 'error');
  const opening = {
    title,
    verdict: [
      status(toneOfFindings(problems), problems.length > 0 ? `Found ${counted(problems)}.` : 'No drift.'),
      ` ${coverageSentence(analysis)}${untestedSentence(untested)}`,
    ],
    nextStep: nextStep(errors) ?? linkStep(untested) ?? nextStep(problems),
  };
  const gaps = untestedBlocks(untested);
  const lesser = others.filter(({ level }) => level !== 'error');
  const document = comparison
    ? changeDocument(analysis, comparison, isWhole)
    : {
        ...opening,
        blocks: [
          ...findingBlocks(errors),
          abridged([], [tracedChart(analysis.criteria)]),
          ...gaps,
          ...(lesser.length > 0 && !gaps.every(isEmpty) ? [heading('Other findings')] : []),
          ...findingBlocks(lesser),
          ...sections.map(([name, content]) => details(name, [content])),
        ],
      };

  // The tables show every criterion, so only what they cannot explain is repeated as a finding.
  const blocks = [
    ...gaps,
    ...sections.flatMap(([name, content]) => [heading(name), content]),
    details('Findings in detail', [findingList(others)]),
  ];
  const verdicts = [
    ...analysis.criteria.map(
      (criterion) =>
        `${criterion.entry.spec} ${criterion.entry.id} ${isRetired(criterion) ? 'retired' : statusOf(criterion)}`,
    ),
    ...others.map(({ rule, path, id }) => `${rule} ${path} ${id}`),
  ];
  return { document, saved: { path: reportPath, document: { ...opening, blocks }, verdicts } };
}

function changeDocument(analysis: Analysis, { worse, fixed }: DriftComparison, isWhole: boolean): Document {
  // Whether a test failed before the change is not known.
  const added = worse.filter(({ rule }) => rule !== 'failing');
  const failing = worse.length - added.length;
  const lead = failing > 0 ? `${count(failing, 'criterion is', 'criteria are')} failing. ` : '';
  const summary = `${lead}This change adds ${added.length > 0 ? counted(added) : `no ${lead && 'other '}drift`}`;
  const fixedItems = fixed.map(({ id, path, rule }): Phrase => [
    code(id),
    ' in ',
    code(path),
    `: ${rule.replaceAll('-', ' ')}`,
  ]);
  return {
    title,
    verdict: [
      status(toneOfFindings(worse), `${summary}${fixed.length > 0 ? `, and fixes ${counted(fixed)}` : ''}.`),
      ` ${isWhole ? coverageSentence(analysis) : affectedSentence(analysis)}`,
    ],
    blocks: [
      ...findingBlocks(worse.filter(({ level, fix }) => level === 'notice' && !fix)),
      details('Fixed', [list(fixedItems)]),
    ],
  };
}

function testedCount({ covered, stale, failing }: Tally): number {
  return covered + stale + failing;
}

/** Rounded down, so that 100% means all. */
function testedShare(counts: Tally): string {
  return `${Math.floor((100 * testedCount(counts)) / counts.total)}%`;
}

function coverageSentence({ criteria }: Analysis): string {
  const counts = tally(criteria);
  const share = counts.total === 0 ? '' : ` (${testedShare(counts)})`;
  const specs = new Set(criteria.flatMap((criterion) => (isRetired(criterion) ? [] : criterion.entry.spec))).size;
  const ofAll = `of ${count(counts.total, 'criterion', 'criteria')}`;
  return `Tests refer to ${count(testedCount(counts), ofAll, ofAll)}${share} in ${count(specs, 'spec')}.`;
}

function affectedSentence(analysis: Analysis): string {
  if (tally(analysis.criteria).total === 0) return 'It affects no criterion.';
  return coverageSentence(analysis).replace(/\.$/, ' that it affects.');
}

function counted(problems: readonly Problem[]): string {
  const byRule = groupBy(problems, ({ rule }) => (ranks.has(rule) ? rule : 'marker'));
  const names = [...rules, ['marker', 'marker to tidy', 'markers to tidy'] as const];
  return enumerate(
    names.flatMap(([rule, singular, plural]) =>
      byRule.has(rule) ? count(byRule.get(rule)?.length ?? 0, singular, plural) : [],
    ),
  );
}

function nextStep(problems: readonly Problem[]): string | undefined {
  const serious = problems.filter(({ level }) => level !== 'notice');
  const present = new Set((serious.length > 0 ? serious : problems).map(({ rule }) => rule));
  return rules.find(([rule]) => present.has(rule))?.[3];
}

function findingBlocks(problems: readonly Problem[]): Block[] {
  const rankOf = ({ rule, level }: Problem): number =>
    (level === 'error' ? 0 : level === 'warning' ? 10 : 20) + (ranks.get(rule) ?? rules.length);
  const inOrder = problems.toSorted((a, b) => rankOf(a) - rankOf(b));
  const rest = inOrder.slice(findingsInView);
  const folded = [
    findingList(inOrder.slice(0, findingsInView)),
    details(count(rest.length, 'more finding'), [findingList(rest)]),
  ];
  return [abridged(folded, [findingList(inOrder)])];
}

function listingSections(analysis: Analysis): ReportSection[] {
  const markers = [
    ...analysis.suppressions.map(({ spec, line, id, reason }): Phrase[] => [
      'Suppressed',
      code(id),
      fileLink(spec, line),
      reason || 'None given',
    ]),
    ...analysis.exemptions.map(({ path, line, id, reason }): Phrase[] => [
      'Exempt',
      code(id),
      fileLink(path, line),
      reason || 'None given',
    ]),
  ];
  const sections: ReportSection[] = [
    ['Coverage per spec', coverageTable(analysis.criteria)],
    ['Criteria', abridged([criteriaTable(analysis, false)], [criteriaTable(analysis, true)])],
    ['Untested on purpose', table(['Marker', 'Id', 'Place', 'Reason'], markers)],
  ];
  return sections.filter(([, content]) => !isEmpty(content));
}

function coverageTable(criteria: readonly Criterion[]): Block {
  const totals = tally(criteria);
  const shown = (['covered', 'stale', 'failing', 'ambiguous', 'orphaned', 'suppressed'] as const).filter(
    (name) => name === 'covered' || totals[name] > 0,
  );
  const rows = [...groupBy(criteria, ({ entry }) => entry.spec)].map(([spec, own]): Phrase[] => {
    const counts = tally(own);
    const lifecycle = own[0]?.entry.feature.lifecycle ?? 'active';
    const share = counts.total === 0 ? '' : testedShare(counts);
    return [
      [fileLink(spec), lifecycle === 'active' ? '' : ` (${lifecycle})`],
      String(counts.total),
      ...shown.map((name) => String(counts[name])),
      share,
    ];
  });
  return table(
    ['Spec', numeric('Criteria'), ...shown.map((name) => numeric(statusLabels[name][1])), numeric('With a test')],
    rows,
  );
}

/** In full, it has each criterion's words, to search for, and all its test files. */
function criteriaTable({ criteria, orphans }: Analysis, inFull: boolean): Block {
  const rows = criteria.map((criterion): Phrase[] => {
    const { entry, credits, verifiedAt } = criterion;
    const files = [...groupBy(credits, (credit) => credit.link.path)].map(([path, own]): Phrase => {
      const [first] = own.toSorted((a, b) => Number(a.link.inRange) - Number(b.link.inRange));
      const remarks = uniq([
        first && isInferred(first.evidence) && first.evidence,
        first?.through && `through ${first.through}`,
        first?.link.inRange && 'only in a range',
      ]).filter(Boolean);
      return [fileLink(path, first?.link.line), remarks.length > 0 ? ` (${remarks.join(', ')})` : ''];
    });
    return [
      code(entry.feature.name),
      inFull ? criterionPhrase(entry) : link({ kind: 'file', path: entry.spec, line: entry.line }, code(entry.id)),
      isRetired(criterion) ? status('muted', 'Retired') : status(...statusLabels[statusOf(criterion)]),
      joinPhrases(files.length > 3 && !inFull ? [...files.slice(0, 3), `${files.length - 3} more`] : files),
      verifiedAt === undefined ? '' : isoDay(verifiedAt),
    ];
  });
  const orphanRows = orphans.map(({ id, path, line }): Phrase[] => [
    '',
    code(id),
    status('caution', 'Orphaned Test'),
    fileLink(path, line),
    '',
  ]);
  return table(['Spec', 'AC', 'Status', 'Test File', 'Last Verified'], [...rows, ...orphanRows]);
}
