/* Files as people and their editors really save them give the same result as clean ones. */
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { reportJson } from '../../src/report/json.js';
import { decodeText } from '../../src/sources/files/text.js';
import { scratchFolder } from '../support/scratch.js';
import { readers } from './readers.js';
import { paths, runCommand, sampleFiles, sampleRepo } from './sample-project.js';

type Form = (text: string) => string | Buffer;

const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
/** Code spans stay in UTF-8: a path or test name that has lost an accent rightly matches nothing. */
const windows1252: Form = (text) =>
  Buffer.concat(
    text
      .split(/(`.*?`)/)
      .map((part, index) =>
        index % 2 ? Buffer.from(part) : Buffer.from(part.replaceAll('’', '\x92').replaceAll('—', '\x97'), 'latin1'),
      ),
  );

const anyFile: Record<string, Form> = {
  CRLF: crlf,
  'a byte order mark': (text) => `\ufeff${text}`,
  'UTF-16 and CRLF, as PowerShell writes': (text) => utf16(crlf(text)),
  'big-endian UTF-16': (text) => utf16(text).swap16(),
  'no last line end': (text) => text.trimEnd(),
  'spaces after each line, and blank lines at the end': (text) => `${text.replaceAll('\n', ' \n')}\n\n`,
};

const headerRow = /^\|.*\|(?=\n\| ---)/gm;
const id = /\b(?:AC|T|F|US)-\d+\b(?![^`\n]*` \|$)/gm;
const markdown: Record<string, Form> = {
  'bold ids': (text) => text.replace(id, '**$&**'),
  'ids as code': (text) => text.replace(id, '`$&`'),
  'ids with non-breaking hyphens': (text) => text.replace(id, (found) => found.replace('-', '\u2011')),
  'headers in capitals': (text) => text.replace(headerRow, (row) => row.toUpperCase()),
  'headers in small letters': (text) => text.replace(headerRow, (row) => row.toLowerCase()),
  'bold headers': (text) => text.replace(headerRow, (row) => row.replace(/\| ([^|]+) /g, '| **$1** ')),
  'a title right above each table': (text) => text.replace(/\n(\|.*\|\n\| ---)/g, '**The table**\n$1'),
  'no outer pipes': (text) => text.replace(/^\| (?!# )(.*\S) \|$/gm, '$1'),
  'tables with no padding': (text) => text.replace(/^\|.*/gm, (row) => row.replace(/ ?\| ?/g, '|')),
  'aligned columns': (text) => text.replaceAll('| --- ', '| :---: '),
  'indented tables': (text) => text.replace(/^\|/gm, '  |'),
  'no-break spaces in cells': (text) => text.replace(/^\| (?!---).*/gm, (row) => row.replaceAll(' |', '\u00a0|')),
  'no-break spaces in lists': (text) => text.replace(/^- .*/gm, (item) => item.replaceAll(' ', '\u00a0')),
  'stars for bullets': (text) => text.replace(/^- /gm, '* '),
  'closed headings': (text) => text.replace(/^(#+) .*/gm, '$& $1'),
};

const fenced = (text: string) => `\`\`\`text\n${text}\`\`\`\n`;
const json: Record<string, Form> = {
  'a code fence': fenced,
  'a comment and trailing commas': (text) => `// measured\n${text.replace(/(?<=[}\]])(?=\n *[}\]])/g, ',')}`,
  'numbers in quotes': (text) => text.replace(/: ([\d.]+)/g, ': "$1"'),
  'one line': (text) => JSON.stringify(JSON.parse(text)),
  'tabs and escaped accents': (text) =>
    JSON.stringify(JSON.parse(text), null, '\t').replaceAll('é', String.raw`\u00e9`),
};

const jsonLines: Record<string, Form> = { 'blank lines between the records': (text) => text.replaceAll('\n', '\n\n') };

const yaml: Record<string, Form> = {
  'a code fence': fenced,
  'keywords in capitals, and numbers in quotes': (text) =>
    text.replace(/(never|plan|fixed)$/gm, (word) => word.toUpperCase()).replace(/: (\d+)$/gm, ': "$1"'),
  'document marks': (text) => `---\n${text}...\n`,
  'four spaces': (text) => text.replace(/^ +/gm, '$&$&'),
  'no-break spaces, as pasted from a web page': (text) =>
    text.replace(/^ +/gm, (spaces) => '\u00a0'.repeat(spaces.length)),
};

const junit: Record<string, Form> = {
  'no declaration': (text) => text.replace(/.*\n/, ''),
  'single quotes': (text) => text.replaceAll('"', "'"),
  'character references': (text) => text.replaceAll('é', '&#xe9;'),
  backslashes: (text) => text.replace(/file="test\//g, 'file="test\\'),
  'decimal commas': (text) => text.replace(/(time="\d+)\./g, '$1,'),
  'decomposed accents in paths, as on macOS': (text) => text.replace(/file=".*?"/g, (file) => file.normalize('NFD')),
};

const lcov: Record<string, Form> = {
  'absolute Windows paths': (text) => text.replace('SF:src/', 'SF:D:\\a\\shop\\src\\'),
  'decomposed accents, as on macOS': (text) => text.normalize('NFD'),
};

const pipeline = [paths.requirements, paths.design, paths.testPlan, paths.reviewLog, paths.preRelease, paths.audit];
const kinds = [
  { kind: 'a plan', files: [paths.plan], command: 'corrective-ratio', forms: markdown },
  { kind: 'a spec', files: [paths.spec], command: 'drift', forms: markdown },
  { kind: 'pipeline documents', files: pipeline, command: 'tdd-gate', forms: markdown },
  { kind: 'the config', files: [paths.config], command: 'drift', forms: yaml },
  { kind: 'a JUnit report', files: [paths.junit], command: 'record', forms: junit },
  { kind: 'measurements', files: [paths.baseline, paths.benchmarks], command: 'optimize plan', forms: json },
  { kind: 'builds', files: [paths.builds], command: 'backtest', forms: jsonLines },
  { kind: 'messages', files: [paths.messages], command: 'classify', forms: jsonLines },
  { kind: 'LCOV', files: [paths.lcov], command: 'regressions', forms: lcov },
  { kind: 'a regression record', files: [paths.record], command: 'regressions', forms: yaml },
];

const clean = sampleFiles();
const repo = sampleRepo();
const typedFor: Record<string, object> = {
  record: { junit: [paths.junit] },
  backtest: { history: join(repo.dir, paths.builds), orders: true },
  classify: { file: join(repo.dir, paths.messages) },
  'optimize plan': { force: true },
};

describe.each(kinds)('$kind', ({ files, command, forms }) => {
  const resultWith = async (form: Form) => {
    repo.write(Object.fromEntries(files.map((path) => [path, form(clean[path])])));
    try {
      return reportJson(await runCommand({ repo: repo.dir, state: scratchFolder() }, command, typedFor[command]));
    } finally {
      repo.write(Object.fromEntries(files.map((path) => [path, clean[path]])));
    }
  };
  let expected;
  beforeAll(async () => {
    expected = await resultWith((text) => text);
  });

  test('has a say in the result', async () => {
    expect(await resultWith(() => '').catch(String)).not.toEqual(expected);
  });

  if (forms === markdown)
    test('in Windows-1252 keeps its ids and structure', async () => {
      // Letters outside ASCII are lost, and with them what is worked out from the words.
      const fromWords = ['previousWording', 'confidence', 'fingerprint'];
      const inAscii = (result) =>
        JSON.parse(
          JSON.stringify(result, (key, value) => (fromWords.includes(key) ? undefined : value)).replace(
            /[^ -~]+/g,
            '?',
          ),
        );
      expect(inAscii(await resultWith(windows1252))).toEqual(inAscii(expected));
    });

  const changesAFile = ([, form]: [string, Form]) => files.some((path) => form(clean[path]) !== clean[path]);
  test.each(Object.entries({ ...anyFile, ...forms }).filter(changesAFile))('with %s', async (_name, form) => {
    // A result repeats an id as it was written.
    const result = JSON.stringify(await resultWith(form)).replaceAll('\u2011', '-');
    expect(JSON.parse(result)).toEqual(JSON.parse(JSON.stringify(expected)));
  });
});

test.each([
  [
    'spec',
    '# Cart\n\n- AC-001 — Lines are summed\n- **AC-002** – Tax is added\n\n### AC-003 — Ships\n\nAC-004 — Pays\n',
  ],
  ['task list', '# Tasks\n\n## Phase 1 — Cart (2025-01-06 – 2025-02-01)\n\n- [ ] T001 — Sum the lines\n'],
  ['plan', '# Plan\n\n## Milestone 1 — Cart\n\n| ID | Milestone |\n| - | - |\n| T-001–T-003 | M1 |\n'],
])('the dashes of a %s in Windows-1252 still separate and join', async (reader, text) => {
  const { read } = readers.find(({ name }) => name === reader);
  const saved = Buffer.from(text.replaceAll('—', '\x97').replaceAll('–', '\x96'), 'latin1');
  const inAscii = async (source: string) => JSON.stringify(await read(source)).replace(/[^ -~]/g, '?');
  expect(await inAscii(decodeText(saved))).toBe(await inAscii(text));
});
