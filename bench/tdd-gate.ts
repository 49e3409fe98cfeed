import { featureFiles } from '../__tests__/audits/tdd-gate/project.js';
import { hindsight, hindsightJson } from '../__tests__/support/bundles.js';
import { TempRepo } from '../__tests__/support/temp-repo.js';
import { Caveats } from '../src/core/caveats.js';
import type { Context } from '../src/project/context.js';
import { reviewChange } from '../src/audits/tdd-gate/change/review-change.js';
import { settingsSchema } from '../src/audits/tdd-gate/settings.js';
import { HistoryUnavailable } from '../src/core/errors.js';
import { commitRules } from '../src/project/commits/rules.js';
import { createChange } from '../src/hosts/create-context.js';
import { commitTree } from '../src/sources/files/file-tree.js';
import { findCheckout, type Checkout } from '../src/sources/git/checkout.js';
import { subjectOf } from '../src/sources/history/commits.js';
import { GitHistory } from '../src/sources/history/git-history.js';
import { cloneOf, medianSeconds, type Benchmark, type Measurement } from './benchmark.js';

export const tddGateSpeed: Benchmark = {
  name: 'tdd-gate-speed',
  async run() {
    const repo = TempRepo.create();
    const criteria = Array.from({ length: 40 }, () => ({}));
    for (let index = 0; index < 50; index++)
      repo.write(featureFiles(criteria, `docs/260314-part-${index}`, `part${index}`));
    repo.commit('feat: add fifty features');

    const args = ['tdd-gate', '--junit', 'results/*.xml'];
    const { result } = await hindsightJson(repo.dir, args);
    const decided = result.features.filter(({ decision }: { decision: string }) => decision === 'go').length;
    const [bare = NaN, gate = NaN] = await medianSeconds([
      () => hindsight(repo.dir, ['--version']),
      () => hindsight(repo.dir, args),
    ]);
    return [
      {
        name: '50 features of 40 criteria, with results',
        value: `${gate.toFixed(2)} s, ${(gate / bare).toFixed(1)} times; ${decided} go`,
        baseline: `${bare.toFixed(2)} s for a bare start`,
        target: 'at most 10 times',
        met: gate <= 10 * bare && decided === 50,
      },
    ];
  },
};

/** No rule was shaped on these. */
const repositories = ['node-cron/node-cron', 'simonw/llm', 'gin-gonic/gin'];

/** Lists the findings for a reader to judge: no program can say whether a maintainer would accept one. */
export const tddGateFindings: Benchmark = {
  name: 'tdd-gate-findings',
  async run(places) {
    const measurements: Measurement[] = [];
    for (const name of repositories) measurements.push(...(await reviewMainLine(name, cloneOf(places, name))));
    return measurements;
  },
};

/** Judges each step of the main line as the pull request that it was, until 200 commits have been read. */
async function reviewMainLine(name: string, clone: string): Promise<Measurement[]> {
  const checkout = (await findCheckout(clone)) as Checkout;
  const history = new GitHistory(checkout);
  const open = async () => history;
  const sources = { history: open, snapshots: open, repository: async () => checkout };
  const commits = new Map((await history.commits(checkout.head ?? '')).map((commit) => [commit.sha, commit]));
  const rows: Measurement[] = [];
  let read = 0;
  for (
    let step = commits.get(checkout.head ?? '');
    step?.parents[0] && read < 200;
    step = commits.get(step.parents[0])
  ) {
    const { sha: head, parents } = step;
    const change = createChange(sources, { base: parents[0]!, baseTip: parents[0]!, head });
    const context = {
      files: commitTree(open, head),
      history: async () => ({ history, head }),
      repository: () => Promise.reject(new HistoryUnavailable('Past regressions are not looked up.')),
      commitRules: commitRules.parse({}),
      caveats: new Caveats(),
    };
    const review = await reviewChange(context as unknown as Context, change, settingsSchema.parse({}));
    read += review.commits;
    for (const { rule, path, line, message, commit = head } of review.findings) {
      const subject = subjectOf(commits.get(commit)?.message ?? '');
      rows.push({ name: `${commit.slice(0, 7)} ${subject}`, value: `${rule} at ${path}:${line ?? ''}: ${message}` });
    }
  }
  return [
    { name: `${name} at ${checkout.head?.slice(0, 7)}`, value: `${rows.length} findings in ${read} commits` },
    ...rows,
  ];
}
