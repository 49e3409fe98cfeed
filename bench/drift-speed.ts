import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { hindsight, hindsightJson, runProcess } from '../__tests__/support/bundles.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import { cloneOf, medianSeconds, peakMegabytes, type Benchmark, type Measurement } from './benchmark.js';

const ids = '(AC|FR|NFR|REQ|SC)-[0-9]+';
const rounds = 3;

/** One spec of many small sections, and one test file that cites each. */
function sectioned(sections: number) {
  const numbers = Array.from({ length: sections }, (_, index) => index + 1);
  return scratchFolder({
    'specs/001-large/spec.md': numbers
      .map((n) => `## Part ${n}\n\n- **AC-${n}**: Rule ${n} holds\n- A note\n`)
      .join('\n'),
    'large.test.ts': numbers.map((n) => `it('AC-${n} holds', () => {});\n`).join('\n'),
  });
}

export const driftSpeed: Benchmark = {
  name: 'drift-speed',
  async run(places) {
    const clone = cloneOf(places, 'Priivacy-ai/spec-kitty');
    // A copy leaves the clone and its cache alone.
    const copy = scratchFolder();
    await runProcess('git', ['clone', '--quiet', '--shared', '--no-checkout', clone, copy]);
    await runProcess('git', ['read-tree', 'HEAD'], { cwd: copy });
    await runProcess('git', ['checkout-index', '--all', '--index'], { cwd: copy });
    const forget = () => rmSync(join(copy, '.git', 'hindsight'), { recursive: true, force: true });
    const git = (...args: string[]) => runProcess('git', args, { cwd: copy });
    const drift = (...flags: string[]) =>
      hindsight(copy, ['drift', '--json', ...flags]).then(({ exitCode, stderr }) => {
        if (exitCode !== 0) throw new Error(stderr);
      });

    const [grep = NaN, log = NaN, cold = NaN, repeated = NaN, based = NaN] = await medianSeconds(
      [
        () => git('grep', '-nP', ids),
        () => git('log', '--name-only', '--no-renames'),
        () => {
          forget();
          return drift();
        },
        () => drift(),
        () => drift('--base', 'HEAD~5'),
      ],
      rounds,
    );
    const floor = grep + log;
    const against = (name: string, time: number, most: number): Measurement => ({
      name,
      value: `${time.toFixed(1)} s, ${(time / floor).toFixed(1)} times`,
      baseline: `${floor.toFixed(2)} s for git grep and git log`,
      target: `${most} times`,
      met: time <= most * floor,
    });
    forget();
    const megabytes = await peakMegabytes(copy, ['drift', '--json']);

    const folders = [sectioned(2500), sectioned(10_000)];
    const [small = NaN, large = NaN] = await medianSeconds(
      folders.map((folder) => () => hindsightJson(folder, ['drift'])),
      rounds,
    );
    return [
      against('spec-kitty, cold', cold, 12),
      against('spec-kitty, repeated', repeated, 4),
      against('spec-kitty, first run with --base', based, 4),
      {
        name: 'spec-kitty, peak memory',
        value: `${megabytes.toFixed(0)} MB`,
        target: '1,000 MB',
        met: megabytes < 1000,
      },
      {
        name: 'One spec of 10,000 sections',
        value: `${large.toFixed(1)} s`,
        baseline: `${small.toFixed(1)} s for 2,500`,
        target: '4 times',
        met: large <= 4 * small,
      },
    ];
  },
};
