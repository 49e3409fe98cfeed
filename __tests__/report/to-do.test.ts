import { describe, expect, test } from '@jest/globals';
import { applyAcceptances, trailersIn } from '../../src/report/acceptance.js';
import { itemsOf } from '../../src/report/causes.js';
import { withFullFailureText } from '../../src/report/failure-text.js';
import { causeOf, type Finding } from '../../src/report/findings.js';
import { withFingerprints } from '../../src/report/fingerprints.js';
import { renderJson } from '../../src/report/json.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { earlierPush, hiddenFindings } from '../../src/report/progress.js';
import { documentWithNotes, type Report } from '../../src/report/report.js';
import { renderSarif } from '../../src/report/sarif.js';
import { renderTerminal } from '../../src/report/terminal.js';

const warning = (rule: string, path = 'a.js', more: Partial<Finding> = {}): Finding => ({
  rule,
  level: 'warning',
  message: `About ${rule}.`,
  path,
  line: 3,
  fingerprint: `${rule} ${path}`,
  ...more,
});

const reportOn = (findings: Finding[], more: Partial<Report> = {}): Report => ({
  audit: 'audit',
  document: { title: 'Title', verdict: 'Verdict.', blocks: [] },
  findings,
  notes: [],
  result: {},
  leadsWithFindings: true,
  isChange: true,
  ...more,
});

const textOf = (report: Report) => renderTerminal(documentWithNotes(report), { colour: false, unfold: false });

