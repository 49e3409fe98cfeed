import { readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { uniq } from 'es-toolkit';
import { compareText } from '../src/core/collections.js';
import { fingerprint } from '../src/core/plain-data.js';
import type { ScratchCopy } from '../src/sources/commands/scratch-copy.js';
import { lineAt, splitSource } from '../src/project/code/source-text.js';

export type Runner = 'jest' | 'pytest';

export interface Fault {
  path: string;
  line: number;
  /** The whole file, with the fault in it. */
  text: string;
  /** The edit that makes it. */
  at: number;
  from: string;
  to: string;
}

export interface Failure {
  file: string;
  name: string;
}

const shared = { ' + ': ' - ', ' - ': ' + ', ' * ': ' / ', ' < ': ' >= ', ' > ': ' <= ', ' <= ': ' > ', ' >= ': ' < ' };
const swaps: Record<Runner | 'go', Record<string, string>> = {
  jest: {
    ...shared,
    ' === ': ' !== ',
    ' !== ': ' === ',
    ' && ': ' || ',
    ' || ': ' && ',
    ' true': ' false',
    ' false': ' true',
    ' return ': ' return null && ',
  },
  // Only swaps that compile, whatever the types.
  go: {
    ' == ': ' != ',
    ' != ': ' == ',
    ' && ': ' || ',
    ' || ': ' && ',
    ' < ': ' >= ',
    ' > ': ' <= ',
    ' true': ' false',
  },
  pytest: {
    ...shared,
    ' == ': ' != ',
    ' != ': ' == ',
    ' and ': ' or ',
    ' or ': ' and ',
    ' True': ' False',
    ' False': ' True',
    ' if not ': ' if ',
    ' return ': ' return None and ',
  },
};

/** An order that depends only on the seed and on each item's name. */
export function shuffled<Item>(items: Item[], seed: string, nameOf: (item: Item) => unknown) {
  return items
    .map((item) => ({ item, key: fingerprint([seed, nameOf(item)]) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);
}

/** Every one-token fault that the file can take, outside its comments and strings, in a seeded order. */
export function faultsIn(path: string, text: string, runner: Runner | 'go', seed: string): Fault[] {
  const source = splitSource(path, text);
  const sites = Object.entries(swaps[runner]).flatMap(([from, to]) => {
    const found = [];
    for (let at = source.code.indexOf(from); at !== -1; at = source.code.indexOf(from, at + 1)) {
      const endsInsideWord = /^\w\w/.test(text.slice(at + from.length - 1));
      if (text.startsWith(from, at) && !endsInsideWord) found.push({ at, from, to });
    }
    return found;
  });
  return shuffled(sites, seed, ({ at }) => [path, at]).map(({ at, from, to }) => ({
    path,
    at,
    from,
    to,
    line: lineAt(source, at),
    text: text.slice(0, at) + to + text.slice(at + from.length),
  }));
}

/** Runs the whole suite. Undefined if it hung or crashed, and so named no test. */
export async function runSuite(copy: ScratchCopy, runner: Runner, command: string): Promise<Failure[] | undefined> {
  const report = join(copy.sideFolder, 'results.json');
  rmSync(report, { force: true });
  const { exitCode, output } = await copy.run(command, {
    timeLimitMs: 120_000,
    args:
      runner === 'jest'
        ? ['--silent', '--json', `--outputFile=${report}`]
        : ['-q', '-rfE', '--tb=no', '--color=no', '--continue-on-collection-errors'],
    variables: { PYTHONDONTWRITEBYTECODE: '1' },
  });
  if (exitCode !== 0 && exitCode !== 1) return undefined;
  if (runner === 'pytest') {
    return [...output.matchAll(/^(?:FAILED|ERROR) (\S+?\.py)(\S*)/gm)].map(([, file = '', name = '']) => ({
      file,
      name,
    }));
  }
  const files: { name: string; status: string; assertionResults: { fullName: string; status: string }[] }[] =
    JSON.parse(readFileSync(report, 'utf8')).testResults;
  return files
    .filter(({ status }) => status === 'failed')
    .flatMap(({ name: path, assertionResults }) => {
      const names = assertionResults.filter(({ status }) => status === 'failed').map(({ fullName }) => fullName);
      return (names.length > 0 ? names : ['']).map((name) => ({ file: relative(copy.root, path), name }));
    });
}

/** The files with a test that fails now and passed without the fault. */
export function newlyFailing(failures: Failure[], before: Failure[]) {
  const known = new Set(before.map(fingerprint));
  return uniq(failures.filter((failure) => !known.has(fingerprint(failure))).map(({ file }) => file));
}
