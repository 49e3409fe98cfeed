import { posix } from 'node:path';
import { readOutline, type OutlineBlock } from '../../../sources/markdown/outline.js';
import { cellOf, findColumn, type MarkdownTable } from '../../../sources/markdown/tables.js';
import { isLineOfDates, windowIn, windowOf, type Window } from './dates.js';
import { labelInCell, labelledHeading } from './labels.js';
import { keyOf } from './task-ids.js';
import { milestoneHeaders, pipeRows, tableRows, textRow, type TaskRow } from './task-rows.js';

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

/** Plans repeat ids in summaries and in prose. The surest place that has a task is its definition. */
enum Certainty {
  Mention,
  TableInSection,
  OwnEntry,
  NamesMilestone,
}

interface Section {
  label: string;
  line: number;
  isMilestone: boolean;
  depth: number;
}

interface Sighting {
  row: TaskRow;
  section: Section;
  certainty: Certainty;
}

export function readPlan(path: string, text: string): PlanText {
  const milestones = new Map<string, PlannedMilestone>();
  const declare = (label: string, line: number, title = ''): PlannedMilestone => {
    const milestone = milestones.get(label) ?? { label, title, line, window: {} };
    if (milestone.title === '' && title !== '') Object.assign(milestone, { title, line });
    milestones.set(label, milestone);
    return milestone;
  };

  const sightings: Sighting[] = [];
  const wholePlan: Section = { label: posix.parse(path).name, line: 1, isMilestone: false, depth: 1 };
  let section = wholePlan;
  let belowHeading = false;
  for (const block of readOutline(path, text)) {
    const rows = rowsOf(block);
    if (block.kind === 'heading' && rows.length === 0) {
      const heading = labelledHeading(block.text);
      const { line, depth } = block;
      const leavesSection = depth <= (section.isMilestone ? section.depth : 2);
      if (heading && (leavesSection || !section.isMilestone)) {
        Object.assign(declare(heading.label, line, heading.title).window, windowIn(block.text));
        section = { label: heading.label, line, isMilestone: true, depth };
        belowHeading = true;
      } else if (leavesSection)
        section = depth === 1 ? wholePlan : { label: block.text, line, isMilestone: false, depth };
    } else if (rows.length > 0) {
      belowHeading = false;
      for (const row of rows) sightings.push({ row, section, certainty: certaintyOf(row, block, section) });
    } else if (block.kind === 'table') {
      for (const { label, line, window } of datedRows(block)) Object.assign(declare(label, line).window, window);
    } else if (belowHeading && section.isMilestone && 'text' in block && isLineOfDates(block.text)) {
      Object.assign(declare(section.label, section.line).window, windowIn(block.text));
    }
  }

  const tasks = definitions(sightings).map(({ row, section }) => {
    const { label } = declare(row.label ?? section.label, row.label === undefined ? section.line : row.line);
    return { ...row, label };
  });
  return { milestones: [...milestones.values()], tasks };
}

function rowsOf(block: OutlineBlock): TaskRow[] {
  if (block.kind === 'table') return tableRows(block);
  if (block.kind === 'html') return [];
  const piped = block.kind !== 'heading' && block.source.includes('|') ? pipeRows(block.source, block.line) : [];
  if (piped.length > 0 || (block.kind !== 'item' && block.kind !== 'heading')) return piped;
  const row = textRow(block.text, block.line, block.kind === 'item' && block.checked === true);
  return row ? [row] : [];
}

function certaintyOf(row: TaskRow, block: OutlineBlock, section: Section): Certainty {
  if (row.label !== undefined) return Certainty.NamesMilestone;
  if (block.kind === 'heading' || (block.kind === 'item' && block.checked !== undefined)) return Certainty.OwnEntry;
  return block.kind === 'table' && section.isMilestone ? Certainty.TableInSection : Certainty.Mention;
}

function definitions(sightings: readonly Sighting[]): Sighting[] {
  // Plain items, and tables outside any milestone, define tasks only in a plan that has no better form.
  const hasBetter = sightings.some(({ certainty }) => certainty !== Certainty.Mention);
  const weight = ({ certainty, section }: Sighting): number =>
    certainty * 2 + Number(section.isMilestone && certainty !== Certainty.NamesMilestone);
  const best = new Map<string, Sighting>();
  for (const sighting of sightings) {
    if (hasBetter && sighting.certainty === Certainty.Mention) continue;
    const key = keyOf(sighting.row.id);
    const rival = best.get(key);
    if (!rival || weight(sighting) > weight(rival)) best.set(key, sighting);
  }
  return [...best.values()].sort((a, b) => a.row.line - b.row.line);
}

/** A table of milestones with their start and close dates. */
function datedRows(table: MarkdownTable): Omit<PlannedMilestone, 'title'>[] {
  const milestone = findColumn(table, [...milestoneHeaders, 'ID']);
  const start = findColumn(table, ['Start', 'Started', 'Start date', 'Opened']);
  const close = findColumn(table, ['Close', 'Closed', 'Close date', 'End', 'Ended', 'End date', 'Completed']);
  if (milestone === undefined || (start ?? close) === undefined) return [];
  return table.rows.flatMap((row) => {
    const label = labelInCell(cellOf(row, milestone), table.headers[milestone] ?? '');
    return label === undefined
      ? []
      : { label, line: row.line, window: windowOf(cellOf(row, start), cellOf(row, close)) };
  });
}