describe('things to do', () => {
  const rulesOf = (findings: Finding[]) => itemsOf(findings).map((item) => item.map(({ rule }) => rule).join('+'));

  test('come gravest first: what fails the run, then by level, then by rule', () => {
    const findings = [
      warning('flag-worsened'),
      warning('machine-path'),
      warning('test-skipped'),
      warning('still-failing', 'a.js', { level: 'error' }),
      warning('duplicate-id', 'a.js', { failsRun: true }),
      warning('stale', 'a.js', { level: 'notice' }),
    ];
    expect(rulesOf(findings)).toEqual([
      'duplicate-id',
      'still-failing',
      'test-skipped',
      'machine-path',
      'flag-worsened',
    ]);
  });

  test('join what shares a cause, also through a third finding, and not what only shares a line', () => {
    const [lost, criterion] = [causeOf('lost-test', 'a.js'), causeOf('criterion', 'AC-1')];
    const findings = [
      warning('orphaned-criterion', 'spec.md', { causes: [lost] }),
      warning('criterion-weakened', 'spec.md', { causes: [criterion] }),
      warning('test-skipped', 'a.js', { causes: [criterion, lost] }),
      warning('machine-path'),
    ];
    expect(rulesOf(findings)).toEqual(['test-skipped+criterion-weakened+orphaned-criterion', 'machine-path']);
  });

  test('tell the same words once, with each place, the remedy and the lines that accept them', () => {
    const findings = [
      warning('orphaned-test'),
      warning('orphaned-test', 'a.js', { line: 9 }),
      warning('orphaned-test', 'b.js'),
    ];
    expect(textOf(reportOn(findings)).split('\n\n')[1]).toBe(
      '1. warning a.js:3, a.js:9, b.js:3: About orphaned-test. Point the test at a criterion that exists, or remove the reference.\n' +
        '   - To accept: Hindsight-Accept: orphaned-test a.js <reason>, Hindsight-Accept: orphaned-test b.js <reason>',
    );
  });

  test('show a whole failure as code, in which a secret keeps the spelling that GitHub masks', () => {
    const report = withFullFailureText(reportOn([warning('failing', 'a.js', { failure: 'got *a_b*' })]));
    const links = { prefix: '', files: { relativeTo: '' } };
    expect(renderMarkdown(documentWithNotes(report), { links })).toContain('`got *a_b*`');
    expect(JSON.parse(renderJson(report)).findings).toEqual([
      warning('failing', 'a.js', { message: 'About failing: got *a_b*' }),
    ]);
  });

  test('stay short and within the size limit, however many there are', () => {
    const findings = Array.from({ length: 5000 }, (_, index) =>
      warning('machine-path', `src/${index % 500}.js`, { message: `@someone ${index}`, line: index }),
    );
    const links = { prefix: '', files: { relativeTo: '' } };
    const markdown = renderMarkdown(documentWithNotes(reportOn(findings)), { links, maxBytes: 65_536 });
    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536);
    expect(markdown.split('<details>')[0].match(/^\d+\. /gm)).toHaveLength(7);
    expect(markdown).not.toMatch(/[^`]@someone/);
    expect(textOf(reportOn(findings, { isChange: false })).split('\n').length).toBeLessThan(25);
  });
});

describe('accepting', () => {
  const tryWith = ({ code = '', message = '' }, finding = warning('test-skipped')) =>
    applyAcceptances([finding], {
      trailers: trailersIn(message, 'description'),
      linesOf: () => code.split('\n'),
      prefix: 'web/',
    });

  test.each([
    { code: '\n\nit.skip(); // hindsight:accept test-skipped It needs a GPU' },
    { code: '\n  # hindsight:accept test-skipped: It needs a GPU\nskip' },
    { code: '\n<!-- hindsight:accept test-skipped It needs a GPU -->\nskip' },
    { code: '/* hindsight:accept test-skipped -- It needs a GPU */\n// hindsight:accept other why\nskip' },
    { message: 'Text\r\n\r\nHindsight-Accept: test-skipped a.js It needs a GPU\r\nMore' },
    { message: '- `hindsight-accept: test-skipped web/a.js It needs a GPU`' },
    { message: 'Hindsight-Accept: test-skipped `a.js`: It needs a GPU' },
    { message: 'Hindsight-Accept: test-skipped web/ It needs a GPU' },
  ])('takes %j', (text) => {
    expect(tryWith(text)).toMatchObject({ findings: [], accepted: [{ reason: 'It needs a GPU' }] });
  });

  test.each([
    { code: '// hindsight:accept test-skipped why\n\nskip' },
    { code: '\nother(); // hindsight:accept test-skipped why\nskip' },
    { code: '\n\nlog("hindsight:accept test-skipped why")' },
    { code: '\n// hindsight:accept test-skipped-too why\nskip' },
    { message: 'Hindsight-Accept: test-skipped a.json why' },
    { message: 'Hindsight-Accept: test-removed a.js why' },
    { message: 'Hindsight-Accept: test-skipped . why' },
    { message: '> Hindsight-Accept: test-skipped a.js why' },
    { message: '<!--\nHindsight-Accept: test-skipped a.js why\n-->' },
  ])('is not done by %j', (text) => {
    expect(tryWith(text)).toEqual({ findings: [warning('test-skipped')], accepted: [] });
  });

  test.each(['', ' <reason>', ' -'])('needs a reason, which %j is not', (reason) => {
    const { findings } = tryWith({ message: `Hindsight-Accept: test-skipped a.js${reason}` });
    expect(textOf(reportOn(findings))).toContain('because no reason is given');
  });

  test('is refused for an error, in either layout', () => {
    const error = warning('failing', 'a.js', { level: 'error' });
    const { findings } = tryWith({ message: 'Hindsight-Accept: failing a.js why' }, error);
    for (const leadsWithFindings of [true, false]) {
      const text = textOf(reportOn(findings, { leadsWithFindings }));
      expect(text).toContain('An error cannot be accepted.');
      expect(text).not.toContain('Hindsight-Accept');
    }
  });

  test.each(['my app/[id]/a b.js', undefined])('works with the line that is shown for the path %j', (path) => {
    const finding = { ...warning('test-skipped'), path };
    const message = /Hindsight-Accept.*/.exec(textOf(reportOn([finding])))[0].replace('<reason>', 'Meant');
    expect(tryWith({ message }, finding).accepted).toMatchObject([{ reason: 'Meant' }]);
  });

  test('keeps the gravest warning in view, however many others are accepted', () => {
    const accepted = [...['a', 'b', 'c'].map((path) => warning('orphaned-test', path)), warning('test-skipped')].map(
      (finding) => ({ ...finding, reason: 'Meant', source: 'commit' as const }),
    );
    expect(textOf(reportOn([], { accepted }))).toContain('Accepted: test-skipped a.js:3');
  });

  test('is one line of the report, and a suppression in SARIF', () => {
    const { accepted } = tryWith({ code: '\n\n// hindsight:accept test-skipped Meant' });
    const report = reportOn([], { accepted });
    expect(textOf(report)).toContain('\nAccepted: test-skipped a.js:3 (Meant).\n');
    expect(JSON.parse(renderSarif(report, '')).runs[0].results).toMatchObject([
      {
        level: 'note',
        partialFingerprints: { 'hindsight/v1': 'test-skipped a.js' },
        suppressions: [{ kind: 'inSource', status: 'accepted', justification: 'Meant' }],
      },
    ]);
  });
});

describe('fingerprints', () => {
  const of = (code: string, ...lines: number[]) =>
    withFingerprints(
      lines.map((line) => warning('swallowed-error', 'a.js', { line, message: `On line ${line}.` })),
      () => code.split('\n'),
    ).map(({ fingerprint }) => fingerprint);

  test('survive moved and indented lines, and the fixing of a neighbour', () => {
    expect(of('new\nnew\n    catch (b) {}', 3)).toEqual(of('catch (a) {}\ncatch (b) {}', 1, 2).slice(1));
  });

  test('survive the comment that accepts the warning, which is then not called fixed', () => {
    expect(of('catch {} // hindsight:accept swallowed-error Meant', 1)).toEqual(of('catch {}', 1));
  });

  test('differ for lines that are alike', () => {
    expect(new Set(of('catch {}\ncatch {}', 1, 2)).size).toBe(2);
  });

  test("are in the JSON, which has none of the host's own fields", () => {
    const finding = warning('failing', 'a.js', { subject: 'x', causes: ['y'], failsRun: true });
    expect(JSON.parse(renderJson(reportOn([finding]))).findings).toEqual([warning('failing')]);
  });
});

describe('the next push', () => {
  const [first, second, third] = ['a', 'b', 'c'].map((digit) => digit.repeat(40));
  const [gone, stays, fresh] = ['test-skipped', 'test-removed', 'machine-path'].map((rule) => warning(rule));
  const commentAfter = (comment: string, head: string, findings: Finding[], isWhole = true) =>
    hiddenFindings(findings, { head, earlier: earlierPush(comment, head), isWhole });
  const comment = commentAfter('', first, [gone, stays, warning('flaky-test')]);

  test('is told what it fixed and what is new, but never that a flaky test is fixed', () => {
    const text = textOf(reportOn([stays, fresh], { earlier: earlierPush(comment, second) }));
    expect(text).toContain('Since aaaaaaa: 1 fixed (`test-skipped` in `a.js`) and 1 new (`machine-path` in `a.js`).');
    expect(text.match(/, new .*/g)).toEqual([', new a.js:3: About machine-path.']);
  });

  test('is told the same when it runs again', () => {
    const updated = commentAfter(comment, second, [stays]);
    expect(commentAfter(updated, second, [stays])).toBe(updated);
  });

  test('has not fixed what it accepts, or what could not be judged, which a later push still can', () => {
    const earlier = earlierPush(comment, second);
    const accepted = [{ ...gone, reason: 'Meant', source: 'commit' as const }];
    expect(textOf(reportOn([stays], { earlier, accepted }))).not.toContain('fixed');
    expect(textOf(reportOn([stays], { earlier, unfinished: true }))).not.toContain('fixed');
    const later = earlierPush(commentAfter(comment, second, [stays], false), third);
    expect(textOf(reportOn([stays], { earlier: later }))).toContain('1 fixed');
  });

  test('calls nothing new after more findings than a comment remembers', () => {
    const many = Array.from({ length: 2000 }, (_, index) => warning('machine-path', `${index}.js`));
    const full = commentAfter(commentAfter('', first, many), second, many);
    expect(full.length).toBeLessThan(65_536 / 3);
    expect(textOf(reportOn(many, { earlier: earlierPush(full, third) }))).not.toContain('Since');
  });

  test.each(['', '<!-- findings e30 -->', '<!-- findings AAAA -->'])('starts afresh after the comment %j', (body) => {
    expect(earlierPush(body, second)).toBeUndefined();
  });
});
