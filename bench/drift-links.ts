import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundlePath } from '../__tests__/support/bundles.js';
import { cloneOf, inputAt, type Benchmark, type Measurement } from './benchmark.js';

/** The column of the scorer's last row, the figure of plain BM25, and the target. */
const measures = [
  { name: 'Top 1', bare: false, column: 0, baseline: '0.64', target: 0.8 },
  { name: 'Top 3', bare: false, column: 1, baseline: '0.81', target: 0.88 },
  { name: 'Precision of the confident', bare: false, column: 2, baseline: '0.67', target: 0.85 },
  { name: 'Recall of the confident', bare: false, column: 3, baseline: '0.50', target: 0.35 },
  { name: 'Top 1, without the citing comments', bare: true, column: 0, baseline: '0.54', target: 0.68 },
];

/** Scores drift's candidates, by test file, against the citations that were taken out of the tests. */
export const driftLinks: Benchmark = {
  name: 'drift-links',
  run(places) {
    const folder = inputAt(places.shared, 'data', 'trace-links');
    const answers = inputAt(folder, 'dev.json');
    for (const { repo } of JSON.parse(readFileSync(answers, 'utf8')) as { repo: string }[]) cloneOf(places, repo);
    const args = [
      inputAt(folder, 'score.py'),
      resolve(bundlePath('cli'), '../../..'),
      answers,
      '--clones',
      places.clones,
    ];
    const [whole, bare] = [[], ['--bare']].map((flags) => {
      const output = execFileSync('python3', [...args, ...flags], { encoding: 'utf8' });
      return /^mean +(.*)/m.exec(output)?.[1]?.split(/ +/).map(Number);
    });
    return Promise.resolve(
      measures.map(({ name, column, baseline, target, ...measure }): Measurement => {
        const value = (measure.bare ? bare : whole)?.[column] ?? NaN;
        return { name, value: value.toFixed(3), baseline, target: target.toFixed(2), met: value >= target };
      }),
    );
  },
};
