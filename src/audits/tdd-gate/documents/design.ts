import type { MarkdownTable } from '../../../sources/markdown/tables.js';
import { namedRows, hasColumns, reportMissingTable, requireColumns } from './columns.js';
import type { Component, DocumentProblem } from './feature.js';
import type { Outline } from './sections.js';
import type { CriterionIndex } from './references.js';
import { contentOf, itemsOf } from './vocabulary.js';

function tracesComponents(table: MarkdownTable): boolean {
  return hasColumns(table, 'Component', 'Serves Phase 1 ACs');
}

export function isComponentBreakdown(table: MarkdownTable): boolean {
  return tracesComponents(table) && table.headers.some((header) => /^serves/i.test(header));
}

/** The components of phase 2. A design with no breakdown may still map each criterion to its components. */
export function readComponents(
  outlines: readonly Outline[],
  index: CriterionIndex,
  problems: DocumentProblem[],
): Component[] {
  const known = problems.length;
  const components = outlines.flatMap((outline) => {
    const meant = outline.sections.flatMap(({ heading, tables }) =>
      /^component breakdown$/i.test(heading.text) ? tables.slice(0, 1) : [],
    );
    for (const table of meant) requireColumns(outline, table, ['Component', 'Serves Phase 1 ACs'], problems);

    const breakdowns = outline.tables.filter(isComponentBreakdown);
    const tables = breakdowns.length > 0 ? breakdowns : outline.tables.filter(tracesComponents);
    return tables
      .flatMap((table) => namedRows(outline, table))
      .flatMap((entry): Component | [] => {
        const name = contentOf(entry.cell('Component'));
        const files = entry.source('Files');
        const served = entry.cell('Serves Phase 1 ACs') ?? '';
        if (name === undefined) return [];
        return {
          path: entry.path,
          line: entry.line,
          name,
          serves: /^all(?: ACs)?$/i.test(served) ? [...index.all] : index.namedIn(served, entry),
          files: files === undefined ? undefined : itemsOf(files),
          module: contentOf(entry.cell('Module')),
        };
      });
  });
  if (problems.length === known && !outlines.some(({ tables }) => tables.some(tracesComponents))) {
    reportMissingTable(outlines, ['Component', 'Serves Phase 1 ACs'], problems);
  }
  return components;
}
