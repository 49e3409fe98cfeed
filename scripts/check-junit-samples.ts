// Records each sample report with the built CLI, and compares the counts with those in expected.json.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { chunk } from 'es-toolkit';
import { hindsightJson } from '../__tests__/support/bundles.js';
import { cleanUp, scratchFolder } from '../__tests__/support/scratch.js';
import { messageOf } from '../src/core/errors.js';

const counted = ['testcases', 'failed', 'skipped', 'flaky'] as const;
type Counts = Record<(typeof counted)[number], number>;

const [sharedFolder] = process.argv.slice(2);
if (sharedFolder === undefined) {
  console.error('Usage: tsx scripts/check-junit-samples.ts SHARED_FOLDER');
  process.exit(2);
}
const folder = resolve(sharedFolder, 'data/junit');
const samples = Object.entries<Counts>(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')));

async function differences([sample, expected]: [string, Counts]): Promise<string[]> {
  try {
    const args = ['record', '--junit', join(folder, sample), '--state', scratchFolder()];
    const { result } = await hindsightJson(scratchFolder(), args);
    return counted
      .filter((key) => result[key] !== expected[key])
      .map((key) => `${sample}: ${key} is ${result[key]}, not ${expected[key]}`);
  } catch (error) {
    return [`${sample}: ${messageOf(error)}`];
  }
}

const outcomes: string[][] = [];
for (const batch of chunk(samples, availableParallelism()))
  outcomes.push(...(await Promise.all(batch.map(differences))));
await cleanUp();

const matching = outcomes.filter((lines) => lines.length === 0).length;
for (const line of outcomes.flat()) console.error(line);
console.log(`${matching} of ${samples.length} sample reports give the expected counts.`);
process.exitCode = matching > 0 && matching === samples.length ? 0 : 1;
