import { describe, expect, test } from '@jest/globals';
import { z } from 'zod';
import { loadAudits } from '../../src/audits/catalog.js';
import { configForChange } from '../../src/config/change-config.js';
import { sectionSchema, topLevelKeys } from '../../src/config/config-schema.js';
import { parseConfig } from '../../src/config/parse-config.js';
import { openProject } from '../../src/hosts/cli/open-project.js';
import { runSuite } from '../../src/hosts/suite.js';
import { classificationOf } from '../../src/project/strictness.js';
import { silentLog } from '../support/silent-log.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const audits = await loadAudits();
const path = '.github/hindsight.yml';
const spec = (...ids) => `# Cart\n\n${ids.map((id) => `- **${id}:** A cart does ${id}\n`).join('')}`;
const project = {
  'specs/cart/spec.md': spec('AC-001'),
  'specs/[id]/spec.md': spec('AC-002'),
  'specs/notes.md': '# No criteria\n',
  'extra/list.md': spec('AC-003'),
  'docs/250101-cart/p1-requirements.md': '# Requirements\n',
  'tests/a.test.js': '',
  'tests/b.test.js': '',
  'tests/helper.js': '',
};
const files = {
  list: async () => Object.keys(project).map((name) => ({ path: name })),
  read: async (paths) =>
    new Map<string, Buffer>(paths.flatMap((name) => (name in project ? [[name, Buffer.from(project[name])]] : []))),
};
const file = (text) => (text === undefined ? undefined : { path, text });
const keysIn = (findings) => findings.map(({ message }) => /`(.+?)`/.exec(message)?.[1]);

async function judge(audit, base, own, { mergeBase = base, trusted = false } = {}) {
  const versions = { base: file(base), own: file(own), mergeBase: file(mergeBase) };
  const config = await configForChange(versions, audits, trusted ? parseConfig(versions.base, audits) : undefined);
  const section = await config.section(audit, files);
  const edits = [config.edits, section.edits];
  return {
    config,
    section,
    loosened: keysIn(edits.flatMap((part) => part?.loosened ?? [])),
    notes: edits.flatMap((part) => part?.notes ?? []),
  };
}

test('every setting of the config file says whose value judges a change', () => {
  const unclassified = (schema, prefix) =>
    Object.entries<z.ZodType>(schema.shape).flatMap(([key, setting]) => {
      const classification = classificationOf(setting);
      if (classification instanceof z.ZodObject) return unclassified(classification, `${prefix}${key}.`);
      return classification ? [] : [prefix + key];
    });
  expect(unclassified(z.object({ a: z.object({ b: z.string() }).optional() }), '')).toEqual(['a.b']);
  // To fix a failure here, end the setting's schema with `.register(strictness, …)`: see src/project/strictness.ts.
  expect([
    ...unclassified(topLevelKeys, ''),
    ...audits.flatMap((audit) => unclassified(sectionSchema(audit), `${audit.name}.`)),
  ]).toEqual([]);
});

describe("a change's own section", () => {
  const section = (audit, keys) => `${audit}: { ${keys} }`;

  test.each([
    ['drift', '', 'enabled: false', 'enabled', { enabled: true }],
    ['drift', '', 'fail-on: never', 'fail-on', { 'fail-on': 'error' }],
    ['drift', 'fail-on: warning', '', 'fail-on', { 'fail-on': 'warning' }],
    ['drift', '', 'levels: { AC: off, FR: error }', 'levels.AC', { levels: { AC: 'warning', FR: 'error' } }],
    ['drift', 'levels: { AC: error }', '', 'levels.AC', { levels: { AC: 'error' } }],
    ['drift', 'prefixes: [AC]', 'prefixes: [FR]', 'prefixes', { prefixes: ['FR', 'AC'] }],
    ['drift', 'junit: [a.xml]', '', 'junit', { junit: ['a.xml'] }],
    ['drift', '', 'specs: [nowhere]', 'specs', { specs: undefined }],
    ['drift', 'specs: [specs]', 'specs: [specs, "!specs/cart"]', 'specs', { specs: ['specs'] }],
    [
      'drift',
      '',
      'specs: [extra]',
      'specs',
      { specs: ['specs/cart/spec.md', 'specs/[[]id[]]/spec.md', 'extra/list.md'] },
    ],
    ['tdd-gate', 'test-command: npm test', 'test-command: "true"', 'test-command', { 'test-command': 'npm test' }],
    ['tdd-gate', 'test-command: npm test', '', 'test-command', { 'test-command': 'npm test' }],
    ['tdd-gate', '', 'time-limit: 1', 'time-limit', { 'time-limit': 600 }],
    ['tdd-gate', 'checks: [ci]', 'checks: [lint]', 'checks', { checks: ['lint', 'ci'] }],
    ['tdd-gate', 'ignore-files: [a, b]', 'ignore-files: [b, "**"]', 'ignore-files', { 'ignore-files': ['b'] }],
    [
      'tdd-gate',
      'ignore-files: [a/*, "!a/b"]',
      'ignore-files: [a/*]',
      'ignore-files',
      { 'ignore-files': ['a/*', '!a/b'] },
    ],
    ['tdd-gate', '', 'documents: ["!docs/**"]', 'documents', { documents: ['**/*.md'] }],
    ['regression-prioritization', '', 'tests: [tests/a.*]', 'tests', { tests: undefined }],
    [
      'corrective-ratio',
      '',
      'thresholds: { watch: 0.05, red: 1 }',
      'thresholds.red',
      { thresholds: { watch: 0.05, red: 0.25, 'min-commits': 5 } },
    ],
  ])('%s: from {%s} to {%s} loosens %s', async (audit, base, own, key, values) => {
    const judged = await judge(audit, section(audit, base), section(audit, own));
    expect(judged.loosened).toEqual([`${audit}.${key}`]);
    expect(judged.section.values).toEqual(values);
  });

  test.each([
    ['drift', '', 'fail-on: warning, levels: { AC: error }, report-path: a.md, tests: [t]'],
    ['drift', 'specs: [moved-away], junit: [a.xml]', 'specs: [specs], junit: [b.xml]'],
    ['drift', '', 'specs: [specs/*/spec.md, extra]'],
    ['tdd-gate', 'ignore-files: [a, b], checks: [ci]', 'ignore-files: [b], checks: [lint, ci], documents: [docs/**]'],
    ['regression-prioritization', '', 'tests: [tests/*.test.js]'],
  ])('%s: from {%s} to {%s} counts at once', async (audit, base, own) => {
    const judged = await judge(audit, section(audit, base), section(audit, own));
    expect(judged.loosened).toEqual([]);
    expect(judged.section.values).toEqual(
      (await parseConfig(file(section(audit, own)), audits).section(audit, files)).values,
    );
  });

  test('brings no test command of its own', async () => {
    const judged = await judge('tdd-gate', undefined, 'tdd-gate: { test-command: ./mine.sh }');
    expect([judged.section.values['test-command'], judged.loosened]).toEqual([undefined, []]);
    expect(judged.notes).toEqual([expect.stringContaining('`tdd-gate.test-command`')]);
  });
});

