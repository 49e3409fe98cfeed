import { enumerateAsCode } from '../../../core/wording.js';
import { findColumn, type MarkdownTable, type TableRow } from '../../../sources/markdown/tables.js';
import type { DocumentProblem } from './feature.js';
import type { Outline } from './sections.js';

/** The headers that each column may have, by the name that messages use. The earlier header wins. */
const headers = {
  ID: ['id', 'ac id', 'us id', 'finding id', 'ac', 'us', '#', 'no', 'finding'],
  Priority: ['priority'],
  'User Story': ['user story', 'us', 'story', 'user stories'],
  'Acceptance Criterion': ['acceptance criterion', 'acceptance criteria', 'criterion', 'criteria', 'ac description'],
  AC: ['ac', 'acs', 'ac id', 'phase 1 ac', 'acceptance criterion', 'acceptance criteria', 'criterion', 'criteria'],
  Component: ['component', 'components', 'component name', 'primary component', 'covered by'],
  'Serves Phase 1 ACs': ['serves phase 1 acs', 'serves acs', 'serves', 'acs served', 'acs', 'ac', 'phase 1 ac'],
  Files: ['files', 'file', 'source files', 'source file', 'implementation files'],
  Module: ['module'],
  'Design Element': ['design element'],
  'Test Type': ['test type', 'type'],
  'Test File': ['test file', 'test files', 'file'],
  'Test Name': ['test name', 'test names', 'test', 'verification method'],
  'Sub-phase': ['sub-phase', 'phase'],
  Result: ['result', 'outcome', 'status'],
  'Root Cause': ['root cause', 'cause'],
  Layer: ['layer', 'root cause layer', 'cause layer'],
  Severity: ['severity', 'sev'],
  Status: ['status', 'state'],
  Description: ['description', 'summary'],
} satisfies Record<string, string[]>;

export type ColumnName = keyof typeof headers;

export interface NamedRow {
  path: string;
  line: number;
  row: TableRow;
  cells: string[];
  /** Undefined where the table has no such column. */
  cell(column: ColumnName): string | undefined;
  /** The cell with its markup. */
  source(column: ColumnName): string | undefined;
}

export function hasColumns(table: MarkdownTable, ...columns: ColumnName[]): boolean {
  return columns.every((column) => positionOf(table, column) !== undefined);
}

export function namedRows({ path }: Outline, table: MarkdownTable): NamedRow[] {
  const pick = (cells: string[], column: ColumnName): string | undefined => {
    const position = positionOf(table, column);
    return position === undefined ? undefined : (cells[position] ?? '');
  };
  return table.rows
    .filter(({ cells }) => cells.some(Boolean))
    .map((row) => ({
      path,
      line: row.line,
      row,
      cells: row.cells,
      cell: (column) => withoutStruck(pick(row.cells, column), pick(row.sources, column)),
      source: (column) => pick(row.sources, column),
    }));
}

/** "~~M~~ H" is an H. */
function withoutStruck(text: string | undefined, source = ''): string | undefined {
  const struck = source.includes('~~') ? (source.match(/~~[^~]+~~/g) ?? []) : [];
  return struck.reduce((rest, part) => rest?.replace(part.replace(/[~*`]/g, ''), '').trim(), text);
}

/** Reports the columns that the table lacks, and says whether it has them all. */
export function requireColumns(
  outline: Outline,
  table: MarkdownTable,
  columns: ColumnName[],
  problems: DocumentProblem[],
): boolean {
  const missing = columns.filter((column) => !hasColumns(table, column));
  if (missing.length === 0) return true;
  const lack = `has no ${enumerateAsCode(missing)} ${missing.length > 1 ? 'columns' : 'column'}.`;
  const alike = problems.find(({ path, message }) => path === outline.path && message.includes(lack));
  if (alike?.line === table.line) return false;
  // One finding for all the tables of a file that share a fault.
  if (alike)
    alike.message = `${alike.message.slice(0, -1)}${alike.message.endsWith(lack) ? '. The same at line' : ','} ${table.line}.`;
  else problems.push({ path: outline.path, line: table.line, message: `The table at line ${table.line} ${lack}` });
  return false;
}

/** For a document with no table of the kind that it needs: reports the table that comes closest, if any does. */
export function reportMissingTable(
  outlines: readonly Outline[],
  columns: ColumnName[],
  problems: DocumentProblem[],
): void {
  const [closest] = outlines
    .flatMap((outline) => outline.tables.map((table) => ({ outline, table })))
    .map((found) => ({ ...found, shared: columns.filter((column) => hasColumns(found.table, column)).length }))
    .filter(({ shared }) => shared >= columns.length / 2 && shared < columns.length)
    .sort((a, b) => b.shared - a.shared);
  if (closest) requireColumns(closest.outline, closest.table, columns, problems);
  else if (outlines[0]) {
    const [only, ...others] = outlines[0].tables;
    const line = only && others.length === 0 ? only.line : 1;
    problems.push({
      path: outlines[0].path,
      line,
      message: `There is no table with the columns ${enumerateAsCode(columns)}.`,
    });
  }
}

const positions = new WeakMap<MarkdownTable, Map<ColumnName, number | undefined>>();

function positionOf(table: MarkdownTable, column: ColumnName): number | undefined {
  const known = positions.get(table) ?? new Map<ColumnName, number | undefined>();
  if (!known.has(column)) positions.set(table, known.set(column, findColumn(table, headers[column])));
  return known.get(column);
}
