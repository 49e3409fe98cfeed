import { posix } from 'node:path';
import { uniqBy } from 'es-toolkit';
import { getOrAdd, groupBy, topScoring } from '../../core/collections.js';
import { readMarkdown, type MarkdownBlock } from '../../sources/markdown/document.js';
import { cellOf, findColumn, type MarkdownTable } from '../../sources/markdown/tables.js';
import { isDated, isLineOfFields, windowIn, windowInProse, windowOf, type Window } from './dates.js';
import { labelInCell, labelledHeading, labelOfFile } from './labels.js';
import { taskKey } from './task-ids.js';
import { milestoneHeaders, numberedRow, pipeRows, tableRows, textRow, type TaskRow } from './task-rows.js';

export interface PlannedMilestone {
  label: string;
  title: string;
  line: number;
  window: Window;
}

export interface PlannedTask extends TaskRow {
  label: string;
}

/** One version of a plan. */
export interface PlanText {
  milestones: PlannedMilestone[];
  tasks: PlannedTask[];
}

/** Plans repeat ids in summaries and in prose. The most certain occurrence of a task defines it. */
enum Certainty {
  Mention,
  PlainItemInSection,
  TableInSection,
  OwnEntry,
  NamesMilestone,
}

interface PlanSection {
  label: string;
  line: number;
  isMilestone: boolean;
  depth: number;
  /** The section that it lies in. */
  outer?: PlanSection;
}

/** Only a section's opening describes all of it, and what follows a task's heading is about that task. */
type SectionPart = 'opening' | 'rest' | 'task';

interface Occurrence {
  row: TaskRow;
  section: PlanSection;
  certainty: Certainty;
}

/** The label of numbered tasks that lie in no milestone. Such a plan is judged as a whole. */
export const wholePlanLabel = 'all tasks';

/** Below that of any real heading. */
const boldHeadingDepth = 7;
const listsRequirements = /^(?:(?:non-)?functional )?requirements$|^(?:acceptance|success) criteria$/i;

export type PlanReader = (path: string, text: string) => PlanText;

/** For many versions of plans. They have most blocks in common, and each of those is read once. */
export function planReader(): PlanReader {
  const known = new Map<string, { line: number; rows: TaskRow[] }>();
  const rowsOnce = (block: MarkdownBlock): TaskRow[] => {
    // These are read more quickly than they are looked up.
    if (block.kind === 'paragraph' || block.kind === 'code') return rowsOf(block);
    const key = `${block.kind} ${block.source}`;
    const first = known.get(key);
    if (first) return first.rows.map((row) => ({ ...row, line: row.line - first.line + block.line }));
    const rows = rowsOf(block);
    known.set(key, { line: block.line, rows });
    return rows;
  };
  // A link's definition changes what the other blocks say.
  const read: PlanReader = (path, text) => readPlan(path, text, text.includes(']:') ? rowsOf : rowsOnce);
  // Today's text is read first, and is usually the last version too.
  const firstRead = new Map<string, { text: string; plan: PlanText }>();
  return (path, text) => {
    const first = getOrAdd(firstRead, path, () => ({ text, plan: read(path, text) }));
    return first.text === text ? first.plan : read(path, text);
  };
}