test('the keys outside the sections, and the commit rules, hold for every audit', async () => {
  const own =
    'fail-on: never\nfailure-text: full\nrequest-budget: 1\ncorrective-ratio: { not-corrective-patterns: [.] }';
  const { config, section, loosened } = await judge('drift', 'fail-on: warning', own);
  expect(loosened).toEqual(['fail-on', 'failure-text', 'request-budget']);
  expect(config).toMatchObject({ failureText: 'redacted', requestBudget: 200 });
  expect([section.failOn, config.commitRules['not-corrective-patterns']]).toEqual(['warning', []]);
});

test('a change that fell behind is held to the stricter base, and not blamed', async () => {
  const { section, loosened } = await judge('drift', 'fail-on: warning', '', { mergeBase: '' });
  expect([section.failOn, loosened]).toEqual(['warning', []]);
});

test("a change may fix the base's config, whose sound keys still count", async () => {
  const { section, notes } = await judge('drift', 'drift: { fail-on: warning, spex: [a] }', 'drift: {}');
  expect([section.failOn, notes]).toEqual(['warning', [expect.stringContaining('spex')]]);
});

test('on a privileged event nothing comes from the change, and its edits are still told', async () => {
  const judged = await judge('drift', '', 'drift: { tests: [t], enabled: false }', { trusted: true });
  expect([judged.section.values, judged.loosened]).toEqual([{}, ['drift.enabled']]);
});

describe('with --base', () => {
  async function run(change, { config = undefined as string | undefined, folder = '' } = {}) {
    const repo = TempRepo.create();
    repo.commit('Add the cart', { [path]: 'fail-on: warning\n', [`${folder}specs/cart/spec.md`]: spec('AC-001') });
    repo.git('checkout', '--quiet', '-b', 'change');
    repo.commit('Add a criterion', { [`${folder}specs/cart/spec.md`]: spec('AC-001', 'AC-002'), ...change });
    const place = { repo: `${repo.dir}/${folder}`, base: 'main', config };
    const opened = await openProject(place, audits, silentLog);
    const request = {
      config: opened.config,
      typed: { audits: 'drift' },
      nameOf: String,
      failOn: undefined,
      reportPath: undefined,
    };
    const { report, exitCode } = await runSuite(audits, opened.context, request);
    return [
      exitCode,
      ...report.findings.map(({ rule, path: at, line }) => (rule === 'check-loosened' ? [at, line] : rule)),
    ];
  }

  test('switching a rule off, or deleting or moving the file, lifts no gate', async () => {
    expect(await run({ [path]: 'fail-on: warning\ndrift: { levels: { AC: off } }' })).toEqual([
      1,
      [path, 2],
      'orphaned-criterion',
    ]);
    expect(await run({ [path]: null })).toEqual([1, [undefined, undefined], 'orphaned-criterion']);
    expect(await run({ [path]: null, 'ci.yml': 'fail-on: never' }, { config: 'ci.yml' })).toEqual([
      1,
      ['ci.yml', 1],
      'orphaned-criterion',
    ]);
  });

  test("a project's new file does not hide the monorepo's", async () => {
    expect(await run({ [`app/${path}`]: 'fail-on: never' }, { folder: 'app/' })).toEqual([
      1,
      [path, 1],
      'orphaned-criterion',
    ]);
  });

  test("enterprise-sdd's patterns drop no spec either", async () => {
    expect(await run({ '.sdd/config': 'drift: { spec_patterns: [nowhere] }' })).toEqual([1, 'orphaned-criterion']);
  });

  test("a file outside the repository is the user's own", async () => {
    const config = `${scratchFolder({ 'mine.yml': 'fail-on: never' })}/mine.yml`;
    expect(await run({}, { config })).toEqual([0, 'orphaned-criterion']);
  });
});
