/* A small project that gives every audit something to report, and has a file of each kind that Hindsight reads. */
import { loadAudits } from '../../src/audits/catalog.js';
import type { TypedValues } from '../../src/config/settings.js';
import { openProject, type ProjectOptions } from '../../src/hosts/cli/open-project.js';
import { runAudit } from '../../src/hosts/run-audit.js';
import { runSuite } from '../../src/hosts/suite.js';
import { silentLog } from '../support/silent-log.js';
import { TempRepo } from '../support/temp-repo.js';

const audits = await loadAudits();

/** The pieces of the project that its people word freely. */
export interface Words {
  subject: string;
  /** Part of the names of a source file and its test. */
  fileName: string;
  testName: string;
  criterion: string;
}

export const usualWords: Words = {
  subject: 'in the café’s cart',
  fileName: 'café cart',
  testName: 'sums a café’s lines',
  criterion: 'The café’s subtotal is the sum of its lines',
};

const feature = 'docs/260314-café cart';

export const paths = {
  config: '.github/hindsight.yml',
  plan: 'docs/test-readiness/test-readiness-plan.md',
  spec: 'specs/001-café cart/spec.md',
  requirements: `${feature}/p1-requirements.md`,
  design: `${feature}/p2-design.md`,
  testPlan: `${feature}/p3-test-plan.md`,
  reviewLog: `${feature}/review-log-p1.md`,
  preRelease: `${feature}/p6-pre-release.md`,
  audit: `${feature}/p7-audit.md`,
  junit: 'test results/junit.xml',
  lcov: 'test results/lcov.info',
  builds: 'test results/builds.jsonl',
  messages: 'test results/messages.jsonl',
  baseline: '.pytest-optimizer/baseline.json',
  benchmarks: '.pytest-optimizer/benchmarks.json',
  record: '.aiwg/testing/regressions/REG-0100.yaml',
};

