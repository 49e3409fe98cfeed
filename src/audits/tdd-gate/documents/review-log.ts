import { posix } from 'node:path';
import { groupBy } from '../../../core/collections.js';
import type { MarkdownTable } from '../../../sources/markdown/tables.js';
import type { PassClaim, ReviewLoop, Round } from './feature.js';
import type { TextLine } from '../../../sources/markdown/document.js';
import type { Outline, OutlineSection } from './sections.js';
import { defectsInRow, openAtFinalGate, statementsOf, tallyOf } from './round-tally.js';

/** One file may review several phases, and even several features. */
export interface LoggedLoop extends ReviewLoop {
  /** The name of the document under review, where the log gives it. */
  subject: string | undefined;
}

interface LogPart {
  phases: number[];
  subject: string | undefined;
  round: number | undefined;
  /** The heading that its loop stands under. */
  title: string;
  /** A round's own section and those beneath it, or one section that is no round. */
  sections: [OutlineSection, ...OutlineSection[]];
}

const roundHeading =
  /^\W{0,8}(?:void(?:ed)?\W{1,4})?(?:phase \d\W{1,4})?(?:round ?|R)(\d{1,4})(?![\d'’]|[-–\ufffd+]R?\d| close)/i;
/** Said of this round, as opposed to "replaces voided round 5" or "void pointers". */
const voided =
  /^\W*void(?:ed)?\b|(?<!\b(?:replac\w+|after|of|not|the|for) )\bvoid(?:ed)?\b(?! +(?!by|due|because|as|for)\w)/i;
const finalGate = /^\W*final gate/i;

export function readReviewLog(outline: Outline): LoggedLoop[] {
  const parts = partsOf(outline);
  const byLoop = groupBy(
    parts.flatMap((part) => part.phases.map((phase) => ({ phase, part }))),
    ({ phase, part }) => `${phase} ${part.subject ?? ''}`,
  );
  return [...byLoop.values()]
    .map((members) => ({
      phase: members[0]?.phase ?? 0,
      subject: members[0]?.part.subject,
      events: eventsOf(
        outline.path,
        members.map(({ part }) => part),
      ),
    }))
    .filter(({ events }) => events.length > 0);
}

function partsOf({ path, sections }: Outline): LogPart[] {
  const [, namedPhase, namedRound] = /\bp([1-5])\b(?:-r(\d+))?/i.exec(posix.basename(path)) ?? [];
  const hasRounds = sections.some(({ heading }) => roundHeading.test(heading.text));
  const [first, ...others] = sections;
  const hasSummary = sections.some(({ tables }) => tables.some((table) => roundsIn(path, table).length > 0));
  if (first && !hasRounds && namedPhase !== undefined && (namedRound !== undefined || !hasSummary)) {
    return [
      {
        phases: [Number(namedPhase)],
        subject: undefined,
        round: Number(namedRound ?? 1),
        title: path,
        sections: [first, ...others],
      },
    ];
  }

  const parts: LogPart[] = [];
  for (const [index, section] of sections.entries()) {
    const previous = parts.at(-1);
    const round = roundHeading.exec(section.heading.text)?.[1];
    if (round === undefined && previous?.round !== undefined && section.depth > previous.sections[0].depth) {
      previous.sections.push(section);
      continue;
    }
    // Of two titles in a row, the first is that of the rounds that follow.
    const isSecondTitle = section.depth === 1 && sections[index - 1]?.depth === 1 && !sections[index - 1]?.prose[0];
    const stated = isSecondTitle ? undefined : phasesOf(section, round !== undefined);
    parts.push({
      phases: namedPhase === undefined ? (stated ?? previous?.phases ?? []) : [Number(namedPhase)],
      subject: (namedPhase ?? round) === undefined ? (subjectOf(section) ?? previous?.subject) : previous?.subject,
      round: round === undefined ? undefined : Number(round),
      title: round === undefined && stated ? `${path} ${section.heading.text}` : (previous?.title ?? path),
      sections: [section],
    });
  }
  // A file that is named after its one round may have been copied from another, heading and all.
  const [only, ...more] = parts.filter(({ round }) => round !== undefined);
  if (only && more.length === 0 && namedRound !== undefined) only.round = Number(namedRound);
  return parts;
}

function phasesOf({ heading, prose }: OutlineSection, isRound: boolean): number[] | undefined {
  const labelled = prose.map(({ text }) => /^\W*(phase): ?(.*)/i.exec(text)?.slice(1).join(' ')).find(Boolean);
  const pattern = isRound ? /^\W*phase ([1-5])\b/i : /\bphase ([1-5])(?:[-–\ufffd]([1-5]))?(?![.\d]\d)/i;
  const [, first, last = first] = pattern.exec(labelled ?? heading.text) ?? [];
  if (first === undefined) return undefined;
  return [1, 2, 3, 4, 5].filter((phase) => phase >= Number(first) && phase <= Number(last));
}

function subjectOf({ heading, prose }: OutlineSection): string | undefined {
  const labelled = prose.find(({ text }) => /^\W*(deliverable|document)\W*:/i.test(text));
  return /[\w.-]{1,200}\.md\b/.exec((labelled ?? heading).text.slice(0, 500))?.[0];
}

/** A claim in a round is about that round. Any other is about the whole log, so it comes last. */
function eventsOf(path: string, parts: readonly LogPart[]): (Round | PassClaim)[] {
  const events: (Round | PassClaim)[] = [];
  const closingClaims: PassClaim[] = [];
  const seen = new Set<number>();
  for (const { round, title, sections } of parts) {
    const [{ heading, prose }] = sections;
    const isVoid = voided.test(heading.text) || prose.some(({ text }) => /^\W*(status\W*)?VOID(ED)?\b/i.test(text));
    const claims = isVoid ? [] : sections.flatMap((section) => claimsIn(path, section));
    if (round === undefined) {
      const summarised = isVoid ? [] : sections[0].tables.flatMap((table) => roundsIn(path, table));
      events.push(...summarised.filter(({ number }) => !seen.has(number)));
      const last = events.findLast((event): event is Round => event.kind === 'round' && !event.voided);
      if (last && finalGate.test(heading.text)) last.leftOpen = Math.max(last.leftOpen, openAtFinalGate(sections[0]));
      closingClaims.push(...claims);
    } else {
      events.push({
        kind: 'round',
        path,
        line: heading.line,
        number: round,
        voided: isVoid,
        title,
        ...tallyOf(sections),
      });
      events.push(...claims.slice(0, 1));
      seen.add(round);
    }
  }
  return [...events, ...closingClaims.slice(0, 1)];
}

/** A summary table may be the only record of a round. */
function roundsIn(path: string, table: MarkdownTable): Round[] {
  const column = table.headers.findIndex((header) => /^round$/i.test(header));
  return table.rows.flatMap((row) => {
    const number = /^(?:round ?|R)?(\d{1,4})(?![\d-])/i.exec(row.cells[column] ?? '')?.[1];
    const isVoid = row.cells.some((cell) => voided.test(cell));
    const defects = defectsInRow(table, row);
    if (number === undefined || (defects === undefined && !isVoid)) return [];
    return { kind: 'round', path, line: row.line, number: Number(number), voided: isVoid, defects, leftOpen: 0 };
  });
}

const proceeds = /\bgate[_ ]proceed\W{1,4}YES\b(?! ?\/)|\bnext_action\W{1,4}STOP_LOOP\b(?! ?\/)/i;
const gatePassed =
  /\bgate(?: status| result)?[\s:：—\ufffd✅🟢-]{1,6}(?:is )?(?:pass(?:ed)?|yes)\b(?!\?|\W{1,3}no\b)/iu;
const answer = /(?:^\W*|[:：?—\ufffd→][^\p{L}\d]{0,6})(?:(yes|pass(?:ed)?)|no|not|fail(?:ed)?)\b(?! ?\/| new)/iu;
const doubts = /\b(not|no(?! new| [CHM]\b)|needs?|for|until|if|when|before|potential|requires?d?|pending|condition)\b/i;

function claimsIn(path: string, section: OutlineSection): PassClaim[] {
  const { heading, tables } = section;
  const isFinalGate = ({ text }: TextLine): boolean => finalGate.test(text);
  const rows = tables
    .flatMap((table) => table.rows)
    .map(({ line, cells }) => ({ line, text: cells.join(': ').slice(0, 500) }));
  const lines = [heading, ...statementsOf(section)];
  const stated = lines.filter(
    ({ text }) => proceeds.test(text) || (text.length <= 120 && gatePassed.test(text) && !doubts.test(text)),
  );

  // A final gate may answer several questions. It claims a pass where it answers yes to them all.
  const answers = (isFinalGate(heading) ? [...lines, ...rows] : lines.filter(isFinalGate)).filter(({ text }) =>
    answer.test(text),
  );
  const agreed = answers.every(({ text }) => answer.exec(text)?.[1]) ? answers.slice(-1) : [];
  return [...stated, ...agreed].map(({ line }) => ({ kind: 'claim', path, line }));
}
