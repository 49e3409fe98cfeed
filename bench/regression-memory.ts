import { sum, uniq } from 'es-toolkit';
import { hindsight, hindsightJson } from '../__tests__/support/bundles.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import { compareText, groupBy } from '../src/core/collections.js';
import { fingerprint } from '../src/core/plain-data.js';
import { mean } from '../src/core/statistics.js';
import { Git } from '../src/sources/git/git.js';
import { GitHistory } from '../src/sources/history/git-history.js';
import type { Commit } from '../src/sources/history/history.js';
import { cloneOf, seconds, type Benchmark, type Measurement, type Places } from './benchmark.js';

/** The truth in these is their `Fixes:` trailers. The figure is the published F1 of blaming the newest line. */
const subjects = [
  { name: 'iproute2/iproute2', newestBlame: '0.55' },
  { name: 'openvswitch/ovs', newestBlame: '0.54' },
];
/** No weight was fitted to this one. It counts in no mean. */
const heldOut = 'linux-rdma/rdma-core';
const year = 365 * 86_400;

interface Subject {
  name: string;
  folder: string;
  git: Git;
  history: GitHistory;
  head: string;
  /** Without merges, newest first. */
  commits: Commit[];
  /** By fix. */
  causes: Map<string, string[]>;
}

export const regressionMemory: Benchmark = {
  name: 'memory-history',
  async run(places) {
    const rows: Measurement[] = [];
    const scores: number[] = [];
    const gains: number[] = [];
    for (const { name, newestBlame } of subjects) {
      const subject = await open(places, name);
      rows.push(...(await speed(subject)));
      const accuracy = await accuracyOf(subject, newestBlame);
      rows.push(...accuracy.rows);
      scores.push(accuracy.f1);
      gains.push(accuracy.gain);
    }
    const [f1 = 0, gain = 0] = [mean(scores), mean(gains)];
    return [
      ...rows,
      { name: 'Mean F1 of blame', value: f1.toFixed(3), baseline: '0.55', target: '0.60', met: f1 >= 0.6 },
      { name: 'Mean AUC above lines added', value: gain.toFixed(3), target: '0.01', met: gain >= 0.01 },
    ];
  },
};

export const regressionMemoryHeldOut: Benchmark = {
  name: 'memory-held-out',
  run: async (places) => (await accuracyOf(await open(places, heldOut))).rows,
};

async function accuracyOf(subject: Subject, newestBlame?: string) {
  const origin = await originScores(subject);
  const risk = await riskScores(subject);
  const blame: Measurement = {
    name: `${subject.name}: F1 of blame, 200 fixes (all ${subject.causes.size})`,
    value: `${origin.sampled.toFixed(3)} (${origin.all.toFixed(3)})`,
    ...(newestBlame !== undefined && { baseline: newestBlame }),
  };
  return { rows: [blame, ...risk.rows, await hotspotShares(subject)], f1: origin.sampled, gain: risk.gain };
}

/** A scratch clone, so that the cache starts empty and the head can be moved. */
async function open(places: Places, name: string): Promise<Subject> {
  const folder = scratchFolder();
  const git = new Git(folder);
  await git.text(['clone', '--quiet', '--shared', '--no-checkout', cloneOf(places, name), '.']);
  const history = new GitHistory({ git, prefix: '' });
  const head = (await history.resolve('HEAD')) ?? '';
  const commits = (await history.commits(head)).filter(({ parents }) => parents.length < 2);
  const byStart = groupBy(commits, ({ sha }) => sha.slice(0, 7));
  const causes = new Map<string, string[]>();
  for (const { sha, message } of commits) {
    const named = [...message.matchAll(/^Fixes:\s*([0-9a-f]{7,40})/gim)].flatMap(
      ([, start = '']) => byStart.get(start.slice(0, 7))?.find((commit) => commit.sha.startsWith(start))?.sha ?? [],
    );
    if (named.length > 0) causes.set(sha, uniq(named));
  }
  return { name, folder, git, history, head, commits, causes };
}

async function speed({ name, folder, git, head }: Subject): Promise<Measurement[]> {
  let showedProgress = false as boolean;
  const runAt = async (commit: string) => {
    await git.text(['reset', '--quiet', '--soft', commit]);
    return seconds(async () => {
      const { exitCode, stderr } = await hindsight(folder, ['regressions', '--json']);
      if (exitCode !== 0) throw new Error(stderr);
      showedProgress ||= stderr.includes('Reading history');
    });
  };
  const numstat = await seconds(() => git.bytes(['log', '--numstat']));
  const first = await runAt(`${head}^`);
  const next = await runAt(head);
  const isTarget = name === 'openvswitch/ovs';
  return [
    {
      name: `${name}: first run`,
      value: `${first.toFixed(1)} s`,
      baseline: `${numstat.toFixed(1)} s (git log --numstat)`,
      ...(isTarget && { target: '1.5 times, with progress', met: first <= 1.5 * numstat && showedProgress }),
    },
    {
      name: `${name}: one commit later`,
      value: `${next.toFixed(2)} s`,
      ...(isTarget && { target: 'a tenth of the first', met: next <= first / 10 }),
    },
  ];
}

