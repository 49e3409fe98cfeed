import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { hindsightJson } from '../__tests__/support/bundles.js';
import { cloneOf, inputAt, MissingInput, type Benchmark, type Measurement } from './benchmark.js';

interface Case {
  spec?: string;
  id: string;
  expect: 'covered' | 'orphaned' | 'not-by' | 'orphaned-test' | 'no-reference';
  test?: string;
  line?: number;
}

interface Answers {
  repo: string;
  commit: string;
  root: string;
  specGlobs: string[];
  cases: Case[];
}

interface Place {
  path: string;
  line: number;
}

interface Result {
  criteria: { spec: string; id: string; status: string; tests: Place[] }[];
  orphanedTests: (Place & { id: string })[];
}

function judge({ spec, id, expect, test, line }: Case, { criteria, orphanedTests }: Result) {
  const criterion = criteria.find((found) => found.spec === spec && found.id === id);
  const isCredited = criterion?.tests.some(({ path }) => path === test) ?? false;
  const isThere = (place: Place) => place.path === test && place.line === line;
  const isRight = {
    covered: isCredited,
    orphaned: criterion?.status === 'orphaned',
    'not-by': criterion !== undefined && !isCredited,
    'orphaned-test': orphanedTests.some((orphan) => orphan.path === test && orphan.id === id),
    'no-reference': !orphanedTests.some(isThere) && !criteria.some(({ tests }) => tests.some(isThere)),
  }[expect];
  const isFalseCover = expect === 'not-by' ? isCredited : expect === 'orphaned' && Boolean(criterion?.tests.length);
  return { isRight, isFalseCover, miss: `${spec ?? test} ${id}: ${criterion?.status ?? 'not found'}, not ${expect}` };
}

const countStale = ({ criteria }: Result) => criteria.filter(({ status }) => status === 'stale').length;

export const driftAccuracy: Benchmark = {
  name: 'drift-accuracy',
  async run(places) {
    const repositories = JSON.parse(
      readFileSync(inputAt(places.shared, 'data', 'drift-answers.json'), 'utf8'),
    ) as Answers[];
    const rows: Measurement[] = [];
    const verdicts: ReturnType<typeof judge>[] = [];
    let unconfigured = 0;
    for (const { repo, commit, root, specGlobs, cases } of repositories) {
      const clone = cloneOf(places, repo);
      const head = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: clone, encoding: 'utf8' }).trim();
      if (head !== commit) throw new MissingInput(`${clone} is not at ${commit}`);
      const run = async (...flags: string[]) =>
        (await hindsightJson(clone, ['drift', '--repo', root || '.', ...flags])).result as Result;

      let result = await run().catch(() => undefined);
      const findsSpecs = cases.every(({ spec }) => !spec || result?.criteria.some((found) => found.spec === spec));
      if (result && findsSpecs) unconfigured++;
      else result = await run(...specGlobs.flatMap((glob) => ['--specs', glob]));

      const own = cases.map((answer) => judge(answer, result));
      verdicts.push(...own);
      const misses = own.filter(({ isRight }) => !isRight).map(({ miss }) => `; ${miss}`);
      rows.push({ name: repo, value: `${own.length - misses.length} of ${own.length}${misses.join('')}` });
      if (repo === 'finish06/cash-drugs') {
        const stale = countStale(result);
        const baseline = `${countStale(await run('--staleness', 'file'))} by file date`;
        rows.push({ name: `Stale in ${repo}`, value: String(stale), baseline, target: '0', met: stale === 0 });
      }
    }

    const right = verdicts.filter(({ isRight }) => isRight).length;
    const falseCovers = verdicts.filter(({ isFalseCover }) => isFalseCover).length;
    return [
      ...rows,
      {
        name: 'Cases right',
        value: `${right} of ${verdicts.length}`,
        target: '90%',
        met: right >= 0.9 * verdicts.length,
      },
      { name: 'False covers', value: String(falseCovers), target: '0', met: falseCovers === 0 },
      {
        name: 'Repositories without --specs',
        value: `${unconfigured} of ${repositories.length}`,
        target: '5',
        met: unconfigured >= 5,
      },
    ];
  },
};
