import { groupBy } from '../../../core/collections.js';
import type { MarkdownTable } from '../../../sources/markdown/tables.js';
import { entriesOf, hasColumns, reportMissingTable, requireColumns } from './columns.js';
import type { Criterion, Problem, Story } from './feature.js';
import type { Outline } from './sections.js';
import { keyOf, moduleOf, soleCriterionId, storyIdsIn } from './references.js';
import { contentOf, priorityOf } from './vocabulary.js';

export function definesCriteria(table: MarkdownTable): boolean {
  return hasColumns(table, 'Acceptance Criterion') && !hasColumns(table, 'Test Name') && table.rows.some(idIn);
}

export function readStories(outlines: readonly Outline[]): Story[] {
  return outlines.flatMap((outline) =>
    outline.tables
      .filter((table) => hasColumns(table, 'ID', 'User Story') && !table.rows.some(idIn))
      .flatMap((table) => entriesOf(outline, table))
      .flatMap((entry) => {
        const [id] = storyIdsIn(entry.cell('ID') ?? '');
        return id ? { id, text: entry.cell('User Story') ?? '', module: contentOf(entry.cell('Module')) } : [];
      }),
  );
}

/** The criteria of phase 1, from all of its modules. */
export function readCriteria(outlines: readonly Outline[], problems: Problem[], ignored: Problem[]): Criterion[] {
  const known = problems.length;
  const criteria = outlines.flatMap((outline) =>
    criteriaTables(outline).flatMap((table) => readTable(outline, table, problems, ignored)),
  );
  if (criteria.length === 0 && problems.length === known) {
    reportMissingTable(outlines, ['ID', 'Priority', 'Acceptance Criterion'], problems);
  }
  return [...groupBy(criteria, keyOf).values()].flatMap((sharing) => tellApart(sharing, problems));
}

/** A table under the criteria's heading that holds their ids is meant as one, whatever its headers. */
function criteriaTables({ sections }: Outline): MarkdownTable[] {
  return sections.flatMap(({ heading, tables }) =>
    tables.filter(
      (table) =>
        (hasColumns(table, 'Acceptance Criterion') && !hasColumns(table, 'Test Name')) ||
        (table.rows.some(idIn) && (/^acceptance criteria/i.test(heading.text) || hasColumns(table, 'Priority'))),
    ),
  );
}

function idIn({ cells }: { cells: string[] }): string | undefined {
  return cells.map(soleCriterionId).find(Boolean);
}

function readTable(outline: Outline, table: MarkdownTable, problems: Problem[], ignored: Problem[]): Criterion[] {
  requireColumns(outline, table, ['Priority', 'Acceptance Criterion'], problems);
  return entriesOf(outline, table).flatMap((entry) => {
    const { path, line, cells } = entry;
    const isStruckOut = entry.source('ID')?.startsWith('~~');
    if (isStruckOut) return [];
    const id = idIn(entry);
    if (id === undefined) {
      // A row with one cell filled is a caption.
      if (cells.filter(Boolean).length > 1) problems.push({ path, line, message: 'This row has no id like `AC-1`.' });
      return [];
    }
    const written = entry.cell('Priority');
    const priority = priorityOf(written);
    if (written !== undefined && priority === undefined) {
      const message = `The priority of ${id}, \`${written}\`, is neither Core nor Secondary. It counts as Core.`;
      ignored.push({ path, line, message });
    }
    const text = entry.cell('Acceptance Criterion') ?? '';
    const stories = storyIdsIn(entry.cell('User Story') ?? '');
    return { path, line, id, stories, priority: priority ?? 'core', text, marks: {} };
  });
}

/** Modules may each count from AC-1. Within one file, a repeated id is a mistake. */
function tellApart(sharing: Criterion[], problems: Problem[]): Criterion[] {
  const distinct: Criterion[] = [];
  for (const criterion of sharing) {
    const { id, path, line, text } = criterion;
    const earlier = distinct.find((other) => other.path === path);
    if (earlier) problems.push({ path, line, message: `${id} is already defined at line ${earlier.line}.` });
    // An index may repeat what a module defines.
    else if (!distinct.some((other) => other.text === text)) distinct.push(criterion);
  }
  if (distinct.length === 1) return distinct;
  return distinct.map((criterion) => ({ ...criterion, id: `${moduleOf(criterion.path)}/${criterion.id}` }));
}