const xml = (text: string) => text.replace(/[&<>"\n\r\t]/g, (character) => `&#${character.charCodeAt(0)};`);
const cell = (text: string) => text.replace(/[\r\n]+/g, ' ').replace(/[\\|]/g, '\\$&');
const json = (data: unknown) => `${JSON.stringify(data, null, 2)}\n`;
const jsonLines = (rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const table = (headers: string[], ...rows: string[][]) =>
  [headers, headers.map(() => '---'), ...rows].map((cells) => `| ${cells.map(cell).join(' | ')} |\n`).join('');

export const sourceOf = ({ fileName }: Words) => `src/my ${fileName}.js`;
export const testOf = ({ fileName }: Words) => `test/my ${fileName}.test.js`;

export function junitOf(words: Words, { failing = true } = {}) {
  const [file, name] = [xml(testOf(words)), xml(words.testName)];
  const message = `TypeError: Cannot read properties of undefined ${xml(words.subject)}`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shop">
  <testsuite name="cart" tests="3">
    <testcase classname="cart" name="AC-001 ${name}" file="${file}" line="4" time="0.25">
      ${failing ? `<failure message="${message}" type="TypeError">${message}\n    at total (${file}:5:3)</failure>` : ''}
    </testcase>
    <testcase classname="cart" name="AC-009 keeps ${name}" file="${file}" time="0.5"/>
    <testcase classname="tax" name="AC-002 adds the tax" file="test/tax.test.js" time="1.5"/>
  </testsuite>
</testsuites>
`;
}

function documents(words: Words) {
  const [source, test] = [sourceOf(words), testOf(words)];
  const round = (number: number, defects: number) =>
    `## Round ${number}\n\n- C: 0 | H: 0 | M: ${defects} | P: 1 | L: 0 | I: 0\n`;
  return {
    [paths.plan]: `# Test Readiness Plan\n\n## Roadmap\n\n### Milestone 1 — ${words.criterion}\n\n### Milestone 2 — Tax\n\n## Task list\n\n${table(
      ['ID', 'Milestone', 'Files to touch', 'Expected outcome'],
      ['T-001', 'M1', `\`${source}\``, words.criterion],
      ['T-002', 'M2', '`src/tax.js`', 'Tax is added'],
    )}`,
    [paths.spec]: `# Cart\n\n## Acceptance Criteria\n\n- AC-002: Tax is added to the total\n- AC-003: Nobody tests that ${words.criterion}\n- AC-001: Given a cart, ${words.criterion}\n`,
    [paths.requirements]: `# Requirements\n\n## Acceptance Criteria\n\n${table(
      ['#', 'User Story', 'Priority', 'Acceptance Criterion'],
      ['AC-11', 'US-1', 'Core', `Given a cart, then ${words.criterion}`],
      ['AC-12', 'US-1', 'Core', 'Given a cart, then tax is added'],
      ['AC-13', 'US-1', 'Secondary', `Given a phone, then ${words.criterion}`],
    )}`,
    [paths.design]: `# Design\n\n## Component Breakdown\n\n${table(
      ['Component', 'Serves Phase 1 ACs', 'Files'],
      [`Cart ${words.subject}`, 'AC-11, AC-13', `\`${source}\``],
      ['Tax', 'AC-12', '`src/tax.js`'],
    )}`,
    [paths.testPlan]: `# Test Plan\n\n## Requirements Coverage Matrix\n\n${table(
      ['Acceptance Criterion', 'Test Type', 'Test File', 'Test Name'],
      ['AC-11', 'Unit', `\`${test}\``, `\`AC-001 ${words.testName}\``],
      ['AC-12', 'Unit', '`test/tax.test.js`', '`AC-002 adds the tax`'],
      ['AC-13', 'Manual', '—', 'look at it'],
    )}`,
    [paths.reviewLog]: `# Ralph Loop Review Log: Phase 1\n\n${[round(1, 2), round(2, 0), round(3, 0)].join('\n')}`,
    [paths.preRelease]: `# Pre-Release Testing\n\n${table(
      ['Sub-phase', 'Result', 'Root Cause', 'Layer'],
      ['0', 'FAIL', words.subject, 'code'],
      ['1', 'PASS', '', ''],
    )}\n## Manual checks\n\n${table(['AC', 'Result'], ['AC-13', 'PASS'])}`,
    [paths.audit]: `# System Quality Audit\n\n${table(
      ['ID', 'Severity', 'Status', 'Description'],
      ['F-1', 'H', 'Open', `A fault ${words.subject}`],
    )}`,
  };
}

function data(words: Words) {
  const [source, test] = [sourceOf(words), testOf(words)];
  const saves = (id: string, seconds: number) => ({
    id,
    runs: 5,
    median_delta: seconds,
    clears_noise: seconds > 1,
    verdict: seconds > 1 ? 'validated' : 'rejected',
    reason: words.subject,
    files: [test],
  });
  const build = (id: number) => ({
    id,
    changed: [source],
    tests: [
      ['tax', 900, 0],
      [`t ${words.testName}`, 100, id % 2],
    ],
  });
  return {
    [paths.config]: `# The café’s settings\nfail-on: never\ncorrective-ratio:\n  by: plan\n  thresholds:\n    min-commits: 2\ndrift:\n  specs:\n    - specs/*café*/spec.md\n  junit:\n    - ${paths.junit}\nregression-prioritization:\n  coverage: ${paths.lcov}\ntdd-gate:\n  junit:\n    - ${paths.junit}\n`,
    [paths.junit]: junitOf(words),
    [paths.lcov]: `TN:\nSF:${source}\nDA:1,1\nDA:2,0\nDA:3,0\nDA:4,0\nLF:4\nLH:1\nend_of_record\n`,
    [paths.builds]: jsonLines([1, 2, 3, 4, 5].map(build)),
    [paths.messages]: jsonLines([{ message: `Fix a crash ${words.subject}` }, { message: `feat: ${words.subject}` }]),
    [paths.baseline]: json({
      noise: { median: 100, mad: 0.3 },
      timings: [{ nodeid: `${test}::${words.testName}`, phase: 'call', seconds: 22 }],
    }),
    [paths.benchmarks]: json([saves(`H33-${words.testName}`, 22), saves('H19-xdist', 40), saves('H17-order', 0.1)]),
    [paths.record]: `regression_id: REG-0100\nrecord:\n  status: fixed\n  resolution:\n    root_cause: ${JSON.stringify(`Socket never closed ${words.subject}`)}\n`,
  };
}

