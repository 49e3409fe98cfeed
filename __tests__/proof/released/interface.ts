/* What people script against, as one line for each fact. A release may add lines, and must keep all that it had. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { auditNames } from '../../../src/config/audit-names.js';
import type { JsonSchema } from '../../../src/config/explain-issue.js';
import { hindsight, hindsightJson, projectRoot } from '../../support/bundles.js';
import { scratchFolder, writeFiles } from '../../support/scratch.js';
import { junitOf, paths, sampleRepo, testOf, usualWords, worsen } from '../sample-project.js';

const read = (...path: string[]) => readFileSync(join(projectRoot, ...path), 'utf8');

function actionNames() {
  return ['suite', ...auditNames].flatMap((action) => {
    const { inputs, outputs } = parse(read(action === 'suite' ? '.' : `actions/${action}`, 'action.yml'));
    return [
      ...Object.entries<{ default?: string }>(inputs).flatMap(([name, input]) => [
        `${action} input ${name}`,
        ...(input.default ? [`${action} input ${name} = ${input.default}`] : []),
      ]),
      ...Object.keys(outputs).map((name) => `${action} output ${name}`),
    ];
  });
}

function configKeys(schema: JsonSchema = JSON.parse(read('hindsight.schema.json')), path = ''): string[] {
  const { type, enum: choices = [], anyOf = [], properties = {}, items, additionalProperties: others } = schema;
  return [
    ...(type ? [`${path || '.'} ${type}`] : []),
    ...choices.map((choice) => `${path} = ${choice}`),
    ...anyOf.flatMap((form) => configKeys(form, path)),
    ...Object.entries(properties).flatMap(([key, inner]) => configKeys(inner, `${path}.${key}`)),
    ...(items ? configKeys(items, `${path}[]`) : []),
    ...(typeof others === 'object' ? configKeys(others, `${path}.*`) : []),
  ];
}

/** From the help of the built CLI, one command after another. */
async function flags(command: string[] = []): Promise<string[]> {
  const { stdout } = await hindsight(projectRoot, [...command, '--help']);
  const [own, subcommands = ''] = stdout.replace(/^Global Options:\n(.+\n)+/m, '').split(/^Commands:$/m);
  const name = ['hindsight', ...command].join(' ');
  const facts = [...own.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)(?: <(.+?)>)?/gm)].flatMap(([, flag, value]) => [
    `${name} ${flag}${value ? ' VALUE' : ''}`,
    ...(/^[a-z|-]+$/.test(value ?? '') ? value.split('|').map((choice) => `${name} ${flag} ${choice}`) : []),
  ]);
  for (const [, subcommand] of subcommands.matchAll(/^ {2}(?!help)([a-z-]+)/gm))
    facts.push(...(await flags([...command, subcommand])));
  return facts;
}

/** Null has no type to keep, but the field must stay. */
function fieldsIn(value: unknown, path: string): string[] {
  if (value === null) return [];
  if (Array.isArray(value)) return [`${path} array`, ...value.flatMap((item) => fieldsIn(item, `${path}[]`))];
  if (typeof value !== 'object') return [`${path} ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => [`${path}.${key}`, ...fieldsIn(inner, `${path}.${key}`)]);
}

async function jsonFields() {
  const repo = sampleRepo();
  const facts: string[] = [];
  const run = async (name: string, ...args: string[]) => {
    const { version, audit, findings, notes, result } = await hindsightJson(repo.dir, [...name.split(' '), ...args]);
    // The suite holds the other commands' own objects.
    const own = name === 'audit' ? { ...result, audits: result.audits.map(({ audit }) => ({ audit })) } : result;
    facts.push(`${name}: version ${version} of ${audit}`, ...fieldsIn({ findings, notes, result: own }, `${name}: `));
    return result;
  };
  const pool = scratchFolder();
  const project = scratchFolder();
  writeFiles(project, { 'test.sh': 'echo TAP version 13; echo ok 1 - adds; [ "$1" = --quick ] || echo ok 2 - sums' });

  await run('optimize measure', '--repo', project, '--test-command', 'sh test.sh', '--try-flags=--quick');
  await run('optimize approve', (await run('optimize plan', '--max-commits', '1')).hash);
  await run('optimize restore');
  await run('corrective-ratio');
  await run('classify', paths.messages);
  await run('drift');
  await run('tdd-gate');
  await run('backtest', '--history', paths.builds, '--orders');
  await run('record', '--junit', paths.junit);
  repo.write({ [paths.junit]: junitOf(usualWords, { failing: false }) });
  repo.commit('fix: sum the lines');
  await run('record', '--junit', paths.junit);
  await run('flaky');
  await run('link');
  await run('regressions');
  await run('regression-report');
  await run('similar', 'TypeError: Cannot read properties of undefined');
  await run('origin', 'HEAD~3');
  await run('pool export', pool);
  await run('pool import', pool);
  await run('risk', '--each', 'HEAD~3..HEAD');
  worsen(repo);
  await run('risk', '--base', 'main');
  await run('rank', '--base', 'main', '--shards', '2', '--budget', '1s');
  for (const name of ['corrective-ratio', 'drift', 'tdd-gate', 'audit']) await run(name, '--base', 'main');
  await run('test', '--test-command', `cp ${paths.junit} {junit}`);
  await run('quarantine', testOf(usualWords), '--reason', 'It is slow');
  await run('init');
  return facts;
}

export const interfaces: Record<string, () => string[] | Promise<string[]>> = {
  'action-names': actionNames,
  'config-keys': () => configKeys(),
  flags: () => flags(),
  'json-fields': jsonFields,
};
