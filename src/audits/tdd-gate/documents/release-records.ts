/* The documents of phases 6 and 7. */
import { groupBy } from '../../../core/collections.js';
import { entriesOf, hasColumns, reportMissingTable, requireColumns, type ColumnName, type Entry } from './columns.js';
import type { AuditFinding, ManualCheck, Problem, SubPhase } from './feature.js';
import type { Outline } from './sections.js';
import type { CriterionIndex } from './references.js';
import { contentOf, isClosed, layerOf, severityOf, verdictOf } from './vocabulary.js';

export function readSubPhases(outlines: readonly Outline[], problems: Problem[]): SubPhase[] {
  if (!outlines.some(({ tables }) => tables.some((table) => hasColumns(table, 'Sub-phase', 'Result')))) {
    reportMissingTable(outlines, ['Sub-phase', 'Result'], problems);
  }
  return outlines.flatMap((outline) => {
    const entries = outline.tables
      .filter((table) => hasColumns(table, 'Sub-phase') && !hasColumns(table, 'AC'))
      .filter((table) => hasColumns(table, 'Root Cause') || requireColumns(outline, table, ['Result'], problems))
      .flatMap((table) => entriesOf(outline, table));
    const bySubPhase = groupBy(entries, (entry) => entry.cell('Sub-phase') ?? '');

    return [...bySubPhase].flatMap(([name, rows]) => {
      // A later row is a later run.
      const run = rows.findLast((row) => row.cell('Result') !== undefined);
      if (!run) return [];
      const recorded = (column: ColumnName): string | undefined =>
        rows.map((row) => contentOf(row.cell(column))).findLast(Boolean) ?? recordedElsewhere(outline, column);
      const result = run.cell('Result') ?? '';
      const [rootCause, layer] = [recorded('Root Cause'), layerOf(recorded('Layer'))];
      return { path: run.path, line: run.line, name, result, verdict: verdictOf(result), rootCause, layer };
    });
  });
}

/** What the document says for all of its failures, on a line such as `Root cause: …` or in a table of its own. */
function recordedElsewhere(outline: Outline, column: ColumnName): string | undefined {
  const label = new RegExp(`(?:^[-+ ]*|[.;,(] ?)(?:root cause )?${column} ?[:：](.*)`, 'i');
  const lines = outline.sections.flatMap(({ prose }) => prose.map(({ text }) => label.exec(text)?.[1]));
  const cells = outline.tables
    .filter((table) => !hasColumns(table, 'Sub-phase'))
    .flatMap((table) => entriesOf(outline, table).map((entry) => entry.cell(column)));
  return [...lines, ...cells].map(contentOf).find(Boolean);
}

export function readManualChecks(
  outlines: readonly Outline[],
  index: CriterionIndex,
  problems: Problem[],
): ManualCheck[] {
  return outlines
    .flatMap((outline) =>
      outline.tables
        .filter((table) => hasColumns(table, 'AC') || table.rows.some(({ cells }) => /^AC-\w+$/.test(cells[0] ?? '')))
        .filter((table) => requireColumns(outline, table, ['AC', 'Result'], problems))
        .flatMap((table) => entriesOf(outline, table)),
    )
    .flatMap((entry) => {
      const { path, line } = entry;
      const verdict = verdictOf(entry.cell('Result'));
      return index.namedIn(entry.cell('AC') ?? '', entry).map((criterion) => ({ path, line, criterion, verdict }));
    });
}

const findingColumns: ColumnName[] = ['ID', 'Severity', 'Status', 'Description'];

export function readAuditFindings(outlines: readonly Outline[], problems: Problem[]): AuditFinding[] {
  const tables = outlines.flatMap((outline) =>
    outline.tables
      .filter(
        (table) =>
          hasColumns(table, 'ID', 'Status', 'Description') ||
          (['ID', 'Status', 'Description'] as const).some((column) => hasColumns(table, 'Severity', column)),
      )
      .map((table) => ({ outline, table })),
  );
  if (tables.length === 0) reportMissingTable(outlines, findingColumns, problems);
  return tables
    .filter(({ outline, table }) => requireColumns(outline, table, findingColumns, problems))
    .flatMap(({ outline, table }) => entriesOf(outline, table))
    .flatMap((entry) => readFinding(entry, problems) ?? []);
}

function readFinding(entry: Entry, problems: Problem[]): AuditFinding | undefined {
  const { path, line } = entry;
  const [id = '', written = '', status = '', description = ''] = findingColumns.map(
    (column) => entry.cell(column) ?? '',
  );
  const severity = severityOf(written);
  const open = !isClosed(status);
  if (severity) return { path, line, id, severity, open, status, description, layer: layerOf(entry.cell('Layer')) };
  // A row of dashes says that there are no findings.
  if (open && [id, written, status].some(contentOf)) {
    problems.push({ path, line, message: `The severity of \`${id}\`, \`${written}\`, is none of C, H, M, P and L.` });
  }
  return undefined;
}
