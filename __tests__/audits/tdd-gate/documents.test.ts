import { describe, expect, it } from '@jest/globals';
import { mayStartFeature } from '../../../src/audits/tdd-gate/documents/find-documents.js';
import { readFeatures } from '../../../src/audits/tdd-gate/documents/read-features.js';
import { suggestSplit } from '../../../src/audits/tdd-gate/gates/split.js';
import { featureTemplates } from '../../../src/audits/tdd-gate/templates.js';
import { idGrammar } from '../../../src/project/specs/ids.js';
import { readSpec } from '../../../src/project/specs/spec-document.js';
import { renderSavedFile } from '../../../src/report/saved-file.js';
import { featureFiles, folder, gate, reviewLog, table } from './project.js';

const read = (files: Record<string, string>) => readFeatures(new Map(Object.entries(files)));
const criteria = (...ids: string[]) =>
  table(
    ['#', 'User Story', 'Priority', 'Acceptance Criterion'],
    ...ids.map((id) => [id, 'US-1', 'Core', `${id} of ${ids.length}`]),
  );
const ready = featureFiles([{}, {}]);
const p1 = `${folder}/p1-requirements.md`;

describe('finding features', () => {
  it('leaves out a Kiro spec with the title of a phase 1 document', async () => {
    const title = '# Requirements Document: Login\n';
    const starts = (text: string) => mayStartFeature('.kiro/specs/login/requirements.md', text);
    expect([await starts(title), await starts(`${title}### Requirement 1: Lock\n`)]).toEqual([true, false]);
  });

  it('groups documents with other names by their subject, their name or what they cite', () => {
    const { features, strays } = read({
      'plans/01-needs.md': `# Requirements Document: Gift cards\n${criteria('AC-1')}`,
      'plans/02-how.md': '# Technical Solution: Gift cards',
      'plans/03-checks.md': '# Test Plan\nBased on: 02-how.md',
      'plans/Till-Requirements.md': criteria('AC-1'),
      'plans/Till-TestPlan.md': '# Test Plan',
      'plans/reviews.md': `# Review Records\n**Document**: 01-needs.md\n${reviewLog(1, 0, 0)}## Phase 3 (Till-TestPlan.md)\n### Round 1\nM: 1`,
      'plans/other.md': '# Test Plan: Something else',
      'README.md': '# Requirements\nNode 20',
    });
    expect(
      features.map(({ id, documents, reviews, reportPath }) => [
        id,
        [...documents.keys()],
        reviews.map(({ phase }) => phase),
        reportPath,
      ]),
    ).toEqual([
      ['Till', [1, 3], [3], 'plans/Till-p8-acceptance-report.md'],
      ['needs', [1, 2, 3], [1], 'plans/needs-p8-acceptance-report.md'],
    ]);
    expect(strays).toContain('plans/other.md');
  });

  it("does not take other people's documents for a feature", async () => {
    const files = {
      'bugs/p1-outages.md': '# Outages',
      '240101-trip/notes.md': '# Notes',
      'spec.md': table(['ID', 'Criterion'], ['AC-1', 'x']),
    };
    await expect(gate(files)).rejects.toThrow('no pipeline documents');
  });

  it('flags a folder or a file off the convention, and still reads it', async () => {
    for (const files of [
      featureFiles([{}], 'docs/cart'),
      { ...ready, [p1]: null, [`${folder}/requirements.md`]: ready[p1]! },
    ]) {
      const { feature, findings } = await gate(files);
      expect([feature.decision, findings.map(({ rule }) => rule)]).toEqual(['go', ['off-convention-name']]);
    }
  });

  it('flags a skipped phase once', async () => {
    const early = {
      ...ready,
      [`${folder}/p2-design.md`]: null,
      [`${folder}/p6-pre-release.md`]: null,
      [`${folder}/p7-audit.md`]: null,
    };
    expect((await gate(early)).warnings).toEqual(['skipped-phase']);
  });

  it('passes over its own report, and over what `documents` excludes', async () => {
    const first = await gate(ready);
    const report = renderSavedFile(first.saved![0]!, { prefix: '', repositoryUrl: undefined });
    const files = { ...ready, [first.saved![0]!.path]: report, 'examples/260101-x/p1-a.md': '' };
    expect((await gate(files, { documents: ['!examples/**'] })).result).toEqual(first.result);
  });

  it('merges split modules, and keeps apart the criteria that share an id', () => {
    const home = '.tdd-pipeline/260314-cart';
    const design = (cell: string) => table(['Component', 'Serves ACs'], ['Part', cell]);
    const [feature, ...others] = read({
      [`${folder}/p7-audit.md`]: '',
      [`${home}/phase-1/index.md`]: '# Index',
      [`${home}/phase-1/modules/pay.md`]: criteria('AC-1', 'AC-2'),
      [`${home}/phase-1/modules/ship.md`]: criteria('AC-1'),
      [`${home}/phase-2/index.md`]: design('pay/AC-1, AC-2'),
      [`${home}/phase-2/modules/other.md`]: design('AC-1'),
      [`${home}/phase-2/modules/ship.md`]: design('AC-1'),
    }).features;
    expect(others).toEqual([]);
    expect(feature?.components.map(({ serves }) => serves.map(({ id }) => id))).toEqual([
      ['pay/AC-1', 'AC-2'],
      [],
      ['ship/AC-1'],
    ]);
    expect(feature?.ignored).toMatchObject([{ message: expect.stringContaining('Several modules define `AC-1`') }]);
  });

  it('reads its own templates as a pending feature with no fault, and never as a go', async () => {
    const templates = featureTemplates(folder);
    const fresh = await gate(templates);
    expect([fresh.feature.decision, fresh.warnings, fresh.errors]).toEqual(['pending', ['no-review-log'], []]);
    const renamed = await gate(
      Object.fromEntries(Object.entries(templates).map(([path, text]) => [path.replace('.template', ''), text])),
    );
    expect(renamed.errors).toContain('sub-phase-not-passed');
    expect(renamed.errors).not.toContain('unreadable-table');
  });
});

