import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import type { Forge } from '../../../src/sources/forge/forge.js';
import { TempRepo } from '../../support/temp-repo.js';
import { featureFiles, folder, gate, gateIn, junit, reviewLog, table, type GateOptions } from './project.js';

const ready = featureFiles([{}, {}]);
const p6 = `${folder}/p6-pre-release.md`;
const p7 = `${folder}/p7-audit.md`;
const onLaptop: GateOptions = { context: ({ run }) => ({ run: { ...run, id: undefined } }) };
const passes = { 'does thing 1': 'passed', 'does thing 2': 'passed' };

describe('when a decision is due', () => {
  const early = { ...featureFiles([{}, { state: 'unwritten' }]), [p6]: null, [p7]: null };

  it('is pending, and fails nothing, before phase 6', async () => {
    const { feature, errors, warnings, saved, inconclusive } = await gate(early);
    expect(feature).toMatchObject({ decision: 'pending', phase: 5, rollback: null });
    expect([errors, warnings, saved, inconclusive]).toEqual([[], ['no-test-code'], [], true]);
  });

  it('asks nothing of a phase that has not been reached', async () => {
    const { feature, findings } = await gate({
      [`${folder}/p1-requirements.md`]: ready[`${folder}/p1-requirements.md`]!,
    });
    expect([feature.phase, findings]).toEqual([1, []]);
  });

  it.each(['260314-cart', 'cart', 'docs/260314-cart/'])('decides for --feature %s', async (name) => {
    const { feature, errors } = await gate(early, { feature: [name] });
    expect([feature.decision, errors]).toEqual(['no-go', ['missing-phase', 'missing-phase', 'no-test-code']]);
  });

  it('refuses a feature that does not exist', async () => {
    await expect(gate(ready, { feature: ['260314-kart'] })).rejects.toThrow('Did you mean 260314-cart?');
  });

  it('is a no-go without phase 7', async () => {
    expect((await gate({ ...ready, [p7]: null })).feature).toMatchObject({ decision: 'no-go', rollback: { phase: 7 } });
  });

  it('blocks on a review that has not passed, and warns of one with no log', async () => {
    const log = `${folder}/review-log-p2.md`;
    const failed = await gate({ ...ready, [log]: reviewLog(2, 0, 1) });
    expect([failed.errors, failed.feature.rollback.phase]).toEqual([['review-not-passed'], 2]);
    const unlogged = await gate({ ...ready, [log]: null });
    expect([unlogged.feature.decision, unlogged.errors]).toEqual(['no-go', ['no-review-log']]);
  });

  it('fails on an unearned pass even while the decision is pending', async () => {
    const { errors } = await gate({
      ...early,
      [`${folder}/review-log-p5.md`]: `${reviewLog(5, 0)}\ngate_proceed: YES`,
    });
    expect(errors).toEqual(['unearned-pass']);
  });
});

