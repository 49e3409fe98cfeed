import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { sum } from 'es-toolkit';
import { hindsight, hindsightJson } from '../__tests__/support/bundles.js';
import { pushEvent } from '../__tests__/support/events.js';
import { GitHubStandIn } from '../__tests__/support/github/stand-in.js';
import { commitsFor, planPath, planText } from '../__tests__/support/planned-repo.js';
import { runAction } from '../__tests__/support/runner.js';
import { TempRepo } from '../__tests__/support/temp-repo.js';
import { mean } from '../src/core/statistics.js';
import { cloneOf, inputAt, medianSeconds, peakMegabytes, type Benchmark, type Measurement } from './benchmark.js';

const keyword = /\b(fix(e[sd]|ing)?|bugs?|bug-?fix(es)?|hot-?fix|defects?|errors?|faults?|crash(e[sd])?)\b/i;

function f1(truth: boolean[], guesses: boolean[]): number {
  const hits = truth.filter((corrective, index) => corrective && guesses[index]).length;
  return (2 * hits) / (truth.filter(Boolean).length + guesses.filter(Boolean).length);
}

const accuracy: Benchmark = {
  name: 'corrective-ratio-accuracy',
  async run({ shared }) {
    const scores: { name: string; own: number; baseline: number }[] = [];
    for (const name of ['ccp-train', 'ccp-test', 'ccp-three-annotators']) {
      const file = inputAt(shared, 'data/commits', `${name}.jsonl`);
      const rows = readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const truth = rows.map(({ corrective }) => Boolean(corrective));
      const { result } = await hindsightJson(shared, ['classify', file]);
      const own = f1(
        truth,
        result.messages.map(({ corrective }: { corrective: boolean }) => corrective),
      );
      scores.push({
        name,
        own,
        baseline: f1(
          truth,
          rows.map(({ message }) => keyword.test(message)),
        ),
      });
    }
    const overall = {
      name: 'mean',
      own: mean(scores.map(({ own }) => own))!,
      baseline: mean(scores.map(({ baseline }) => baseline))!,
    };
    return [...scores, overall].map(({ name, own, baseline }) => ({
      name: `F1, ${name}`,
      value: own.toFixed(3),
      baseline: `${baseline.toFixed(3)} (keyword regex)`,
      ...(name === 'mean' && { target: '0.84 or more', met: own >= 0.84 }),
    }));
  },
};

const speed: Benchmark = {
  name: 'corrective-ratio-speed',
  async run(places) {
    const clone = cloneOf(places, 'git/git');
    const args = ['corrective-ratio', '--by', 'tag'];
    const { result } = await hindsightJson(clone, args);
    const [own = NaN, gitLog = NaN] = await medianSeconds([
      () => hindsight(clone, args),
      () => execFileSync('git', ['log', '--format=%H%n%B'], { cwd: clone, stdio: 'ignore' }),
    ]);
    const megabytes = await peakMegabytes(clone, args);
    const counted = sum(result.milestones.map(({ total }: { total: number }) => total));
    return [
      {
        name: `git/git by tag: ${counted} commits counted in ${result.milestones.length} releases`,
        value: `${own.toFixed(2)} s (${(own / gitLog).toFixed(1)} times)`,
        baseline: `${gitLog.toFixed(2)} s (git log)`,
        target: '2 times or less',
        met: own <= 2 * gitLog,
      },
      { name: 'Peak memory', value: `${megabytes.toFixed(0)} MB`, target: 'under 500 MB', met: megabytes < 500 },
    ];
  },
};

const requests: Benchmark = {
  name: 'corrective-ratio-requests',
  async run() {
    const tasks = Array.from({ length: 50 }, (_, index) => [`T-${101 + index}`, `M${(index % 5) + 1}`]);
    const repo = TempRepo.create();
    repo.commitAll([
      { message: 'docs: plan', files: { [planPath]: planText(tasks) } },
      ...tasks.flatMap(([id = '']) => commitsFor(id, 100, 15)),
    ]);
    const github = await GitHubStandIn.start(repo);
    // The dearest history there is: every commit is a pull request of its own.
    github.addMergedPullRequests(
      repo
        .git('rev-list', '--reverse', 'HEAD')
        .split('\n')
        .slice(1)
        .map((mergeSha) => ({ mergeSha })),
    );

    const event = pushEvent(github);
    const measurements: Measurement[] = [];
    for (const [history, checkout] of [
      ['api', 'shallow'],
      ['auto', 'shallow'],
      ['auto', 'full'],
    ] as const) {
      const before = github.requests.length;
      const { outputs } = await runAction('corrective-ratio', { github, event, checkout, inputs: { history } });
      const { milestones } = JSON.parse(readFileSync(outputs['json-file'], 'utf8')).result;
      const counted = sum(milestones.map(({ total }: { total: number }) => total));
      const made = github.requests.length - before;
      const name = `Requests for ${counted} commits in as many pull requests: history ${history}, ${checkout} checkout`;
      measurements.push({ name, value: String(made), target: '120 or fewer', met: made <= 120 && counted === 5000 });
    }
    return measurements;
  },
};

export const correctiveRatio = [accuracy, speed, requests];
