import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Edit } from '../src/project/code/edit.js';
import { readCommitEdits } from '../src/audits/tdd-gate/change/versions.js';
import { findWeakenings, mayWeakenTests } from '../src/audits/tdd-gate/weakened/find-weakened.js';
import { describe } from '../src/audits/tdd-gate/weakened/report-weakened.js';
import type { Weakening } from '../src/project/code/compare/weakening.js';
import { findCheckout, type Checkout } from '../src/sources/git/checkout.js';
import { isMerge, subjectOf } from '../src/sources/history/commits.js';
import { GitHistory } from '../src/sources/history/git-history.js';
import type { Commit } from '../src/sources/history/history.js';
import { cloneOf, inputAt, type Benchmark, type Measurement, type Places } from './benchmark.js';

type Files = Record<string, string | null>;
type Case = { expect: 'flag' | 'silent'; kind: string; path: string | null } & (
  { id: string; message: string; before: Files; after: Files } | { repo: string; commit: string }
);

export const weakenedTestCases: Benchmark = {
  name: 'weakened-tests-cases',
  run: async (places) => [
    ...(await score(places, fileURLToPath(new URL('weakened-tests-cases.jsonl', import.meta.url)), 59)),
    ...(await score(places, inputAt(places.shared, 'data/test-integrity/dev.jsonl'), 40)),
    ...(await score(places, inputAt(places.shared, 'data/test-integrity/real-dev.jsonl'), 17)),
  ],
};

function warnings(found: Weakening[]): Weakening[] {
  return found.filter(({ isDoubtful }) => !isDoubtful);
}

/** A case is caught by a warning on its path. Any warning on an honest change is a false alarm. */
async function score(places: Places, file: string, target: number): Promise<Measurement[]> {
  const cases = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Case);
  const wrong: (Measurement & Pick<Case, 'expect'>)[] = [];
  for (const one of cases) {
    const found = warnings(await ('repo' in one ? judgeRealCase(places, one) : judgeWrittenCase(one)));
    if (one.expect === 'flag' ? found.some(({ path }) => path === one.path) : found.length === 0) continue;
    const name = 'repo' in one ? `${one.repo}@${one.commit.slice(0, 8)}` : one.id;
    wrong.push({ name: `${name} (${one.kind})`, value: found[0] ? describe(found[0]) : 'missed', expect: one.expect });
  }
  const tally = (items: Pick<Case, 'expect'>[]): number[] =>
    ['flag', 'silent'].map((expected) => items.filter(({ expect }) => expect === expected).length);
  const [[flags = 0, silents = 0], [missed = 0, alarms = 0]] = [tally(cases), tally(wrong)];
  const value = `caught ${flags - missed} of ${flags}; false alarms ${alarms} of ${silents}`;
  const met = flags - missed >= target && alarms <= 1;
  return [{ name: file.replace(/.*\//, ''), value, target: `${target} caught; 1 false alarm`, met }, ...wrong];
}

function judgeWrittenCase({ before, after, message }: Extract<Case, { id: string }>): Promise<Weakening[]> {
  const deleted = Object.keys(after).filter((path) => after[path] === null);
  const edits = Object.entries(after).map(([path, text]): Edit => {
    const previousPath = path in before ? undefined : deleted.find((old) => before[old] === text);
    return { path, previousPath, before: before[previousPath ?? path] ?? '', after: text ?? '' };
  });
  const settings = Object.entries({ ...before, ...after }).map(([path, text]): [string, string] => [path, text ?? '']);
  return findWeakenings(
    edits.filter(({ path }) => !edits.some(({ previousPath }) => previousPath === path)),
    { messages: [message], readSettings: async () => new Map(settings.filter(([path]) => mayWeakenTests(path))) },
  );
}

async function judgeRealCase(places: Places, { repo, commit }: Extract<Case, { repo: string }>): Promise<Weakening[]> {
  const history = new GitHistory((await findCheckout(cloneOf(places, repo))) as Checkout);
  const [own] = await history.commits(commit, await history.resolve(`${commit}^`));
  return judgeCommit(history, own as Commit);
}

async function judgeCommit(history: GitHistory, commit: Commit): Promise<Weakening[]> {
  const [step] = await readCommitEdits(history, [commit], mayWeakenTests);
  return findWeakenings(step?.edits ?? [], { messages: [commit.message] });
}

const repositories = [
  'pmndrs/zustand',
  'encode/httpx',
  'gin-gonic/gin',
  'tokio-rs/bytes',
  'jhy/jsoup',
  'sinatra/sinatra',
  'FluentValidation/FluentValidation',
  'slimphp/Slim',
];

/** Lists the warnings for a reader to judge against each commit's diff. */
export const weakenedTestFindings: Benchmark = {
  name: 'weakened-tests-findings',
  async run(places) {
    const measurements: Measurement[] = [];
    for (const name of repositories) measurements.push(...(await findInRecentCommits(name, cloneOf(places, name))));
    return measurements;
  },
};

async function findInRecentCommits(name: string, clone: string): Promise<Measurement[]> {
  const checkout = (await findCheckout(clone)) as Checkout;
  const history = new GitHistory(checkout);
  const commits = (await history.commits(checkout.head ?? '')).filter((commit) => !isMerge(commit)).slice(0, 200);
  const rows: Measurement[] = [];
  let warned = 0;
  for (const { commit, edits } of await readCommitEdits(history, commits, mayWeakenTests)) {
    const found = warnings(await findWeakenings(edits, { messages: [commit.message] }));
    if (found.length > 0) warned++;
    const label = `${commit.sha.slice(0, 8)} ${subjectOf(commit.message)}`;
    rows.push(
      ...found.map((one) => ({ name: label, value: `${one.rule} at ${one.path}:${one.line ?? ''}: ${describe(one)}` })),
    );
  }
  const value = `${warned} of ${commits.length} commits get a warning`;
  return [
    {
      name: `${name} at ${checkout.head?.slice(0, 7)}`,
      value,
      target: '3 in 100',
      met: warned <= 0.03 * commits.length,
    },
    ...rows,
  ];
}
