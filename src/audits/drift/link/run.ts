import { z } from 'zod';
import { groupBy } from '../../../core/collections.js';
import { UsageError } from '../../../core/errors.js';
import { count, percent, shorten } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import {
  code,
  fileLink,
  heading,
  numeric,
  status,
  table,
  type Document,
  type Phrase,
} from '../../../report/document.js';
import type { Fix } from '../../../report/findings.js';
import type { Report } from '../../../report/report.js';
import { writeProjectFile } from '../../../sources/files/containment.js';
import { insertLines } from '../../../sources/files/insert-lines.js';
import { confident, possible, probable } from '../candidates/confidence.js';
import { findCandidates, lacksTest } from '../candidates/find-candidates.js';
import { statusOf } from '../coverage.js';
import { inspect } from '../inspect.js';
import { driftSettings } from '../settings.js';
import { askAboutDoubtful, findCriterion, proposalsFrom } from './choose.js';
import { placeCitations, type PlacedProposal, type Proposal } from './placement.js';

export const linkSettings = driftSettings.omit({ junit: true }).extend({
  'min-confidence': z
    .number()
    .min(0)
    .max(1)
    .optional()
    .meta({
      description: `The least confidence of a link, from 0 to 1. By default ${confident}, or ${probable} with --criterion.`,
      placeholder: 'X',
    }),
  criterion: z.string().optional().meta({ description: 'Link only this criterion.', placeholder: 'SPEC:ID' }),
  interactive: z.boolean().default(false).describe('Ask about each test that is below the confidence.'),
});

type NewLink = Proposal & { fix: Fix };

export async function runLink(context: Context, settings: z.output<typeof linkSettings>): Promise<Report> {
  const ask = settings.interactive ? context.ask : undefined;
  if (settings.interactive && !ask)
    throw new UsageError('--interactive needs a terminal.', 'Use --criterion or --min-confidence instead.');
  if (ask && !context.write)
    throw new UsageError('--interactive without --write would lose your answers.', 'Add --write.');

  const { head, commits } = await inspect(context, settings);
  const { criteria } = head.analysis;
  const only =
    settings.criterion === undefined ? undefined : findCriterion(settings.criterion, criteria, settings.prefixes);
  const candidates = await findCandidates(context, {
    ...head,
    commits,
    wanted: (only ? [only] : criteria).filter(lacksTest),
  });
  const least = settings['min-confidence'] ?? (only ? probable : confident);
  const sure = proposalsFrom(candidates, least);
  const accepted = ask ? await askAboutDoubtful(context, ask, candidates, least) : [];
  const { links, contents, notes } = await editsFor(
    context,
    await placeCitations(context.files, [...sure, ...accepted]),
  );
  if (context.write) for (const [path, content] of contents) writeProjectFile(context.root, path, content);

  const doubtful = proposalsFrom(candidates, Math.min(least, possible)).length - sure.length - accepted.length;
  const best = only && candidates.get(only)?.[0];
  if (only && !lacksTest(only))
    notes.push(`${only.entry.id} needs no link: it is ${statusOf(only) === 'orphaned' ? 'retired' : statusOf(only)}.`);
  else if (best && sure.length + accepted.length === 0)
    notes.push(
      `Its best test is at \`${best.path}:${best.line}\`. To link it, give \`--min-confidence ${best.confidence}\`.`,
    );
  else if (doubtful > 0 && !ask)
    notes.push(
      `${count(doubtful, 'more criterion has', 'more criteria have')} a less likely test. Step through them with \`hindsight link --write --interactive\`.`,
    );
  return {
    audit: 'drift',
    document: describeLinks(links, contents.size, context.write === true),
    findings: [],
    notes,
    result: {
      links: links.map(({ entry: { spec, id }, candidate: { title, confidence }, fix }) => ({
        spec,
        id,
        ...fix,
        title,
        confidence,
      })),
      written: context.write === true,
    },
  };
}

/** Each file's new content, worked out before any is written. */
async function editsFor(
  { files }: Context,
  placements: readonly PlacedProposal[],
): Promise<{ links: NewLink[]; contents: Map<string, Buffer>; notes: string[] }> {
  const notes = placements.flatMap(({ entry, candidate: { path, line }, obstacle }) =>
    obstacle === undefined ? [] : `${entry.id} was not linked to \`${path}:${line}\`: ${obstacle}.`,
  );
  const placed = placements.flatMap(({ entry, candidate, fix }) => (fix ? { entry, candidate, fix } : []));
  const byPath = groupBy(placed, ({ fix }) => fix.path);
  const contents = new Map<string, Buffer>();
  for (const [path, bytes] of await files.read([...byPath.keys()])) {
    const edited = insertLines(bytes, byPath.get(path)?.map(({ fix }) => fix) ?? []);
    if (edited) contents.set(path, edited);
    else notes.push(`\`${path}\` was left alone: it is neither UTF-8 nor UTF-16, and its citations are not ASCII.`);
  }
  return { links: placed.filter(({ fix }) => contents.has(fix.path)), contents, notes };
}

function describeLinks(links: readonly NewLink[], files: number, isWritten: boolean): Document {
  const title = 'Links from tests to criteria';
  if (links.length === 0) return { title, verdict: status('muted', 'Nothing to link.'), blocks: [] };
  const what = `${count(links.length, 'criterion', 'criteria')} to tests in ${count(files, 'file')}.`;
  const rowOf = ({ entry, candidate }: NewLink): Phrase[] => [
    code(shorten(entry.id, 60)),
    [fileLink(candidate.path, candidate.line), ' ', shorten(candidate.title, 80)],
    percent(candidate.confidence),
  ];
  return {
    title,
    verdict: status('good', `${isWritten ? 'Linked' : 'Can link'} ${what}`),
    nextStep: isWritten
      ? 'Read the diff before you commit it: each new line counts as coverage.'
      : 'Run it again with `--write` to put a citation above each test.',
    blocks: [...groupBy(links, ({ entry }) => entry.spec)].flatMap(([spec, own]) => [
      heading(fileLink(spec)),
      table(
        ['Criterion', 'Test', numeric('Confidence')],
        own.toSorted((a, b) => a.entry.line - b.entry.line).map(rowOf),
      ),
    ]),
  };
}
