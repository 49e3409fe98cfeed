import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { runCommand } from '../proof/sample-project.js';
import { scratchFolder } from '../support/scratch.js';
import { configure, run, shop } from './project.js';

const folder = '.aiwg/testing/regressions';
const config = '.aiwg/config/regression-learning.yaml';
const byId = (records: { id: string }[]) => Object.fromEntries(records.map((record) => [record.id, record]));

test('records of every shape are imported, and a malformed one is named and skipped', async () => {
  const { repo, shaOf } = shop();
  repo.write({
    [`${folder}/REG-0001.yaml`]: `regression_id: REG-0001
record:
  status: fixed
  introduced_by: {commit: "${shaOf('Start').slice(0, 8)}"}
  detection: {method: ci_cd, test_case: test/pool.test.js}
  resolution: {root_cause: Socket never closed, fix_commit: "${shaOf('leak').slice(0, 8)}"}`,
    [`${folder}/broken.yaml`]: 'record: [',
    [`${folder}/empty.yaml`]: 'regression_id: REG-0050',
    [`${folder}/false.json`]: '{"regression_id": "REG-0040", "record": {"status": "false_positive"}}',
    [`${folder}/register.md`]:
      '| ID | Status | Root Cause |\n|-|-|-|\n| REG-030 | Open | A deadlock |\n\n<!--\n| REG-031 | Open | Sample |\n-->\n',
    '.aiwg/testing/regression-register/REG-020.yaml': `id: REG-020
status: resolved
detection: {date: 2025-01-02, method: production}
analysis: {root_cause: Loop skipped the last line item}
resolution: {resolved_date: 2025-01-03}`,
  });
  const { result, notes } = await run(repo, 'regressions');
  expect(result.regressions).toHaveLength(5);
  expect(byId(result.regressions)).toMatchObject({
    'REG-0001': {
      sources: ['fix-commit', 'aiwg'],
      category: 'resource_leak',
      caughtBy: ['test/pool.test.js'],
      introducedBy: { commit: shaOf('Start'), basis: 'declared' },
    },
    'REG-0002': { title: 'fix: allow an empty cart' },
    'REG-020': { category: 'off_by_one', hoursToFix: 24, escaped: true },
    'REG-030': { category: 'race_condition', fix: null },
  });
  expect(result.falseAlarms).toMatchObject([{ id: 'REG-0040' }]);
  expect(notes).toEqual([
    expect.stringContaining(`${folder}/broken.yaml:1`),
    expect.stringContaining(`${folder}/empty.yaml`),
  ]);
});

test('a record in a code fence is read, and a SHA that looks like a number is kept as written', async () => {
  const { repo } = shop();
  repo.write({
    [`${folder}/a.yaml`]: '```yaml\nid:\u00a0REG-7\nintroduced: 0123456\nresolution: {fix_commit: 12e4567}\n```',
  });
  expect(byId((await run(repo, 'regressions')).result.regressions)['REG-7']).toMatchObject({
    fix: { commit: '12e4567' },
    introducedBy: { commit: '0123456' },
  });
});

test('debug memory is read even where git ignores it', async () => {
  const { repo } = shop();
  const failure = {
    test_name: 'parses',
    test_file: 'a.test.js',
    error_type: 'RangeError',
    error_message: 'Invalid time value',
  };
  const executions = [
    {
      timestamp: '2025-01-06T10:00:00Z',
      failures: [failure],
      analysis: { root_cause_category: 'missing_validation' },
      fix_applied: { description: 'Check dates', diff: '+check(date);' },
    },
    { timestamp: '2025-01-06T10:30:00Z', failures: [] },
  ];
  const session = JSON.stringify({ debug_memory: { session_id: 's1', file_path: 'src/quiet.js', executions } });
  repo.write({ '.gitignore': '.aiwg\n', '.aiwg/ralph/debug-memory/sessions/s1.json': session });
  expect((await run(repo, 'similar', { text: 'RangeError: Invalid time value' })).result.matches).toMatchObject([
    {
      title: 'Check dates',
      diff: '+check(date);',
      category: 'missing_validation',
      files: ['src/quiet.js'],
      hoursToFix: 0.5,
      caughtBy: ['a.test.js'],
    },
  ]);
});

test("aiwg's settings are honoured, and Hindsight's beat them", async () => {
  const { repo } = shop();
  repo.write({
    [config]:
      'regression_learning:\n  pattern_detection: {min_occurrences: 3, confidence_threshold: high}\n  risk_prediction: {enabled: false}\n  retention: {regression_records: 30 days}',
  });
  const { result, notes, text } = await run(repo, 'regressions');
  expect([result.patterns, notes]).toEqual([[], [expect.stringContaining('confidence_threshold')]]);
  expect(text).toContain('in the last 30 days');
  await expect(run(repo, 'risk')).rejects.toThrow('turns risk prediction off');
  configure(repo, { 'min-occurrences': 1 });
  expect((await run(repo, 'regressions')).result.patterns).toHaveLength(2);
});

test('a change cannot turn the rating of its own risk off', async () => {
  const { repo } = shop();
  const base = repo.head;
  repo.commit('Tidy up', { [config]: 'enabled: false' });
  expect((await runCommand({ repo: repo.dir, base }, 'risk')).result.level).toBe('low');
});

test("an export has aiwg's layout, and no figure that was not measured", async () => {
  const { repo } = shop();
  const target = scratchFolder();
  await run(repo, 'regressions', { export: target });
  const read = (name: string) => readFileSync(join(target, name), 'utf8');
  expect(readdirSync(target).sort()).toEqual([
    'analytics',
    'code-hotspots.yaml',
    'fix-templates',
    'regression-patterns.yaml',
    'test-effectiveness.yaml',
  ]);
  expect(parse(read('regression-patterns.yaml')).learning_records).toMatchObject([
    {
      pattern_id: 'RP-001',
      occurrences: [{ regression_id: 'REG-0001', file: 'src/cart.js' }, {}],
      statistics: { total_occurrences: 2, recurrence_rate: null },
    },
  ]);
  expect(parse(read('code-hotspots.yaml')).hotspots[0]).toMatchObject({
    file: 'src/cart.js',
    risk_factors: { multiple_regressions: true },
  });
  expect(read('fix-templates/null-check.template')).toContain('+  sum(item?.price);');
  expect(JSON.parse(read('analytics/pattern-trends.json')).patterns[0].months).toEqual([
    { month: '2025-01', regressions: 2 },
  ]);
});
