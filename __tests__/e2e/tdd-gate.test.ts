import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { gateIn } from '../audits/tdd-gate/project.js';
import { hindsight, hindsightJson, projectRoot, runProcess } from '../support/bundles.js';
import { describeWithPytest } from '../support/pytest.js';
import type { Files } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

describe('the worked example', () => {
  it('goes from no-go to go as each defect is mended', async () => {
    const example = join(projectRoot, 'examples/tdd-gate');
    const repo = TempRepo.create();
    cpSync(join(example, 'project'), repo.dir, { recursive: true });
    const runTests = async () => {
      for (const [report, file] of Object.entries({ 'unit.xml': 'cart', 'integration.xml': 'checkout' })) {
        const { stdout } = await runProcess(process.execPath, ['--test-reporter=junit', `test/${file}.test.js`], {
          cwd: repo.dir,
        });
        writeFileSync(join(repo.dir, report), stdout);
      }
    };
    const args = ['tdd-gate', '--junit', 'unit.xml', '--integration-junit', 'integration.xml'];
    await runTests();
    expect((await hindsight(repo.dir, args)).exitCode).toBe(1);

    const decide = () => gateIn(repo.dir, { junit: ['unit.xml'], 'integration-junit': ['integration.xml'] });
    const story = [];
    let before = await decide();
    for (const name of readdirSync(join(example, 'mends')).sort()) {
      const patch = join(example, 'mends', name);
      repo.git('apply', patch);
      if (readFileSync(patch, 'utf8').includes('.js b/')) await runTests();
      const after = await decide();
      story.push([before.feature.rollback.phase, ...before.errors.filter((rule) => !after.errors.includes(rule))]);
      before = after;
    }
    expect(story).toEqual([
      [1, 'bad-requirement'],
      [2, 'no-design'],
      [3, 'unearned-pass'],
      [3, 'no-test-plan'],
      [4, 'no-test-code'],
      [4, 'weak'],
      [5, 'no-impl'],
      [5, 'failing', 'sub-phase-failed'],
      [5, 'open-audit-finding'],
      [6, 'unknown'],
    ]);

    expect(await hindsightJson(repo.dir, [...args, '--write'])).toMatchObject({
      exitCode: 0,
      findings: [],
      result: { features: [{ decision: 'go' }] },
    });
    const report = readFileSync(join(repo.dir, 'docs/260314-cart-totals/p8-acceptance-report.md'), 'utf8');
    expect(report).toMatch(
      /Decision: \S+\sgo[^]*Coverage Summary[^]*Traceability Matrix[^]*Blockers[^]*Warnings[^]*Accepted Risks[^]*reconciled daily/,
    );
  });
});

async function prove(command: string, before: Files, after: Files) {
  const repo = TempRepo.create();
  const base = repo.commit('feat: cart', before);
  repo.commit('feat: discounts', after);
  const { result, findings, exitCode } = await hindsightJson(repo.dir, [
    'tdd-gate',
    '--base',
    base,
    '--test-command',
    command,
  ]);
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  const tests: { name: string; outcome: string }[] = result.proveRed.tests;
  return {
    exitCode,
    outcomes: Object.fromEntries(tests.map(({ name, outcome }) => [name, outcome])),
    findings: findings.map(({ level, rule, path, line }: Record<string, string>) => `${level} ${rule} ${path}:${line}`),
  };
}

describe('proving red with Jest', () => {
  it('tells a real test from a vacuous one, a failing one and one that is red only on import', async () => {
    const jest = `"${process.execPath}" "${join(projectRoot, 'node_modules/jest/bin/jest.js')}" -i`;
    const old = "const { total } = require('./cart');\nit('sums', () => expect(total(5)).toBe(5));\n";
    const fresh = [
      "describe('total', () => {",
      "  it.each([10, 20])('takes %i off', (off) => expect(total(50, off)).toBe(50 - off));",
      "  it('is a number', () => expect(typeof total(5, 1)).toBe('number'));",
      "  it('is never negative', () => expect(total(1, 5)).toBe(0));",
      '});',
      "describe.each([1, 2])('with %i off', (off) => {",
      "  it('costs less', () => expect(total(5, off)).toBeLessThan(5));",
      '});',
    ];
    expect(
      await prove(
        jest,
        {
          'package.json': '{ "jest": { "transform": {} } }',
          'cart.js': 'exports.total = (sum) => sum;',
          'cart.test.js': old,
        },
        {
          'cart.js': 'exports.total = (sum, off = 0) => sum - off;',
          'cart.test.js': old + fresh.join('\n'),
          'tax.js': 'exports.rate = 7;',
          'tax rate.test.js': "const { rate } = require('./tax');\nit('is 7', () => expect(rate).toBe(7));\n",
        },
      ),
    ).toEqual({
      exitCode: 1,
      outcomes: {
        'total › takes %i off': 'red-then-green',
        'total › is a number': 'passes-without-change',
        'total › is never negative': 'still-failing',
        'with %i off › costs less': 'red-then-green',
        'is 7': 'red-on-import',
      },
      findings: [
        'notice passes-without-change cart.test.js:5',
        'error still-failing cart.test.js:6',
        'notice red-on-import tax rate.test.js:2',
      ],
    });
  });
});

describeWithPytest('proving red with pytest', (python) => {
  it('tells a real test from a vacuous one, and from one that is red only on import', async () => {
    const old = 'import pytest\nimport cart\n\ndef test_sums():\n    assert cart.total(5, 0) == 5\n';
    const fresh = [
      'class TestTotal:',
      "    @pytest.mark.parametrize('off', [0, 20])",
      '    def test_takes_off(self, off):',
      '        assert cart.total(50, off) == 50 - off',
      '    def test_is_a_number(self):',
      '        assert isinstance(cart.total(5, 1), int)',
    ];
    expect(
      await prove(
        `${python} -m pytest -x`,
        { 'cart.py': 'def total(sum, off):\n    return sum\n', 'tests/test_cart.py': old },
        {
          'cart.py': 'def total(sum, off):\n    return sum - off\n\nRATE = 7\n',
          'tests/test_cart.py': old + fresh.join('\n'),
          'tests/test_tax.py': 'from cart import RATE\n\ndef test_rate():\n    assert RATE == 7\n',
        },
      ),
    ).toEqual({
      exitCode: 0,
      outcomes: {
        'TestTotal › test_takes_off': 'red-then-green',
        'TestTotal › test_is_a_number': 'passes-without-change',
        test_rate: 'red-on-import',
      },
      findings: ['notice passes-without-change tests/test_cart.py:10', 'notice red-on-import tests/test_tax.py:3'],
    });
  });
});

it('the hook judges the first commit of a repository as all new', async () => {
  const repo = TempRepo.create();
  const hook = async (body: string) => {
    repo.write({ 'cart.js': 'exports.sum = () => 1;\n', 'cart.test.js': `it('sums', () => { ${body} });\n` });
    const { exitCode, findings } = await hindsightJson(repo.dir, ['tdd-gate', '--base=HEAD', '--fail-on=warning']);
    return [exitCode, ...findings.map(({ rule }) => rule)];
  };
  expect(await hook('expect(sum()).toBe(1);')).toEqual([0]);
  expect(await hook('expect(1).toBe(1);')).toEqual([1, 'test-vacuous']);
});
