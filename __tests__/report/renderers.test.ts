import { describe, expect, test } from '@jest/globals';
import { format } from 'prettier';
import stringWidth from 'string-width';
import { details, list, numeric, paragraph, status, table } from '../../src/report/document.js';
import { urlOf } from '../../src/report/links.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { conclusionOf } from '../../src/report/report.js';
import { renderSarif } from '../../src/report/sarif.js';
import { haveSameVerdicts, renderSavedFile } from '../../src/report/saved-file.js';
import { renderTerminal } from '../../src/report/terminal.js';

const repositoryUrl = 'https://github.test/acme/shop';
const links = { repositoryUrl, prefix: 'web/', files: { atCommit: 'abc' } };
const documentOf = (...blocks) => ({ title: 'Title', verdict: 'Verdict', blocks });
const reportOf = (findings, more = {}) => ({
  audit: 'drift',
  document: documentOf(),
  findings,
  notes: [],
  result: {},
  ...more,
});

describe('a size limit', () => {
  const rows = Array.from({ length: 2000 }, (_, index) => [`row ${index}`, '日本語'.repeat(10)]);

  test('counts bytes, drops the last rows of the longest table, and says how many', () => {
    const text = renderMarkdown(documentOf(table(['A', 'B'], rows), list(['one', 'two'])), { links, maxBytes: 20_000 });
    const shown = text.match(/^\| row/gm).length;
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(20_000);
    expect(Buffer.byteLength(text)).toBeGreaterThan(17_000);
    expect(text).toContain(`| row ${shown - 1} |`);
    expect(text).toContain(`${(2000 - shown).toLocaleString('en')} more rows did not fit`);
    expect(text).toContain('- two');
  });

  test('drops whole sections once the tables are short, and leaves no fold open', () => {
    const sections = Array.from({ length: 300 }, (_, index) =>
      details(`Part ${index}`, [table(['A', 'B'], rows.slice(0, 5))]),
    );
    const text = renderMarkdown(documentOf(...sections), { links, maxBytes: 5000 });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(5000);
    expect(text.match(/<details>/g)).toHaveLength(text.match(/<\/details>/g).length);
    expect(text).toMatch(/\d+ more sections did not fit/);
  });
});

test.each([
  [{ kind: 'file', path: 'a b/c.ts', line: 3 }, links, `${repositoryUrl}/blob/abc/web/a%20b/c.ts#L3`],
  [{ kind: 'file', path: 'plan.md', line: 3, at: 'old' }, links, `${repositoryUrl}/blob/old/web/plan.md?plain=1#L3`],
  [{ kind: 'file', path: '../../x' }, links, `${repositoryUrl}/blob/abc/web/x`],
  [{ kind: 'file', path: 'src/a.ts' }, { ...links, files: { relativeTo: 'docs/x/report.md' } }, '../../src/a.ts'],
  [{ kind: 'file', path: 'javascript:x' }, { ...links, files: { relativeTo: 'README.md' } }, 'javascript%3Ax'],
  [{ kind: 'commit', sha: 'abc' }, { ...links, repositoryUrl: undefined }, undefined],
])('links to %j', (target, base, url) => {
  expect(urlOf(target, base)).toBe(url);
});

describe('the terminal', () => {
  const document = documentOf(
    table(
      ['Name', numeric('N'), 'Flag'],
      [
        ['日本', '7', status('bad', 'red')],
        ['a long milestone name', '120', ''],
      ],
    ),
    details('More', [paragraph('hidden')]),
  );

  test('aligns columns by their width on screen, and folds details', () => {
    const lines = renderTerminal(document, { colour: false, unfold: false }).split('\n');
    expect(lines).toContain('日本                  |   7 | red');
    expect(lines).toContain('▸ More (--details)');
    expect(renderTerminal(document, { colour: false, unfold: true })).toContain('hidden');
  });

  test('fits a narrow window without losing a cell', () => {
    const text = renderTerminal(document, { colour: true, unfold: false, width: 24 });
    expect(Math.max(...text.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(24);
    expect(text).toMatch(/a long milestone name[^]*120/);
  });

  test('keeps a label on one line with its value', () => {
    const wide = documentOf(table(['Name', 'Total commits', 'Flag', 'Interval'], [['v1', '90', 'watch', '0.1-0.2']]));
    expect(renderTerminal(wide, { colour: false, unfold: false, width: 27 })).toContain(
      'v1\n  Total commits: 90\n  Flag: watch\n  Interval: 0.1-0.2\n',
    );
  });
});

test('a saved file changes its marker only when a verdict changes', () => {
  const saved = (text, verdicts) =>
    renderSavedFile({ path: 'r.md', document: documentOf(paragraph(text)), verdicts }, links);
  expect(haveSameVerdicts(saved('3 commits', ['M1 red', 'M2 watch']), saved('4 commits', ['M2 watch', 'M1 red']))).toBe(
    true,
  );
  expect(haveSameVerdicts(saved('3 commits', ['M1 red']), saved('3 commits', ['M1 watch']))).toBe(false);
  expect(haveSameVerdicts('# Written by hand', saved('', []))).toBe(false);
});

test("a saved file passes the project's Prettier check", async () => {
  const document = documentOf(table(['Name', 'N'], [['a long_name *', '1']]), details('More', [list(['one'])]));
  const text = renderSavedFile({ path: 'r.md', document, verdicts: [] }, links);
  for (const proseWrap of ['preserve', 'always'] as const)
    expect(await format(text, { parser: 'markdown', proseWrap })).toBe(text);
});

test('SARIF has paths from the repository root, and no result without a location', () => {
  const findings = [
    { rule: 'a', level: 'notice', message: 'see [x](y)', path: 'my spec.md', line: 4 },
    { rule: 'b', level: 'error', message: 'about a commit', commit: 'abc' },
  ];
  const [run] = JSON.parse(renderSarif(reportOf(findings), 'web/')).runs;
  const physicalLocation = { artifactLocation: { uri: 'web/my%20spec.md' }, region: { startLine: 4 } };
  expect(run.results).toEqual([
    { ruleId: 'a', level: 'note', message: { text: 'see \\[x\\](y)' }, locations: [{ physicalLocation }] },
  ]);
  expect(run.invocations[0].toolExecutionNotifications).toEqual([
    { level: 'error', message: { text: 'about a commit' } },
  ]);
});

test.each([
  [['notice'], 'warning', {}, 'success'],
  [['warning'], 'error', {}, 'neutral'],
  [['warning'], 'warning', {}, 'failure'],
  [['error'], 'never', {}, 'neutral'],
  [[], 'error', { partial: true }, 'neutral'],
  [[], 'error', { inconclusive: true }, 'neutral'],
])('findings of %j with fail-on %s and %j conclude as %s', (levels, failOn, more, conclusion) => {
  expect(
    conclusionOf(
      reportOf(
        levels.map((level) => ({ level })),
        more,
      ),
      failOn,
    ),
  ).toBe(conclusion);
});