describe('phase 6', () => {
  it.each([
    ['lack a planned test', junit({ 'does thing 1': 'passed' }), ['unknown', 'partial-rerun']],
    ['are missing', null, ['unknown', 'unknown', 'no-results']],
    ['hold a failure that no criterion plans', junit({ ...passes, other: 'failed' }), ['failed-tests']],
  ])('does not pass results that %s', async (_, report, expected) => {
    expect((await gate({ ...ready, 'results/cart.xml': report })).errors).toEqual(expected);
  });

  it('does not pass beside a report that is cut off', async () => {
    expect((await gate({ ...ready, 'results/more.xml': '<testsuite><testcase name="a">' })).errors).toEqual([
      'unreadable-results',
    ]);
  });

  it('only notes the lack of an integration report that nothing needs', async () => {
    const { notes, findings } = await gate(ready);
    expect(findings).toEqual([]);
    expect(notes).toMatch(/no integration report/);
  });

  it('asks for the integration report where the plan has such a test', async () => {
    const plan = `${folder}/p3-test-plan.md`;
    const files = {
      ...ready,
      [plan]: ready[plan]!.replace('AC-2 | Unit', 'AC-2 | E2E'),
      'results/cart.xml': junit({ 'does thing 1': 'passed' }),
    };
    expect((await gate(files)).findings.at(-1)?.message).toContain('`integration-junit`');
    const { feature } = await gate(
      { ...files, 'results/e2e.xml': junit({ 'does thing 2': 'passed' }) },
      { 'integration-junit': ['results/e2e.xml'] },
    );
    expect(feature).toMatchObject({ decision: 'go', criteria: [{ evidence: 'L1' }, { evidence: 'L2' }] });
  });

  it('does not pass results from before the last change to code, as opposed to documents', async () => {
    const repo = TempRepo.create();
    const report = junit(passes, 'timestamp="2025-02-01T12:00:00Z"');
    repo.commit('feat: cart', { ...ready, 'results/cart.xml': report }, { date: '2025-01-20T00:00:00Z' });
    repo.commit('docs: more', { 'README.md': 'Shop' }, { date: '2025-02-10T00:00:00Z' });
    expect((await gateIn(repo.dir, { junit: ['results/*.xml'] })).errors).toEqual([]);
    repo.commit('fix: cart', { 'src/cart.js': 'export const total = () => 1;' });
    const { errors, feature } = await gateIn(repo.dir, { junit: ['results/*.xml'] });
    expect([errors, feature.rollback.phase]).toEqual([['partial-rerun'], 6]);
  });

  it("dates a report without a timestamp by its file, also against the code of a change's base", async () => {
    const repo = TempRepo.create();
    const base = repo.commit('feat: cart', ready, { date: '2025-01-20T00:00:00Z' });
    repo.commit('docs: more', { [`${folder}/notes.txt`]: 'More' }, { date: '2025-02-10T00:00:00Z' });
    const errorsIfWritten = async (day: string) => {
      utimesSync(join(repo.dir, 'results/cart.xml'), new Date(day), new Date(day));
      return (await gateIn(repo.dir, { junit: ['results/*.xml'] }, { base })).errors;
    };
    expect(await errorsIfWritten('2025-01-21')).toEqual([]);
    expect(await errorsIfWritten('2025-01-19')).toEqual(['partial-rerun']);
  });

  it('does not pass results from before a merge of older code, or before an edit that is not committed', async () => {
    const repo = TempRepo.create();
    const report = junit(passes, 'timestamp="2025-02-01T12:00:00Z"');
    repo.commit('feat: cart', { ...ready, 'results/cart.xml': report }, { date: '2025-01-20T00:00:00Z' });
    const complaint = async () => (await gateIn(repo.dir, { junit: ['results/*.xml'] }, onLaptop)).findings[0]?.message;
    repo.git('switch', '--quiet', '--create', 'tax');
    repo.write({ 'src/tax.js': 'export const rate = 7;' });
    expect(await complaint()).toContain('older than the edit to `src/tax.js`');

    repo.commit('feat: tax', { 'src/tax.js': 'export const rate = 8;' }, { date: '2025-01-21T00:00:00Z' });
    repo.git('switch', '--quiet', 'main');
    repo.commit('docs: more', { 'README.md': 'Shop' }, { date: '2025-02-10T00:00:00Z' });
    repo.merge('tax');
    expect(await complaint()).toContain(`older than the last code change, ${repo.head.slice(0, 7)}`);
  });

  it.each([
    [['2', 'Lint', 'FAIL', 'A rule', 'config'], 'Build', ['sub-phase-failed']],
    [['2', 'Lint', 'FAIL', '', ''], 'Lint', ['sub-phase-failed', 'no-root-cause']],
    [['2', 'Lint', 'FAIL', 'A rule', 'config'], 'Lint', []],
  ])('takes the row %j, followed by a pass of %s', async (failure, check, expected) => {
    const document = table(['Sub-phase', 'Check', 'Result', 'Root Cause', 'Layer'], failure, ['2', check, 'PASS']);
    expect((await gate({ ...ready, [p6]: document })).errors).toEqual(expected);
  });

  it('warns of a skipped test of a criterion that another test covers', async () => {
    const plan = `${folder}/p3-test-plan.md`;
    const { feature, warnings } = await gate({
      ...ready,
      [plan]: ready[plan]!.replace('`does thing 1`', '`does thing 1`, `other`'),
      'results/cart.xml': junit({ ...passes, other: 'skipped' }),
    });
    expect([feature.decision, warnings]).toEqual(['go', ['planned-test-skipped']]);
  });

  it.each([
    ['Requirement misunderstanding', 1],
    ['design flaw', 2],
    ['Test gap', 4],
    ['code bug', 5],
    ['environment', 6],
  ])('returns from a failure in the layer "%s" to phase %i', async (layer, phase) => {
    const document = table(['Sub-phase', 'Result', 'Root Cause', 'Layer'], ['1', 'FAIL', 'It timed out', layer]);
    const { errors, feature } = await gate({ ...featureFiles([{ state: 'failed' }]), [p6]: document });
    expect([errors, feature.rollback.phase]).toEqual([['failing', 'sub-phase-failed'], phase]);
  });

  it.each([
    ['FAIL', '', ['sub-phase-failed', 'no-root-cause']],
    ['FAIL', '**Root cause**: a race', ['sub-phase-failed', 'no-root-cause']],
    ['FAIL', '- **Root cause**: a race\n- **Layer**: design', ['sub-phase-failed']],
    ['PASS, 2 failed', '', ['sub-phase-failed', 'no-root-cause']],
    ['未通过', '', ['sub-phase-failed', 'no-root-cause']],
    ['', '', ['sub-phase-not-passed']],
    ['Pass pending', '', ['sub-phase-not-passed']],
    ['✅ partial', '', ['sub-phase-not-passed']],
    ['N/A', '', ['sub-phase-not-passed']],
    ['PASS', table(['Check', 'Result'], ['Lint', 'FAIL']), ['sub-phase-failed', 'no-root-cause']],
    ['PASS', table(['AC', 'Result'], ['AC-9', 'FAIL']), ['unreadable-table']],
    ['Skipped', '', ['sub-phase-not-passed']],
    ['✅ **Pass** (0 failures)', '', []],
    ['通过', '', []],
  ])('reads the result "%s" with %j', async (result, prose, expected) => {
    expect(
      (await gate({ ...ready, [p6]: `${table(['Sub-phase', 'Result'], ['1', result])}\n${prose}` })).errors,
    ).toEqual(expected);
  });

  it.each([
    ['success', []],
    ['failure', ['check-not-passed']],
    [undefined, ['check-not-passed']],
  ])('takes a named check run that ended in %s', async (conclusion, expected) => {
    const forge = { checkResults: async () => [{ name: 'lint', conclusion }] } as unknown as Forge;
    const { errors } = await gate(
      ready,
      { checks: ['lint'] },
      { context: ({ run }) => ({ forge, run: { ...run, commit: 'abc' } }) },
    );
    expect(errors).toEqual(expected);
  });

  it('does not pass a check run that cannot be read', async () => {
    expect((await gate(ready, { checks: ['lint'] })).errors).toEqual(['check-not-passed']);
  });
});

