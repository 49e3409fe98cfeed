import { countWhile, groupBy } from '../../../core/collections.js';
import {
  definedInRow,
  isOnlyId,
  labelledDefinitions,
  type SpecDefinition,
} from '../../../project/specs/definitions.js';
import type { MarkdownTable } from '../../../sources/markdown/tables.js';
import { namedRows, hasColumns, reportMissingTable, requireColumns } from './columns.js';
import type { GateCriterion, DocumentProblem, Story } from './feature.js';
import type { Outline } from './sections.js';
import { criterionIds, keyOf, moduleOf, storyIdsIn } from './references.js';
import { contentOf, priorityOf } from './vocabulary.js';

export function definesCriteria(table: MarkdownTable): boolean {
  return hasColumns(table, 'Acceptance Criterion') && !hasColumns(table, 'Test Name') && table.rows.some(hasId);
}

export function readStories(outlines: readonly Outline[]): Story[] {
  return outlines.flatMap((outline) =>
    outline.tables
      .filter((table) => hasColumns(table, 'ID', 'User Story') && !table.rows.some(hasId))
      .flatMap((table) => namedRows(outline, table))
      .flatMap((entry) => {
        const [id] = storyIdsIn(entry.cell('ID') ?? '');
        return id ? { id, text: entry.cell('User Story') ?? '', module: contentOf(entry.cell('Module')) } : [];
      }),
  );
}

/** The criteria of phase 1, from all of its modules. */
export function readCriteria(
  outlines: readonly Outline[],
  problems: DocumentProblem[],
  ignored: DocumentProblem[],
): GateCriterion[] {
  const known = problems.length;
  const criteria = outlines.flatMap((outline) => criteriaOf(outline, problems, ignored));
  if (criteria.length === 0 && problems.length === known) {
    reportMissingTable(outlines, ['ID', 'Priority', 'Acceptance Criterion'], problems);
  }
  return [...groupBy(criteria, keyOf).values()].flatMap((sharing) => disambiguate(sharing, problems));
}

/** A table under the criteria's heading that holds their ids is meant as one, whatever its headers. */
function criteriaTables({ sections }: Outline): MarkdownTable[] {
  return sections.flatMap(({ heading, tables }) =>
    tables.filter(
      (table) =>
        (hasColumns(table, 'Acceptance Criterion') && !hasColumns(table, 'Test Name')) ||
        (table.rows.some(hasId) && (/^acceptance criteria/i.test(heading.text) || hasColumns(table, 'Priority'))),
    ),
  );
}

function hasId({ cells }: { cells: string[] }): boolean {
  return cells.some((cell) => isOnlyId(cell, criterionIds()));
}

/** A table gives each criterion's priority and story in columns, and is checked for them. Other forms need neither. */
function criteriaOf(outline: Outline, problems: DocumentProblem[], ignored: DocumentProblem[]): GateCriterion[] {
  const definitions = labelledDefinitions(outline.document, criterionIds());
  const retiredLines = new Set(definitions.flatMap(({ retired, line }) => (retired ? line : [])));
  const tabled = criteriaTables(outline)
    .flatMap((table) => readTable(outline, table, problems, ignored))
    .filter(({ line }) => !retiredLines.has(line));
  const keys = new Set(tabled.map(keyOf));
  const others = definitions
    .filter(({ retired, id }) => !retired && !keys.has(keyOf({ id })))
    .flatMap((one) => [one, ...(one.repeats ?? [])].map(({ line }) => fromProse(outline, { ...one, line })));
  return [...tabled, ...others].sort((a, b) => a.line - b.line);
}

/** Reads `- AC-1 (Secondary, US-2): …`. The story may also be named by the heading above. */
function fromProse({ path, sections }: Outline, { id, line, wording }: SpecDefinition): GateCriterion {
  const tags = /^[([]([^()[\]]*)[)\]]|[([]([^()[\]]*)[)\]]\.?$/.exec(wording)?.slice(1).join('') ?? '';
  const written = tags.split(/[,;] ?/).find((tag) => !tag.includes(' ') && priorityOf(tag));
  const heading = sections[countWhile(sections, (section) => section.heading.line < line) - 1]?.heading.text ?? '';
  const stories = [tags, heading].map(storyIdsIn).find((ids) => ids.length > 0) ?? [];
  return { path, line, id, stories, priority: priorityOf(written) ?? 'core', text: wording, marks: {} };
}

function readTable(
  outline: Outline,
  table: MarkdownTable,
  problems: DocumentProblem[],
  ignored: DocumentProblem[],
): GateCriterion[] {
  requireColumns(outline, table, ['Priority', 'Acceptance Criterion'], problems);
  return namedRows(outline, table).flatMap((entry) => {
    const { path, line, cells } = entry;
    const defined = definedInRow(table, entry.row, criterionIds());
    if (defined?.retired || entry.source('ID')?.startsWith('~~')) return [];
    const id = defined?.mention.id;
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
function disambiguate(sharing: GateCriterion[], problems: DocumentProblem[]): GateCriterion[] {
  const distinct: GateCriterion[] = [];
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
