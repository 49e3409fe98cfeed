/* The documents of phases 6 and 7. */
import { memoize } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import type { MarkdownTable, TableRow } from '../../../sources/markdown/tables.js';
import {
  namedRows,
  hasColumns,
  reportMissingTable,
  requireColumns,
  type ColumnName,
  type NamedRow,
} from './columns.js';
import type { AuditFinding, ManualCheck, DocumentProblem, SubPhase } from './feature.js';
import type { Outline } from './sections.js';
import type { CriterionIndex } from './references.js';
import { contentOf, isClosed, layerOf, severityOf, verdictOf } from './vocabulary.js';

export function readSubPhases(outlines: readonly Outline[], problems: DocumentProblem[]): SubPhase[] {
  if (!outlines.some(({ tables }) => tables.some((table) => hasColumns(table, 'Sub-phase', 'Result')))) {
    reportMissingTable(outlines, ['Sub-phase', 'Result'], problems);
  }
  return outlines.flatMap((outline) => {
    const ofSubPhases = outline.tables
      .filter((table) => hasColumns(table, 'Sub-phase') && !hasColumns(table, 'AC'))
      .filter((table) => hasColumns(table, 'Root Cause') || requireColumns(outline, table, ['Result'], problems));
    const entries = ofSubPhases.flatMap((table) => namedRows(outline, table));
    const byName = groupBy(entries, (entry) => entry.cell('Sub-phase'));
    const recordedFor = memoize((column: ColumnName) => {
      const elsewhere = recordedElsewhere(outline, column);
      return memoize(
        (name: string) =>
          byName
            .get(name)
            ?.map((row) => contentOf(row.cell(column)))
            .find(Boolean) ?? elsewhere,
      );
    });
    const subPhaseOf = (entry: NamedRow, name: string): SubPhase => {
      const { path, line } = entry;
      const recorded = (column: ColumnName): string | undefined =>
        contentOf(entry.cell(column)) || recordedFor(column)(name);
      const result = entry.cell('Result') ?? '';
      const [rootCause, layer] = [recorded('Root Cause'), layerOf(recorded('Layer'))];
      return { path, line, name, result, verdict: verdictOf(result), rootCause, layer };
    };

    const runs = ofSubPhases
      .filter((table) => hasColumns(table, 'Result'))
      .flatMap((table) =>
        namedRows(outline, table).map((entry) => ({
          check: checkOf(table, entry),
          subPhase: subPhaseOf(entry, entry.cell('Sub-phase') ?? ''),
        })),
      );
    // A later run of the same check replaces a failure, once its cause is recorded.
    const lastRun = new Map(runs.map(({ check }, index) => [check, index]));
    const standing = runs.filter(
      ({ check, subPhase: { rootCause, layer } }, index) => !(rootCause && layer) || lastRun.get(check) === index,
    );
    // A checklist beside the sub-phases need not be complete, but what fails in it has failed.
    const otherFailures = outline.tables
      .filter((table) => !ofSubPhases.includes(table) && !hasColumns(table, 'AC') && !hasColumns(table, 'Root Cause'))
      .flatMap((table) => namedRows(outline, table))
      .filter((entry) => verdictOf(entry.cell('Result')) === 'failed')
      .map((entry) => subPhaseOf(entry, entry.cells.find((cell) => /\p{L}/u.test(cell)) ?? ''));
    return [...standing.map(({ subPhase }) => subPhase), ...otherFailures];
  });
}

/** What a row has checked. One sub-phase may have a row for the lint and another for the build. */
function checkOf({ headers }: MarkdownTable, { cells }: NamedRow): string {
  const ofOneRun = /result|outcome|status|cause|layer|\b(?:run|attempt|date|time)\b/i;
  return cells.filter((cell, index) => cell !== '' && !ofOneRun.test(headers[index] ?? '')).join('|');
}

/** What the document says for all of its failures, on a line such as `Root cause: …` or in a table of its own. */
function recordedElsewhere(outline: Outline, column: ColumnName): string | undefined {
  const label = new RegExp(`(?:^[-+ ]*|[.;,(] ?)(?:root cause )?${column} ?[:：](.*)`, 'i');
  const lines = outline.sections.flatMap(({ prose }) => prose.map(({ text }) => label.exec(text)?.[1]));
  const cells = outline.tables
    .filter((table) => !hasColumns(table, 'Sub-phase'))
    .flatMap((table) => namedRows(outline, table).map((entry) => entry.cell(column)));
  return [...lines, ...cells].map(contentOf).find(Boolean);
}

export function readManualChecks(
  outlines: readonly Outline[],
  index: CriterionIndex,
  problems: DocumentProblem[],
): ManualCheck[] {
  return outlines
    .flatMap((outline) =>
      outline.tables
        .filter((table) => hasColumns(table, 'AC') || table.rows.some(({ cells }) => /^AC-\w+$/.test(cells[0] ?? '')))
        .filter((table) => requireColumns(outline, table, ['AC', 'Result'], problems))
        .flatMap((table) => namedRows(outline, table)),
    )
    .flatMap((entry) => {
      const { path, line } = entry;
      const verdict = verdictOf(entry.cell('Result'));
      const criteria = index.namedIn(entry.cell('AC') ?? '', entry);
      if (verdict === 'failed' && criteria.length === 0) {
        problems.push({ path, line, message: 'This manual check failed, and names no criterion of this feature.' });
      }
      return criteria.map((criterion) => ({ path, line, criterion, verdict }));
    });
}

const findingColumns: ColumnName[] = ['ID', 'Severity', 'Status', 'Description'];

export function readAuditFindings(outlines: readonly Outline[], problems: DocumentProblem[]): AuditFinding[] {
  const tables = outlines.flatMap((outline) =>
    outline.tables.filter(listsFindings).map((table) => ({ outline, table })),
  );
  if (tables.length === 0) reportMissingTable(outlines, findingColumns, problems);
  return tables
    .filter(({ outline, table }) => requireColumns(outline, table, findingColumns, problems))
    .flatMap(({ outline, table }) => namedRows(outline, table))
    .flatMap((entry) => readFinding(entry, problems) ?? []);
}

/** As opposed to a legend of the severities, a count of them, or a checklist. */
function listsFindings(table: MarkdownTable): boolean {
  const isOpenAndSevere = ({ cells }: TableRow): boolean =>
    cells.some((cell) => /^open$/i.test(cell)) && cells.some((cell) => /^(?:C|H|critical|high)$/i.test(cell));
  const hasOpenRow = table.rows.some(({ cells }) => cells.some((cell) => /^open$/i.test(cell)));
  return (
    hasColumns(table, 'ID', 'Severity') ||
    hasColumns(table, 'Severity', 'Status', 'Description') ||
    (hasColumns(table, 'ID', 'Description') && hasOpenRow) ||
    table.rows.some(isOpenAndSevere)
  );
}

function readFinding(entry: NamedRow, problems: DocumentProblem[]): AuditFinding | undefined {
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