export function readPlan(path: string, text: string, readRows = rowsOf): PlanText {
  const milestones = new Map<string, PlannedMilestone>();
  const declare = (label: string, line: number, title = ''): PlannedMilestone => {
    const milestone = milestones.get(label) ?? { label, title, line, window: {} };
    if (milestone.title === '' && title !== '') Object.assign(milestone, { title, line });
    milestones.set(label, milestone);
    return milestone;
  };

  const occurrences: Occurrence[] = [];
  const numbered: Occurrence[] = [];
  const named = labelOfFile(path);
  const wholePlan: PlanSection = {
    label: named?.label ?? posix.parse(path).name,
    line: 1,
    isMilestone: !!named,
    depth: 0,
  };
  let section = wholePlan;
  let part = 'opening' as SectionPart;
  for (const block of readMarkdown(path, text).blocks) {
    const rows = readRows(block);
    for (const row of rows) occurrences.push({ row, section, certainty: certaintyOf(row, block, section) });
    if (rows.length > 0) {
      part = block.kind === 'heading' || part === 'task' ? 'task' : 'rest';
      continue;
    }
    const item = block.checked === undefined ? undefined : numberedRow(block.text, block.line, block.checked);
    if (item && !listsRequirements.test(section.label)) {
      const owner = section.isMilestone ? section : { ...wholePlan, label: wholePlanLabel };
      numbered.push({ row: item, section: owner, certainty: Certainty.OwnEntry });
    }
    const heading = headingOf(block);
    const entered: PlanSection = heading ? sectionAfter(heading, section) : section;
    if (heading) part = entered.line === heading.line || heading.depth === 1 ? 'opening' : 'rest';
    section = entered;
    if (block.table)
      for (const { label, line, window } of datedRows(block.table)) Object.assign(declare(label, line).window, window);
    if (!section.isMilestone || part === 'task') continue;

    const opening = heading && labelledHeading(heading.text);
    const opensSection = opening?.label === section.label;
    const milestone = opensSection
      ? declare(section.label, block.line, opening.title)
      : declare(section.label, section.line);
    // Explicit fields override prose.
    const { fields, prose } = datesIn(block, opensSection, part === 'opening');
    milestone.window = { ...prose, ...milestone.window, ...fields };
  }
  if (named) declare(named.label, 1, named.title);

  const isDatedLabel = (label: string): boolean => isDated(milestones.get(label)?.window ?? {});
  // Beside tasks that have ids, numbered checkboxes are only their steps.
  const hasIds = occurrences.some(({ certainty }) => certainty >= Certainty.TableInSection);
  const tasks = definitions(hasIds || numbered.length === 0 ? occurrences : numbered, isDatedLabel).map(
    ({ row, section }) => {
      const { label } = declare(row.label ?? section.label, row.label === undefined ? section.line : row.line);
      return { ...row, label };
    },
  );
  return { milestones: [...milestones.values()], tasks };
}

interface Heading {
  text: string;
  line: number;
  depth: number;
}