const cartCode = (price: string, name: string) =>
  `exports.total = (item) => {\n  sum(${price});\n  log();\n  show(${name});\n};\n`;

function cartTests(words: Words, assertion = 'toBe(5)') {
  const titles = [`AC-001 ${words.testName}`, `AC-009 keeps ${words.testName}`];
  return [
    `// Spec: ${paths.spec}\nconst { total } = require(${JSON.stringify(`../${sourceOf(words)}`)});\n`,
    ...titles.map((title) => `it(${JSON.stringify(title)}, () => {\n  expect(total({})).${assertion};\n});\n`),
  ].join('\n');
}

export function sampleFiles(words = usualWords): Record<string, string> {
  return {
    ...documents(words),
    ...data(words),
    'package.json': json({ scripts: { test: 'jest' } }),
    [sourceOf(words)]: cartCode('0', '0'),
    [testOf(words)]: cartTests(words),
    'src/tax.js': 'exports.tax = (cents) => cents / 5;\n',
    'test/tax.test.js': "it('AC-002 adds the tax', () => {\n  expect(tax(5)).toBe(1);\n});\n",
  };
}

/** On `main`, M1 has needed two fixes of one kind. */
export function sampleRepo(words = usualWords) {
  const repo = TempRepo.create();
  const edit = (message: string, price: string, name: string) => ({
    message,
    files: { [sourceOf(words)]: cartCode(price, name) },
  });
  const error = "TypeError: Cannot read properties of undefined (reading 'price')";
  repo.commitAll([
    { message: 'docs: plan the shop', files: sampleFiles(words) },
    edit(`feat: T-001 add prices ${words.subject}`, 'item.price', '0'),
    edit(`feat: T-001 add names ${words.subject}`, 'item.price', 'item.name'),
    edit(`fix: T-001 allow no price ${words.subject}\n\n${error}`, 'item?.price', 'item.name'),
    edit(`fix: T-001 add a null check ${words.subject}`, 'item?.price', 'item?.name'),
    { message: 'feat: T-002 add tax', files: { 'src/tax.js': 'exports.tax = (cents) => cents * 0.2;\n' } },
    { message: 'feat: T-002 round tax', files: { 'src/tax.js': 'exports.tax = (cents) => round(cents * 0.2);\n' } },
  ]);
  return repo;
}

/** Commits, on the new branch `topic`, a change that every audit of changes has something to say about. */
export function worsen(repo: TempRepo, words = usualWords) {
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commitAll([
    {
      message: `fix: T-002 a wrong tax ${words.subject}`,
      files: {
        'src/tax.js': 'exports.tax = (cents) => Math.round(cents * 0.2);\n',
        [sourceOf(words)]: cartCode('item?.price ?? 0', 'item?.name'),
        [testOf(words)]: cartTests(words, 'toBeDefined()'),
        [paths.spec]: `${sampleFiles(words)[paths.spec]}\n## More criteria\n\n- AC-004: It is new that ${words.criterion}\n`,
      },
    },
  ]);
}

/** Runs any command of the CLI in this process. */
export async function runCommand(place: ProjectOptions, name: string, typed: TypedValues = {}) {
  const { context, config } = await openProject(place, audits, silentLog);
  const request = { config, typed, nameOf: String, failOn: undefined, reportPath: undefined };
  if (name === 'audit') return (await runSuite(audits, context, request)).report;
  const audit = audits.find(({ commands }) => commands.some((command) => command.name === name));
  const command = audit.commands.find((candidate) => candidate.name === name);
  return (await runAudit(audit, command, context, request)).report;
}
