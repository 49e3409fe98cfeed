import { sum, uniq } from 'es-toolkit';
import type { TableRow, MarkdownTable } from '../../../sources/markdown/tables.js';
import type { TextLine } from '../../../sources/markdown/document.js';
import type { OutlineSection } from './sections.js';

const severity = '(C|H|M[₁1]?|critical|high|medium|major)';
const labelled = new RegExp(String.raw`(?<![\w/+-])(?:new[_ ])?${severity} ?[:=] ?(\d+)`, 'gi');
const countFirst = /(?<![\w.-])(\d{1,4}) ?([CHM])(?![\w₂-])/g;
const total = /\bC ?[+/] ?H ?[+/] ?M(?: count)? ?[:=] ?(\d+)/i;
const saysZero = /(?<!not )\b(?:zero|no new|no)[ _-]C\W?_?H\W?_?M|(?:^|[:：-] ?)(?:0|no) (?:new )?findings/i;
const unfilled = /(?<![\w/+-])(?:new_)?[CHM] ?[:=] ?(?:[?<{…|]|[nx]\b|tbd|$)/i;
const openCount = /(?:open|remaining|unresolved)[_ ]C\W?H\W?M ?[:=] ?(\d+)/i;
const ofOtherRounds = /\b(?:cumulative|total|overall|so far|all rounds|fixed|resolved|rejected|round \d|R\d)/i;
const defectId = /\[([CHM]-\d+)\]|^([CHM]-\d+)\b/;

/** The new C, H and M findings that a piece of text counts, if it counts any, less those with the `exempt` ids. */
function defectsIn(text: string, exempt: readonly string[] = []): number | undefined {
  const net = (amount = '', letter = ''): number =>
    Math.max(0, Number(amount) - exempt.filter((id) => id.startsWith(letter.charAt(0).toUpperCase())).length);
  const stated = total.exec(text)?.[1];
  if (stated !== undefined) return net(stated);
  const counts = [...text.matchAll(labelled)].map((match) => net(match[2], match[1]));
  if (counts.length > 0) return unfilled.test(text) ? undefined : sum(counts);
  const leading = [...text.matchAll(countFirst)].map((match) => net(match[1], match[2]));
  if (leading.length > 0) return sum(leading);
  return saysZero.test(text) ? 0 : undefined;
}

/** For a table with a column each for C, H and M, or one for all three. */
export function defectsInRow({ headers }: MarkdownTable, { cells }: TableRow): number | undefined {
  const separate = headers.flatMap((header, index) => (/^(new[_ ])?[CHM]$/i.test(header) ? (cells[index] ?? '') : []));
  if (separate.length === 3)
    return separate.every((cell) => /^\d+$/.test(cell)) ? sum(separate.map(Number)) : undefined;
  const joint = cells[headers.findIndex((header) => /C\W?H\W?M|tally/i.test(header))] ?? '';
  if (/^\d+$/.test(joint)) return Number(joint);
  return defectsIn(joint) ?? (/^[PLI] ?[:=] ?\d/.test(joint) ? 0 : undefined);
}

/** A round's closing block and its tally are often pasted as code. */
export function statementsOf({ prose, code }: OutlineSection): TextLine[] {
  return [
    ...prose,
    ...code.filter(({ text }) => /^\W{0,4}(new_[CHM]|cumulative_|gate_proceed|next_action|C: \d)/.test(text)),
  ];
}

/** What one round found, from its section and those beneath it. */
export function tallyOf(sections: readonly OutlineSection[]): { defects: number | undefined; leftOpen: number } {
  const lines = sections.flatMap(statementsOf).map(({ text }) => text);
  const tables = sections.flatMap((section) => section.tables);
  const rows = tables.flatMap((table) => table.rows.map(({ cells }) => cells.join(' | ').slice(0, 500)));
  const items = [...lines, ...rows].filter((text) => defectId.test(text.slice(0, 30)));
  const itemsLike = (pattern: RegExp): string[] => idsOf(items.filter((text) => pattern.test(text)));

  const exempt = itemsLike(/\[DEFERRED\]|\| DEFER(RED)?\b|already .{0,30}Known ?Issues/i);
  const dropped = itemsLike(/dropped|withdrawn/i);
  const contested = itemsLike(/\| (REJECT|OPEN|CONTESTED)|(?:still|remains) open/i).filter(
    (id) => !dropped.includes(id) && !exempt.includes(id),
  );
  const stillOpen = lines.map((text) => openCount.exec(text)?.[1]).findLast(Boolean);
  const leftOpen = stillOpen === undefined ? contested.length : Number(stillOpen);

  const counting = lines.filter(
    (text) => defectsIn(text) !== undefined && !defectId.test(text) && !openCount.test(text),
  );
  const closing = lines.filter((text) => /\bnew_[CHM] ?[:=]/.test(text));
  const evaluated = counting.find((text) => /^\W*(after\b.{0,30}\beval|evaluated)/i.test(text));
  const tally =
    closing.length > 0 ? defectsIn(closing.join(' ')) : statedTally(evaluated ? [evaluated] : counting, tables, exempt);

  // A tally does not undo the findings that the round adopts or, unless they were reviewed, lists.
  const listed = evaluated !== undefined || closing.length > 0 ? [] : listedFindings(sections);
  const raised = uniq([...itemsLike(/\| (ADOPT|MODIFY)/i), ...listed]).filter(
    (id) => !exempt.includes(id) && !dropped.includes(id),
  );
  if (tally !== undefined) return { defects: Math.max(tally, raised.length), leftOpen };
  return { defects: items.length > 0 ? idsOf(items).length - exempt.length : undefined, leftOpen };
}

function idsOf(texts: readonly string[]): string[] {
  return uniq(texts.flatMap((text) => defectId.exec(text)?.slice(1).find(Boolean) ?? []));
}

/** Findings are numbered afresh in each round, so ids after a mention of an earlier round may be that round's. */
function listedFindings(sections: readonly OutlineSection[]): string[] {
  const lines = sections.flatMap(({ heading, prose }, index) => (index === 0 ? prose : [heading, ...prose]));
  const mentionsEarlierRound =
    /\b(?:fix|verif|resolved|addressed|closed|previous|prior|reject|downgrad|false pos|round \d|R\d)|✅/i;
  const end = lines.findIndex(({ text }) => mentionsEarlierRound.test(text));
  const own = lines.slice(0, end === -1 ? undefined : end).map(({ text }) => text);
  return idsOf(own.filter((text) => /^[-+ ]*\[[CHM]-\d+\]/.test(text)));
}

/** A round may count its findings several times as they are reviewed. A raw count is used only if there is no other. */
function statedTally(
  counting: readonly string[],
  tables: readonly MarkdownTable[],
  exempt: readonly string[],
): number | undefined {
  const reviewed = counting.filter((text) => !/\b(raw|recall|GPAV|previous)\b/i.test(text));
  // One severity to a line.
  const single = reviewed.filter((text) => /^\W*\w+ ?[:=] ?\d+$/.test(text));
  const full = reviewed
    .filter((text) => /\bC ?[:=] ?\d/.test(text))
    .filter((text, index) => index === 0 || !ofOtherRounds.test(text));
  // Where two reviewers each give a tally, the higher one counts.
  const chosen = single.length > 0 ? [single.join(' ')] : full.length > 0 ? full : reviewed.slice(0, 1);
  if (chosen.length > 0) return Math.max(...chosen.map((text) => defectsIn(text, exempt) ?? 0));
  const tabled = tables.flatMap((table) => table.rows.flatMap((row) => defectsInRow(table, row) ?? [])).at(-1);
  return tabled === undefined ? defectsIn(counting[0] ?? '', exempt) : Math.max(0, tabled - exempt.length);
}

/** The C, H and M findings that a log's final gate still counts. */
export function openAtFinalGate(section: OutlineSection): number {
  const counts = statementsOf(section)
    .filter(({ text }) => /^\W*(?:C\b|open|remaining|unresolved|last|final)/i.test(text) && !ofOtherRounds.test(text))
    .map(({ text }) => defectsIn(text) ?? 0);
  return Math.max(0, ...counts);
}