/** A real heading, or a milestone's name in bold on a line of its own. */
function headingOf(block: MarkdownBlock): Heading | undefined {
  if (block.kind === 'heading') return block;
  if (block.kind !== 'paragraph') return undefined;
  const [, , bold, rest = ''] = /^(\*\*|__)(.+?)\1(.*)/.exec(block.source) ?? [];
  if (bold === undefined || !labelledHeading(bold)?.label.startsWith('M')) return undefined;
  if (!bold.endsWith(':') && !/^\s*(?:$|[:(—–\ufffd-])/.test(rest)) return undefined;
  return { text: bold + rest, line: block.line, depth: boldHeadingDepth };
}

/** A heading within a milestone belongs to it, unless it is a milestone within a phase or a sprint. */
function sectionAfter({ text, line, depth }: Heading, current: PlanSection): PlanSection {
  let outer = current;
  while (outer.outer && depth <= outer.depth) outer = outer.outer;
  const label = labelledHeading(text)?.label;
  if (label !== undefined && (!outer.isMilestone || (label.startsWith('M') && !outer.label.startsWith('M'))))
    return { label, line, isMilestone: true, depth, outer };
  return depth === 2 && !outer.isMilestone ? { label: text, line, isMilestone: false, depth, outer } : outer;
}

function datesIn(block: MarkdownBlock, opensSection: boolean, inOpening: boolean): { fields?: Window; prose?: Window } {
  if (block.table) return { fields: windowOfTable(block.table) };
  if (block.kind === 'frontMatter') return { fields: windowInFields(block.source.replace(/["']/g, '').split('\n')) };
  if (block.kind === 'code' || block.kind === 'comment' || (block.kind === 'item' && !inOpening && block.depth > 0))
    return {};
  // Most blocks have no year, and their text need not be worked out.
  if (!/\d{4}/.test(block.source)) return {};
  if (opensSection || isLineOfFields(block.text)) return { fields: windowIn(block.text) };
  return inOpening ? { prose: windowInProse(block.text) } : {};
}

function rowsOf(block: MarkdownBlock): TaskRow[] {
  if (block.table) return tableRows(block.table);
  if (block.kind === 'comment' || block.kind === 'frontMatter') return [];
  const piped = block.kind !== 'heading' && block.source.includes('|') ? pipeRows(block.source, block.line) : [];
  if (piped.length > 0 || (block.kind !== 'item' && block.kind !== 'heading')) return piped;
  const row = textRow(block.text, block.line, block.checked);
  return row ? [row] : [];
}

function certaintyOf(row: TaskRow, block: MarkdownBlock, section: PlanSection): Certainty {
  if (row.label !== undefined) return Certainty.NamesMilestone;
  if (block.kind === 'heading' || block.checked !== undefined) return Certainty.OwnEntry;
  if (!section.isMilestone) return Certainty.Mention;
  return block.kind === 'table' ? Certainty.TableInSection : Certainty.PlainItemInSection;
}

/** An id has one definition or, where the plan uses it again in milestones that have dates, one in each. */
function definitions(occurrences: readonly Occurrence[], isDatedLabel: (label: string) => boolean): Occurrence[] {
  const formsIn = (some: readonly Occurrence[]): Set<Certainty> => new Set(some.map(({ certainty }) => certainty));
  const forms = formsIn(occurrences);
  const bySection = new Map(
    [...groupBy(occurrences, ({ section }) => section)].map(([key, own]) => [key, formsIn(own)]),
  );
  // The loose forms define tasks only where the plan, or the section, has no better one.
  const defines = ({ certainty, section }: Occurrence): boolean =>
    certainty === Certainty.Mention
      ? [...forms].every((form) => form <= Certainty.PlainItemInSection)
      : certainty !== Certainty.PlainItemInSection ||
        (!forms.has(Certainty.NamesMilestone) && bySection.get(section)?.size === 1);
  const weight = ({ certainty, section }: Occurrence): number =>
    certainty * 2 + Number(section.isMilestone && certainty !== Certainty.NamesMilestone);
  const meaningOf = ({ row, section }: Occurrence): string => {
    const label = row.label ?? section.label;
    return isDatedLabel(label) ? label : '';
  };
  return [...groupBy(occurrences.filter(defines), ({ row }) => taskKey(row.id)).values()]
    .flatMap((sameId) => uniqBy(topScoring(sameId, weight), meaningOf))
    .sort((a, b) => a.row.line - b.row.line);
}

function dateColumns(table: MarkdownTable): (number | undefined)[] {
  return [
    findColumn(table, ['Start', 'Started', 'Start date', 'Opened']),
    findColumn(table, ['Close', 'Closed', 'Close date', 'End', 'Ended', 'End date', 'Completed']),
  ];
}

/** A table of milestones with their start and close dates. */
function datedRows(table: MarkdownTable): Omit<PlannedMilestone, 'title'>[] {
  const milestone = findColumn(table, [...milestoneHeaders, 'ID']);
  const [start, close] = dateColumns(table);
  if (milestone === undefined || (start ?? close) === undefined) return [];
  return table.rows.flatMap((row) => {
    const label = labelInCell(cellOf(row, milestone), table.headers[milestone] ?? '');
    return label === undefined
      ? []
      : { label, line: row.line, window: windowOf(cellOf(row, start), cellOf(row, close)) };
  });
}

/** One milestone's own table: a single row below Start and Close, or a field in each row. */
function windowOfTable(table: MarkdownTable): Window {
  if (findColumn(table, milestoneHeaders) !== undefined) return {};
  const [only, second] = table.rows;
  const [start, close] = dateColumns(table);
  const lines = [table.headers, ...table.rows.map(({ cells }) => cells)].map((cells) => cells.join(' '));
  return {
    ...windowInFields(lines),
    ...(only && !second && windowOf(cellOf(only, start), cellOf(only, close))),
  };
}

function windowInFields(lines: readonly string[]): Window {
  return windowIn(lines.filter(isLineOfFields).join('; '));
}
