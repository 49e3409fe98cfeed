import { scratchFolder } from '../__tests__/support/scratch.js';
import { medianSeconds, peakMegabytes, runCli, timesBaseline, type Benchmark } from './benchmark.js';
import { againstGit, copyOfSpecKitty } from './spec-kitty.js';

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
    const { folder: copy, forgetCache, grepAndLog } = await copyOfSpecKitty(places);
    const drift = (...flags: string[]) => runCli(copy, ['drift', '--json', ...flags]);
    let megabytes = 0;
    const [baseline = NaN, traced = NaN, cold = NaN, repeated = NaN, based = NaN] = await medianSeconds(
      [
        grepAndLog,
        // A saved report covers the whole project, and an empty change has no criteria to suggest tests for.
        () => {
          forgetCache();
          return drift('--base', 'HEAD', '--write');
        },
        async () => {
          forgetCache();
          megabytes = Math.max(megabytes, await peakMegabytes(copy, ['drift', '--json']));
        },
        () => drift(),
        () => drift('--base', 'HEAD~5'),
      ],
      rounds,
    );

    const folders = [sectioned(2500), sectioned(10_000)];
    const [small = NaN, large = NaN] = await medianSeconds(
      folders.map((folder) => () => runCli(folder, ['drift', '--json'])),
      rounds,
    );
    return [
      againstGit('spec-kitty, cold, without suggested tests', traced, baseline, 12),
      timesBaseline('spec-kitty, cold, with them', cold, [traced, 'the run without'], 1.5),
      againstGit('spec-kitty, repeated', repeated, baseline, 4),
      againstGit('spec-kitty, first run with --base', based, baseline, 4),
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
