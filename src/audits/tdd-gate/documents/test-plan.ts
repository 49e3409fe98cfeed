import { memoize, uniq } from 'es-toolkit';
import type { MarkdownTable } from '../../../sources/markdown/tables.js';
import { idGrammar, testCasePrefix } from '../../../project/specs/ids.js';
import { namedRows, hasColumns, reportMissingTable, requireColumns, type NamedRow } from './columns.js';
import type { PlannedTest, DocumentProblem } from './feature.js';
import type { Outline } from './sections.js';
import type { CriterionIndex } from './references.js';
import { contentOf, itemsOf, testTypeOf } from './vocabulary.js';

const testCaseIds = memoize(() => idGrammar([testCasePrefix]));

export function isCoverageMatrix(table: MarkdownTable): boolean {
  return hasColumns(table, 'AC', 'Test Name');
}

/** The rows of phase 3's two matrices: requirements to tests, and design to tests. */
export function readPlannedTests(
  outlines: readonly Outline[],
  index: CriterionIndex,
  problems: DocumentProblem[],
): PlannedTest[] {
  const known = problems.length;
  const planned = outlines.flatMap((outline) =>
    outline.sections.flatMap(({ heading, tables }) =>
      tables.flatMap((table, position) => {
        const ofDesign = hasColumns(table, 'Design Element');
        const isIntended =
          isCoverageMatrix(table) ||
          hasColumns(table, 'AC', 'Test File') ||
          (position === 0 && /^requirements coverage matrix/i.test(heading.text));
        if (!ofDesign && !isIntended) return [];
        if (!requireColumns(outline, table, ofDesign ? ['Test Name'] : ['AC', 'Test Name'], problems)) return [];

        const tests = namedRows(outline, table).map((entry) => readRow(entry, index));
        if (tests.some(({ type }) => type !== 'manual')) requireColumns(outline, table, ['Test File'], problems);
        return tests;
      }),
    ),
  );
  if (problems.length === known && !outlines.some(({ tables }) => tables.some(isCoverageMatrix))) {
    reportMissingTable(outlines, ['AC', 'Test File', 'Test Name'], problems);
  }
  return planned;
}

function readRow(entry: NamedRow, index: CriterionIndex): PlannedTest {
  return {
    path: entry.path,
    line: entry.line,
    criteria: index.namedIn(entry.cell('AC') ?? '', entry),
    designElement: contentOf(entry.cell('Design Element')),
    type: testTypeOf(entry.cell('Test Type')),
    files: itemsOf(entry.source('Test File')),
    title: entry.cell('Test Name') ?? '',
    names: testNamesIn(entry.source('Test Name') ?? ''),
  };
}

/** Spells out `TC-05–TC-09`, and takes `TC-01 (implicit via TC-16)` for the test that it points to. */
function testNamesIn(source: string): string[] {
  const names = itemsOf(source.replace(/\bTC-\w{1,8} \((?:\w{1,12} )?(?:via|by) (TC-\w{1,8})\)/g, '$1'));
  const isRange = (name: string): boolean => /^TC-\w+ ?[.…–\ufffd~-]{1,3} ?(TC-)?\d\w*$/.test(name);
  return uniq(
    names.flatMap((name) =>
      isRange(name)
        ? testCaseIds()
            .find(name)
            .map(({ id }) => id)
        : name,
    ),
  );
}
