import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { correctiveRatio } from '../../src/audits/corrective-ratio/audit.js';
import { parseConfig } from '../../src/config/parse-config.js';
import { resolveSettings } from '../../src/config/settings.js';
import { version } from '../../src/core/identity.js';

const parse = (text) => parseConfig({ path: 'hindsight.yml', text }, [correctiveRatio]);
const resolve = (file, typed) => resolveSettings(correctiveRatio.config, { file, typed, nameOf: (key) => `--${key}` });

test('an empty file, or an empty section, gives the defaults', async () => {
  for (const text of ['', '# nothing yet', 'corrective-ratio:\n  # by: tag\n']) {
    expect(await parse(text).section('corrective-ratio')).toEqual({
      enabled: true,
      failOn: 'error',
      reportPath: undefined,
      values: {},
    });
  }
});

test("an audit's fail-on beats the file's", async () => {
  const config = parse('fail-on: never\ncorrective-ratio:\n  fail-on: warning\n');
  expect([(await config.section('corrective-ratio')).failOn, (await config.section('drift')).failOn]).toEqual([
    'warning',
    'never',
  ]);
});

test.each([
  ['corective-ratio: {}', 'hindsight.yml:1: corective-ratio is not a known key. Did you mean "corrective-ratio"?'],
  [
    'corrective-ratio:\n  thresholds:\n    wacth: 0.2',
    'hindsight.yml:3: corrective-ratio.thresholds.wacth is not a known key. Did you mean "watch"?',
  ],
  ['corrective-ratio:\n\n  by: tags', 'hindsight.yml:3: corrective-ratio.by cannot be "tags". Did you mean "tag"?'],
  [
    'corrective-ratio:\n  thresholds: { red: 25 }',
    'corrective-ratio.thresholds.red cannot be 25. Expected number to be <=1.',
  ],
  ['corrective-ratio:\n  thresholds: { watch: 0.5 }', 'Make `watch` no higher than `red`.'],
  [
    'corrective-ratio:\n  corrective-patterns:\n    - ok\n    - "("',
    'hindsight.yml:4: corrective-ratio.corrective-patterns[1] cannot be "("',
  ],
  ['a: 1\n b: [', 'hindsight.yml:1: '],
  ['- a list', 'hindsight.yml:1: The file cannot be ["a list"]. Expected object.'],
  [
    `a: &a [x]\nb: &b [${'*a,'.repeat(20)}]\nc: &c [${'*b,'.repeat(20)}]\nd: [${'*c,'.repeat(20)}]`,
    'limit of 1,000 aliases',
  ],
])('%j is refused with its cause', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test('what is typed beats the file, which beats the default', () => {
  expect(
    resolve({ by: 'tag', classifier: 'strict', enabled: true }, { by: 'quarter', plan: 'a.md\n b c.md\n' }),
  ).toMatchObject({
    by: 'quarter',
    classifier: 'strict',
    plan: ['a.md', 'b c.md'],
    thresholds: { watch: 0.1, red: 0.25 },
  });
  expect(() => resolve({}, { by: 'week' })).toThrow(
    '--by cannot be "week". Use one of: auto, plan, milestone, tag, quarter.',
  );
});

test('the published JSON Schema accepts a good file and refuses a misspelt one', () => {
  const validate = new Ajv({ strict: false }).compile(JSON.parse(readFileSync('hindsight.schema.json', 'utf8')));
  expect(validate({ 'corrective-ratio': { plan: 'PLAN.md', thresholds: { red: 0.3 } } })).toBe(true);
  expect(validate({ 'corrective-ratio': { plans: 'PLAN.md' } })).toBe(false);
});

test("the CLI's version is the package's", () => {
  expect(version).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
});