describe('criteria outside tables', () => {
  const list =
    '## US-1 Totals\n\n- AC-1: Sums\n- **AC-2** (Secondary, US-2): Rounds\n- ~~AC-3: Old~~\n\n### AC-4\n\nTaxes\n';

  it('are those that drift reads', () => {
    const [feature] = read({ [p1]: list }).features;
    expect(feature.criteria).toMatchObject([
      { id: 'AC-1', line: 3, text: 'Sums', priority: 'core', stories: ['US-1'] },
      { id: 'AC-2', priority: 'secondary', stories: ['US-2'] },
      { id: 'AC-4', text: 'Taxes', priority: 'core' },
    ]);
    const current = readSpec(p1, list, idGrammar()).criteria.filter(({ retired }) => !retired);
    expect(feature.criteria.map(({ id }) => id)).toEqual(current.map(({ id }) => id));
    expect(feature.problems.get(1)).toEqual([]);
  });

  it('are judged like those of a table', async () => {
    expect((await gate({ ...ready, [p1]: '- AC-1: Sums\n- AC-2: Rounds' })).feature.decision).toBe('go');
    expect((await gate({ ...ready, [p1]: `${ready[p1]}\n- AC-3: Has no test` })).feature.decision).toBe('no-go');
  });

  it('may elaborate on a row, but not share an id', () => {
    expect(read({ [p1]: `**AC-1**: In detail\n\n${criteria('AC-1')}` }).features[0].criteria).toHaveLength(1);
    expect(read({ [p1]: '- AC-1: Sums\n- AC-1: Rounds' }).features[0].problems.get(1)).toMatchObject([{ line: 2 }]);
  });
});