describe('phase 7', () => {
  it.each([
    ['C', 'Open', ['open-audit-finding']],
    ['High', 'deferred', ['open-audit-finding']],
    ['H', 'not fixed', ['open-audit-finding']],
    ['H', '', ['open-audit-finding']],
    ['H', 'Fixed partially', ['open-audit-finding']],
    ['H', 'Fixed, reopened', ['open-audit-finding']],
    ['H', 'Verified', ['open-audit-finding']],
    ['M → H', 'Open', ['open-audit-finding']],
    ['~~M~~ H', 'Open', ['open-audit-finding']],
    ['H', '~~Open~~ Fixed', []],
    ['urgent', 'Open', ['unreadable-table']],
    ['C', '✅ Fixed', []],
    ['M', 'Open', []],
    ['P', 'Open', []],
    ['L', 'Open', []],
  ])('takes a finding of severity %s that is "%s"', async (severity, status, expected) => {
    const audit = table(['Description', 'STATUS', 'severity', 'Id'], ['A leak', status, severity, 'F-1']);
    expect((await gate({ ...ready, [p7]: audit })).errors).toEqual(expected);
  });

  it.each([
    [table(['Severity', 'Description'], ['H', 'Blocks the release']), []],
    [table(['#', 'Status', 'Description'], ['1', 'Checked', 'Paths and config']), []],
    [table(['Nr', 'Risk', 'State'], ['2', 'H', 'Open']), ['unreadable-table']],
  ])('beside its findings, takes the table %j', async (other, expected) => {
    expect((await gate({ ...ready, [p7]: `${ready[p7]}\n${other}` })).errors).toEqual(expected);
  });

  it('takes no module for a translation', async () => {
    const audit = table(['ID', 'Severity', 'Status', 'Description'], ['F-1', 'H', 'Open', 'A leak']);
    expect((await gate({ ...ready, [p7.replace('.md', '.db.md')]: audit })).errors).toEqual(['open-audit-finding']);
  });

  it('offers the auditor a checklist, filled in from the code', async () => {
    const { document } = await gate({
      ...ready,
      [p7]: null,
      'src/cart.js': "import { rate } from './tax.js';\ntry {\n  rate();\n} catch {}\n",
      'src/tax.js': 'export const rate = () => 1;\n',
    });
    const text = JSON.stringify(document);
    expect(text).toMatch(/"16","Data validation"/);
    expect(text).toMatch(/swallowed-error.{0,120}src\/cart\.js:4/);
    expect(text).toMatch(/src\/cart\.js.{0,10}" uses ".{0,80}src\/tax\.js/);
    expect(text).toMatch(/src\/tax\.js"\}," → ".{0,30}src\/cart\.js/);
  });
});
