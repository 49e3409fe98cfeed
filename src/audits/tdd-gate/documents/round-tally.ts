import { unique } from '../../../core/collections.js';
import { sum } from '../../../core/statistics.js';
import type { TableRow, MarkdownTable } from '../../../sources/markdown/tables.js';
import type { Line, Section } from './sections.js';

const severity = '(C|H|M[₁1]?|critical|high|medium|major)';
const labelled = new RegExp(String.raw`(?<![\w/+-])(?:new[_ ])?${severity} ?[:=] ?(\d+)`, 'gi');
const countFirst = /(?<![\w.-])(\d{1,4}) ?([CHM])(?![\w₂-])/g;
const total = /\bC ?[+/] ?H ?[+/] ?M(?: count)? ?[:=] ?(\d+)/i;
const saysZero = /(?<!not )\b(?:zero|no new|no)[ _-]C\W?_?H\W?_?M|(?:^|[:：-] ?)(?:0|no) (?:new )?findings/i;
const defectId = /\[([CHM]-\d+)\]/;

/** The new C, H and M findings that a piece of text counts, if it counts any. */
export function defectsIn(text: string): number | undefined {
  const stated = total.exec(text)?.[1];
  if (stated !== undefined) return Number(stated);
  const counts = [...text.matchAll(labelled)].map((match) => Number(match[2]));
  if (counts.length > 0) return sum(counts);
  const leading = [...text.matchAll(countFirst)].map((match) => Number(match[1]));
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
export function statementsOf({ prose, code }: Section): Line[] {
  return [
    ...prose,
    ...code.filter(({ text }) => /^\W{0,4}(new_[CHM]|cumulative_|gate_proceed|next_action|C: \d)/.test(text)),
  ];
}

/** What one round found, from its section and those beneath it. */
export function tallyOf(sections: readonly Section[]): { defects: number | undefined; leftOpen: number } {
  const lines = sections.flatMap(statementsOf).map(({ text }) => text);
  const tables = sections.flatMap((section) => section.tables);
  const rows = tables.flatMap((table) => table.rows.map(({ cells }) => cells.join(' | ').slice(0, 500)));
  const items = [...lines, ...rows].filter((text) => defectId.exec(text.slice(0, 30)));
  const idsOf = (texts: string[]): string[] => unique(texts.map((text) => defectId.exec(text)?.[1] ?? ''));

  const isExempt = (text: string): boolean => /\[DEFERRED\]|\| DEFER(RED)? \||already .{0,30}Known ?Issues/i.test(text);
  const exempt = idsOf(items.filter(isExempt));
  const raised = idsOf(items.filter((text) => /\| (ADOPT|MODIFY)/i.test(text))).filter((id) => !exempt.includes(id));
  const contested = idsOf(
    items.filter((text) => /\| (REJECT|OPEN|CONTESTED)/i.test(text) && !/dropped|withdrawn/i.test(text)),
  );
  const stillOpen = lines.map((text) => /cumulative_open_CHM ?[:=] ?(\d+)/i.exec(text)?.[1]).findLast(Boolean);
  const leftOpen = stillOpen === undefined ? contested.length : Number(stillOpen);

  const closing = lines.filter((text) => /\bnew_[CHM] ?[:=]/.test(text));
  if (closing.length > 0) return { defects: defectsIn(closing.join(' ')), leftOpen };
  const tally = statedTally(lines, tables);
  if (tally === undefined)
    return { defects: idsOf(items).length > 0 ? idsOf(items).length - exempt.length : undefined, leftOpen };
  return { defects: Math.max(tally - exempt.length, raised.length), leftOpen };
}

/** A round may count its findings several times as they are sifted. The evaluated count is the one that stands. */
function statedTally(lines: readonly string[], tables: readonly MarkdownTable[]): number | undefined {
  const counting = lines.filter((text) => defectsIn(text) !== undefined && !defectId.test(text));
  const evaluated = counting.find((text) => /^\W*(after\b.{0,30}\beval|evaluated)/i.test(text));
  const sifted = counting.filter((text) => !/\b(raw|recall|GPAV|previous)\b/i.test(text));
  // One severity to a line.
  const single = sifted.filter((text) => /^\W*\w+ ?[:=] ?\d+$/.test(text));
  const chosen =
    evaluated ??
    (single.length > 0 ? single.join(' ') : undefined) ??
    sifted.find((text) => /\bC ?[:=] ?\d/.test(text)) ??
    sifted[0];
  const tabled = tables.flatMap((table) => table.rows.flatMap((row) => defectsInRow(table, row) ?? []));
  return chosen === undefined ? (tabled.at(-1) ?? defectsIn(counting[0] ?? '')) : defectsIn(chosen);
}
