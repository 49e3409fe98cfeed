/* What ten times the input costs each parser, and how soon input past a limit is refused. */
import { overLimits } from '../__tests__/proof/over-limits.js';
import { readers, type Reader } from '../__tests__/proof/readers.js';
import { UsageError } from '../src/core/errors.js';
import type { Benchmark, Measurement } from './benchmark.js';

const smallSize = 20_000;
/** A quadratic parser costs 100 times as much. Garbage collection alone can take a linear one past 10. */
const mostGrowth = 20;
/** Below this, a ratio is noise. */
const shortestMs = 5;
const runs = [' ', 'a', '1', '\n', 'a\n', '-', '*a ', '`a', '[', '(', '<a ', '/*', '|', 'a/', 'a.', '\\', '"'];

/** Repeats `piece` until it has `size` characters, with new numbers in the ids and keys of each copy. */
function copies(piece: string, size: number): string {
  const renumbered = (index: number) => piece.replace(/(?<=\b(?:AC|T|F|H)-?)\d+|(?<=^ *[a-z-]+)(?=:)/gm, `$&${index}`);
  let text = '';
  for (let index = 0; text.length < size; index++) text += renumbered(index);
  return text;
}

function shapesOf({ sample }: Reader): [name: string, make: (size: number) => string][] {
  const lines = sample.split(/(?<=\n)/);
  const longest = lines.reduce((a, b) => (b.length > a.length ? b : a));
  const start = sample.indexOf(longest);
  const insert = (at: number, text: string) => sample.slice(0, at) + text + sample.slice(at);
  const middle = start + Math.floor(longest.length * 0.7);
  return [
    ['copies of the file', (size) => copies(sample, size)],
    ['copies of its longest line', (size) => insert(start, copies(longest, size))],
    ...runs.map((run): [string, (size: number) => string] => [
      `a run of ${JSON.stringify(run).replaceAll('|', '\\|')}`,
      (size) => insert(middle, run.repeat(size / run.length)),
    ]),
  ];
}

/** CPU time, which other work on the machine disturbs less. A refusal counts as an answer. */
async function cpuMs(task: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  try {
    await task();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function steepestGrowth(reader: Reader): Promise<Measurement> {
  let [steepest, slowestMs] = [{ growth: 0, shape: '' }, 0];
  for (const [shape, make] of shapesOf(reader)) {
    const [small, large] = [make(smallSize), make(smallSize * 10)];
    const smallMs = Math.max(shortestMs, await cpuMs(() => reader.read(small)));
    let largeMs = await cpuMs(() => reader.read(large));
    // The first large input also pays for growing the heap.
    if (largeMs > smallMs * 10) largeMs = Math.min(largeMs, await cpuMs(() => reader.read(large)));
    if (largeMs / smallMs > steepest.growth) steepest = { growth: largeMs / smallMs, shape };
    slowestMs = Math.max(slowestMs, largeMs);
  }
  return {
    name: `${reader.name}: 200 kB against 20 kB`,
    value: `${steepest.growth.toFixed(1)}× for ${steepest.shape}; at most ${Math.round(slowestMs)} ms`,
    target: `about 10×, under ${mostGrowth}×`,
    met: steepest.growth < mostGrowth,
  };
}

export const scaling: Benchmark = {
  name: 'scaling',
  async run() {
    const measurements: Measurement[] = [];
    for (const reader of readers) measurements.push(await steepestGrowth(reader));
    let slowest = { ms: 0, name: '' };
    for (const { name, reader, text } of overLimits) {
      const [input, { read }] = [text(), readers.find((each) => each.name === reader) as Reader];
      const ms = await cpuMs(() => read(input));
      if (ms > slowest.ms) slowest = { ms, name };
    }
    const value = `${Math.round(slowest.ms)} ms, for ${slowest.name}`;
    const name = `The slowest of ${overLimits.length} refusals`;
    return [...measurements, { name, value, target: 'under 1 s', met: slowest.ms < 1000 }];
  },
};