describe('tables', () => {
  it.each([
    ['p1-requirements.md', 'Priority', 'Rank', 1],
    ['p1-requirements.md', 'Acceptance Criterion', 'Rule', 1],
    ['p2-design.md', 'Serves Phase 1 ACs', 'For', 1],
    ['p3-test-plan.md', 'Test Name', 'Case', 1],
    ['p3-test-plan.md', 'Test File', 'Where', 1],
    ['p6-pre-release.md', 'Result', 'Went', 1],
    ['p7-audit.md', 'Severity', 'Weight', 1],
    ['p7-audit.md', 'Status', 'Now', 1],
  ])('names the line of a table in %s that lacks %s, and does not pass it', async (name, column, instead, line) => {
    const path = `${folder}/${name}`;
    const { findings, feature } = await gate({ ...ready, [path]: ready[path]!.replace(column, instead) });
    const message = `The table at line ${line} has no \`${column}\` column.`;
    expect(findings).toContainEqual({ rule: 'unreadable-table', level: 'error', path, line, message });
    expect(feature.decision).toBe('no-go');
  });

  it.each(['p1-requirements.md', 'p6-pre-release.md', 'p7-audit.md'])(
    'does not pass %s with no table',
    async (name) => {
      expect((await gate({ ...ready, [`${folder}/${name}`]: '# All is well' })).errors).toContain('unreadable-table');
    },
  );

  it('reads columns in any order and case, and cells in any language', () => {
    const text = table(
      ['ACCEPTANCE CRITERION', 'priority', 'id'],
      ['购物车为空时 a \\| b', '次要', '**AC-01**'],
      ['Größe', 'Kern', '`AC-I2`'],
      ['Old', 'Core', '~~AC-3~~'],
    );
    expect(read({ [p1]: text }).features[0]?.criteria).toMatchObject([
      { id: 'AC-01', priority: 'secondary', text: '购物车为空时 a | b' },
      { id: 'AC-I2', priority: 'core' },
    ]);
  });

  it.each(['\n', '<!-- more -->\n'])('keeps the rows after %j', (gap) => {
    const text = criteria('AC-1', 'AC-2', 'AC-3').replace('| AC-2', `${gap}| AC-2`);
    expect(read({ [p1]: text }).features[0]?.criteria).toMatchObject([
      { line: 3 },
      { id: 'AC-2', line: 5 },
      { id: 'AC-3', line: 6 },
    ]);
  });

  it('takes "All" for every criterion, and a test file for the component that it is named after', async () => {
    const files = featureFiles([{}, {}]);
    const matrix = table(['Design Element', 'Test File', 'Test Name'], ['total()', 'cart.test.js', 'other']);
    const { findings } = await gate({
      ...files,
      [`${folder}/p2-design.md`]: table(['Component', 'Serves'], ['cart.js', 'All'], ['tax.js', 'AC-1']),
      [`${folder}/p3-test-plan.md`]: `${files[`${folder}/p3-test-plan.md`]}\n${matrix}`,
    });
    expect(findings.map(({ message }) => message)).toEqual(['No row of the design matrix names `tax.js`.']);
  });

  it('takes stray pipes for no table', () => {
    expect(read({ [p1]: `|\n\n|--|\n\n${criteria('AC-1')}` }).features[0]?.criteria).toHaveLength(1);
  });

  it('reports a row with no id, and an id that is used twice', () => {
    expect(read({ [p1]: criteria('AC-1', 'two', 'AC-01') }).features[0]?.problems.get(1)).toMatchObject([
      { line: 4 },
      { line: 5 },
    ]);
  });

  it.each([
    ['AC-1, 3', 2],
    ['AC-1~AC-3', 3],
    ['AC-I1..I2 (both)', 2],
    ['AC-10', 0],
  ])('reads the reference %s', (cell, amount) => {
    const design = table(['Component', 'Serves ACs'], ['Cart', cell]);
    const [feature] = read({
      [p1]: criteria('AC-1', 'AC-2', 'AC-3', 'AC-I1', 'AC-I2'),
      [`${folder}/p2-a.md`]: design,
    }).features;
    expect(feature?.components[0]?.serves).toHaveLength(amount);
  });
});

describe('the split', () => {
  const splitOf = (amount: number, modules = 0, design = '') => {
    const numbers = Array.from({ length: amount }, (_, index) => index + 1);
    const stories = table(
      ['#', 'User Story', 'Module'],
      ...numbers.map((n) => [`US-${n}`, 'x', modules ? `m${n % modules}` : '']),
    );
    const rows = table(
      ['#', 'US', 'Priority', 'Criterion'],
      ...numbers.map((n) => [`AC-${n}`, `US-${n}`, 'Core', 'x']),
    );
    return suggestSplit(read({ [p1]: `${stories}\n${rows}`, [`${folder}/p2-a.md`]: design }).features[0]!);
  };

  it.each([
    [4, 0, undefined],
    [4, 2, undefined],
    [3, 3, 3],
    [5, 0, 3],
    [8, 2, 4],
    [30, 0, 7],
    [9, 9, 7],
  ])('%i stories in %i modules make %s', (amount, modules, expected) => {
    const split = splitOf(amount, modules);
    expect(split?.modules.length).toBe(expected);
    expect(split?.modules.flatMap(({ stories }) => stories).length).toBe(expected && amount);
  });

  it('groups the stories that share a component', () => {
    const design = table(['Component', 'Serves ACs'], ['A', 'AC-1, AC-4'], ['B', 'AC-2, AC-6'], ['C', 'AC-3, AC-5']);
    expect(splitOf(6, 0, design)?.modules.map(({ stories }) => stories.join())).toEqual([
      'US-1,US-4',
      'US-2,US-6',
      'US-3,US-5',
    ]);
  });
});

test.each([
  '| # | Acceptance Criterion |',
  '| # | **Criteria** (testable) |',
  '| # | _AC Description_ |',
  '| # | <b>Criterion</b> |',
  '| # | [Criterion](terms.md) |',
  'No | Criterion',
])('the quick search for features does not miss a table headed %s', async (header) => {
  const text = `# Requirements\n\n${header}\n|---|---|\n| _AC-1_ | A cart sums its items |\n`;
  expect(read({ 'docs/cart.md': text }).features).toHaveLength(1);
  expect(await mayStartFeature('docs/cart.md', text)).toBe(true);
});
