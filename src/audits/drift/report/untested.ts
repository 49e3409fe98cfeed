/* The criteria that no test cites, told apart by whether a test for them was found. */
import { groupBy } from '../../../core/collections.js';
import { count, percent, shorten } from '../../../core/wording.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import {
  abridged,
  code,
  details,
  fileLink,
  heading,
  link,
  list,
  numeric,
  paragraph,
  table,
  type Block,
  type Inline,
  type Phrase,
} from '../../../report/document.js';
import { confident, possible, probable } from '../candidates/confidence.js';
import type { CandidateTest, CandidateTests } from '../candidates/find-candidates.js';
import type { Criterion } from '../coverage.js';
import type { Problem } from './problems.js';

interface Orphan {
  criterion: Criterion;
  best: CandidateTest | undefined;
}

export type Untested = Record<'notFound' | 'perhaps' | 'probably' | 'notDue', Orphan[]>;

const specsInView = 5;
const criteriaInView = 5;

export function sortUntested(problems: readonly Problem[], candidates: CandidateTests): Untested {
  const untested: Untested = { notFound: [], perhaps: [], probably: [], notDue: [] };
  for (const { orphan: criterion, levelWhenDue } of problems) {
    if (!criterion) continue;
    const best = candidates.get(criterion)?.[0];
    const confidence = best?.confidence ?? 0;
    const group =
      confidence >= probable ? 'probably' : levelWhenDue ? 'notDue' : confidence >= possible ? 'perhaps' : 'notFound';
    untested[group].push({ criterion, best });
  }
  return untested;
}

export function untestedSentence({ notFound, perhaps, probably }: Untested): string {
  if (perhaps.length + probably.length === 0) return '';
  const likely = `${count(probably.length, 'is', 'are')} probably tested`;
  if (notFound.length === 0) return probably.length === 0 ? '' : ` Of the others, ${likely}.`;
  return ` No test was found for ${notFound.length}${probably.length > 0 ? `, and ${likely}` : ''}.`;
}

export function linkStep({ probably }: Untested): string | undefined {
  const sure = probably.filter(({ best }) => best && best.confidence >= confident).length;
  return sure > 0 ? `Run \`hindsight link\` to see the ${count(sure, 'test')} that it can link for you.` : undefined;
}

/** The real gaps are in view, the specs with the most first. The rest folds away. */
export function untestedBlocks({ notFound, perhaps, probably, notDue }: Untested): Block[] {
  const specs = bySpec(notFound);
  const shown = specs.slice(0, specsInView);
  const rest = [...shown.flatMap((own) => own.slice(criteriaInView)), ...specs.slice(specsInView).flat()];
  return [
    ...(notFound.length > 0 ? [heading(`No test found (${notFound.length})`)] : []),
    abridged(
      [
        ...shown.flatMap((own) => specBlocks(own, criteriaInView)),
        details(
          `${rest.length} more with no test found`,
          bySpec(rest).flatMap((own) => specBlocks(own)),
        ),
      ],
      [orphanTable(specs.flat())],
    ),
    details(`Probably tested, but not linked (${probably.length})`, [candidateTable(probably)]),
    details(`Perhaps tested (${perhaps.length})`, [candidateTable(perhaps)]),
    details(`Not yet due (${notDue.length})`, [
      abridged(
        bySpec(notDue).flatMap((own) => specBlocks(own)),
        [orphanTable(notDue)],
      ),
    ]),
  ];
}

function bySpec(orphans: readonly Orphan[]): Orphan[][] {
  return [...groupBy(orphans, ({ criterion }) => criterion.entry.spec).values()].sort((a, b) => b.length - a.length);
}

function specBlocks(orphans: readonly Orphan[], most = Infinity): Block[] {
  const items = orphans.slice(0, most).map((orphan) => orphanPhrase(orphan, 120));
  const total = orphans.length > most ? `: the first ${most} of ${orphans.length}` : '';
  return [paragraph([fileLink(orphans[0]?.criterion.entry.spec ?? ''), total]), list(items)];
}

function orphanTable(orphans: readonly Orphan[]): Block {
  const rows = orphans.map((orphan) => [code(orphan.criterion.entry.feature.name), orphanPhrase(orphan)]);
  return table(['Spec', 'Criterion'], rows);
}

function orphanPhrase({ criterion: { entry, skipped } }: Orphan, longest?: number): Phrase {
  return [
    ...criterionPhrase(entry, longest),
    ...(skipped[0] ? [' (skipped at ', fileLink(skipped[0].link.path, skipped[0].link.line), ')'] : []),
  ];
}

export function criterionPhrase({ spec, line, id, prefix, wording }: Criterion['entry'], longest = 300): Inline[] {
  return [
    link({ kind: 'file', path: spec, line }, code(id)),
    prefix === titlePrefix ? '' : ` ${shorten(wording, longest)}`,
  ];
}

function candidateTable(orphans: readonly Orphan[]): Block {
  const rows = orphans.flatMap(({ criterion: { entry }, best }): Phrase[][] =>
    best
      ? [
          [
            code(entry.feature.name),
            link({ kind: 'file', path: entry.spec, line: entry.line }, code(entry.id)),
            [fileLink(best.path, best.line), ` ${shorten(best.title, 80)}`],
            percent(best.confidence),
          ],
        ]
      : [],
  );
  return table(['Spec', 'Criterion', 'Test', numeric('Confidence')], rows);
}
