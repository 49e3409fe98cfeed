import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bundlePath, runProcess, type ProcessOptions } from '../__tests__/support/bundles.js';
import { median } from '../src/core/statistics.js';

export interface Places {
  /** The folder of public data. */
  shared: string;
  /** The folder of clones of public repositories, each under its own name. */
  clones: string;
  /** A command to run in a clone, for the benchmarks that need one. */
  command: string | undefined;
  /** A folder that keeps the output of other projects' tests, so that they are run only once. */
  captures?: string | undefined;
}

export interface Measurement {
  name: string;
  value: string;
  baseline?: string;
  target?: string;
  /** Whether the target was met. */
  met?: boolean;
}

export interface Benchmark {
  name: string;
  run(places: Places): Promise<Measurement[]>;
}

/** The benchmark lacks its input, and is skipped with this reason. */
export class MissingInput extends Error {}

export function inputAt(folder: string, ...path: string[]): string {
  const whole = join(folder, ...path);
  if (!existsSync(whole)) throw new MissingInput(`${whole} does not exist`);
  return whole;
}

/** The clone of `owner/name`, in a folder called `name`, `owner/name` or `owner+name`. */
export function cloneOf({ clones }: Places, repository: string): string {
  const names = [repository, repository.replace('/', '+'), repository.slice(repository.indexOf('/') + 1)];
  const clone = names.map((name) => join(clones, name)).find((folder) => existsSync(join(folder, '.git')));
  if (!clone) throw new MissingInput(`${clones} has no clone of ${repository}`);
  return clone;
}

export async function seconds(task: () => unknown): Promise<number> {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

/** The median wall time of each task. They take turns, so that a busy moment hits all alike. */
export async function medianSeconds(tasks: (() => unknown)[], rounds = 5): Promise<number[]> {
  const times = tasks.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) times[index]?.push(await seconds(task));
  }
  return times.map((values) => median(values) ?? NaN);
}

/** A time beside that of its baseline, which it may exceed `most` times. */
export function timesBaseline(
  name: string,
  time: number,
  [baseline, what]: [seconds: number, what: string],
  most: number,
): Measurement {
  return {
    name,
    value: `${time.toFixed(2)} s, ${(time / baseline).toFixed(1)} times`,
    baseline: `${baseline.toFixed(2)} s for ${what}`,
    target: `${most} times`,
    met: time <= most * baseline,
  };
}

/** Runs the built CLI as a user does. The tests' own runner turns off the optimising of WebAssembly. */
export async function runCli(cwd: string, args: string[]): Promise<void> {
  const { exitCode, stderr } = await runProcess(process.execPath, [bundlePath('cli'), ...args], { cwd });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(stderr);
}

/** Runs the built CLI, and gives the peak resident memory of its process, in megabytes. */
export async function peakMegabytes(cwd: string, args: string[], options: ProcessOptions = {}): Promise<number> {
  const probe = 'process.on("exit", () => console.error("peak-kb=" + process.resourceUsage().maxRSS))';
  const preload = ['--import', `data:text/javascript,${encodeURIComponent(probe)}`];
  const { exitCode, stderr } = await runProcess(process.execPath, [...preload, bundlePath('cli'), ...args], {
    cwd,
    ...options,
  });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(stderr);
  return (Number(/peak-kb=(\d+)/.exec(stderr)?.[1]) * 1024) / 1e6;
}