async function originScores({ folder, causes }: Subject) {
  const shuffled = [...causes.keys()].sort((a, b) => compareText(fingerprint(a), fingerprint(b)));
  const origins: { fix: string; blamed: string | null }[] = [];
  // A command line has a limit on its length.
  for (let start = 0; start < shuffled.length; start += 750)
    origins.push(...(await hindsightJson(folder, ['origin', ...shuffled.slice(start, start + 750)])).result.origins);
  const f1 = (chosen: typeof origins) => {
    const right = chosen.filter(({ fix, blamed }) => causes.get(fix)?.includes(blamed ?? '')).length;
    return (2 * right) / sum(chosen.map(({ fix, blamed }) => Number(blamed !== null) + (causes.get(fix)?.length ?? 0)));
  };
  return { sampled: f1(origins.slice(0, 200)), all: f1(origins) };
}

async function riskScores({ name, folder, history, commits, causes }: Subject) {
  const judged = commits.slice(1000, 3000).map(({ sha }) => sha);
  const faulty = new Set([...causes.values()].flat());
  // Starting well before the window takes in the commits of its side branches too.
  const { result } = await hindsightJson(folder, ['risk', '--each', `${commits[4000]?.sha}..HEAD`]);
  const rated = new Map<string, { probability: number; level: string }>(
    result.commits.map((commit: { sha: string }) => [commit.sha, commit]),
  );
  const changes = await history.changedFiles(judged, { countLines: true });
  const aucOf = (scoreOf: (sha: string) => number) => {
    const [positives = [], negatives = []] = [true, false].map((side) =>
      judged.filter((sha) => faulty.has(sha) === side).map(scoreOf),
    );
    return (
      mean(positives.flatMap((positive) => negatives.map((negative) => (Math.sign(positive - negative) + 1) / 2))) ??
      NaN
    );
  };
  const probabilityOf = (sha: string) => rated.get(sha)?.probability ?? NaN;
  const own = aucOf(probabilityOf);
  const bySize = aucOf((sha) => sum(changes.get(sha)?.map(({ additions = 0 }) => additions) ?? []));
  const shareOf = (holds: (sha: string) => boolean) => judged.filter(holds).length / judged.length;
  const alarms = shareOf((sha) => ['high', 'critical'].includes(rated.get(sha)?.level ?? ''));
  const rows: Measurement[] = [
    {
      name: `${name}: AUC of risk`,
      value: own.toFixed(3),
      baseline: `${bySize.toFixed(3)} (lines added)`,
      target: 'at most 0.01 below',
      met: own >= bySize - 0.01,
    },
    {
      name: `${name}: mean probability`,
      value: percent(mean(judged.map(probabilityOf))),
      baseline: `${percent(shareOf((sha) => faulty.has(sha)))} (observed)`,
    },
    { name: `${name}: high or critical`, value: percent(alarms), target: 'at most 10%', met: alarms <= 0.1 },
  ];
  return { rows, gain: own - bySize };
}

/** Pooled over three years, each judged from its start. Both rankings choose among the same files. */
async function hotspotShares({ name, folder, git, history, head, commits, causes }: Subject): Promise<Measurement> {
  const totals = { fixes: 0, own: 0, byCount: 0 };
  for (const yearsAgo of [1, 2, 3]) {
    const start = (commits[0]?.committedAt ?? 0) - yearsAgo * year;
    const then = (await git.text(['rev-list', '-1', '--first-parent', `--before=${start}`, head])).trim();
    await git.text(['reset', '--quiet', '--soft', then]);
    const { result } = await hindsightJson(folder, ['regressions']);
    const ranked: string[] = result.hotspots.map(({ path }: { path: string }) => path);
    const touches = groupBy(
      await git.records(['log', '--format=', '--name-only', '--no-renames', '-z', then], '\0'),
      (path) => path,
    );
    const byCount = ranked.toSorted(
      (a, b) => (touches.get(b)?.length ?? 0) - (touches.get(a)?.length ?? 0) || compareText(a, b),
    );

    const later = (await history.commits(head, then)).filter(
      ({ sha, committedAt }) => causes.has(sha) && committedAt <= start + year,
    );
    const fixes = [...(await history.changedFiles(later.map(({ sha }) => sha))).values()];
    const heldBy = (paths: string[]) => {
      const top = new Set(paths.slice(0, Math.ceil(paths.length / 10)));
      return fixes.filter((files) => files.some(({ path }) => top.has(path))).length;
    };
    totals.fixes += fixes.length;
    totals.own += heldBy(ranked);
    totals.byCount += heldBy(byCount);
  }
  return {
    name: `${name}: next year's fixes in the top 10% of hot spots (${totals.fixes} fixes)`,
    value: percent(totals.own / totals.fixes),
    baseline: `${percent(totals.byCount / totals.fixes)} (by commit count)`,
    target: 'more',
    met: totals.own > totals.byCount,
  };
}

function percent(share = NaN) {
  return `${(100 * share).toFixed(1)}%`;
}
