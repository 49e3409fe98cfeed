/* Puts a second core to use. Whatever the second thread fails to do is done on this one, which then throws the error. */
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { sumBy } from 'es-toolkit';
import { assetPath, isBundled } from './assets.js';
import { decodeText } from './files/text.js';

/** A way to read one file. It must depend on its arguments alone, and give plain data. */
export type FileReader<Settings, Result> = (path: string, text: string, settings: Settings) => Promise<Result>;

interface Task<Settings> {
  files: [path: string, content: Uint8Array][];
  settings: Settings;
  /** One number: how many files have been taken. */
  taken: Int32Array;
}

/** A thread takes about as long to start and warm up as reading this much takes. */
const leastBytesToShare = 3_000_000;

/**
 * The result for each file, by path. `program` names an asset that calls {@link serve} with the same `read`. Both
 * threads take the next file from one counter, so neither waits.
 */
export async function readOnTwoThreads<Settings, Result>(
  contents: ReadonlyMap<string, Uint8Array>,
  { program, read, settings }: { program: string; read: FileReader<Settings, Result>; settings: Settings },
): Promise<Map<string, Result>> {
  const results = new Map<string, Result>();
  const size = sumBy([...contents.values()], ({ length }) => length);
  if (size >= leastBytesToShare && hasSecondThread()) {
    const task = { files: inSharedMemory(contents, size), settings, taken: new Int32Array(new SharedArrayBuffer(4)) };
    const thread = new Worker(assetPath(program), { workerData: task, execArgv: [] });
    thread.on('message', ([path, result]: [string, Result]) => results.set(path, result)).on('error', () => undefined);
    const ended = new Promise((resolve) => thread.once('exit', resolve));
    try {
      // A copy, as the other thread's results are. A slice of a file's text would keep all of it in memory.
      await takeFiles(task, read, (path, result) => results.set(path, structuredClone(result)));
      await ended;
    } finally {
      await thread.terminate();
    }
  }
  for (const [path, content] of contents)
    if (!results.has(path)) results.set(path, await read(path, decodeText(content), settings));
  return results;
}

/** The whole of the second thread's program. */
export function serve<Settings, Result>(read: FileReader<Settings, Result>): Promise<void> {
  return takeFiles(workerData as Task<Settings>, read, (path, result) => parentPort?.postMessage([path, result]));
}

async function takeFiles<Settings, Result>(
  { files, settings, taken }: Task<Settings>,
  read: FileReader<Settings, Result>,
  give: (path: string, result: Result) => void,
): Promise<void> {
  for (let file = files[Atomics.add(taken, 0, 1)]; file; file = files[Atomics.add(taken, 0, 1)]) {
    give(file[0], await read(file[0], decodeText(file[1]), settings));
    // Git stalls unless its output is taken in meanwhile.
    await setImmediate();
  }
}

function inSharedMemory(contents: ReadonlyMap<string, Uint8Array>, size: number): [string, Uint8Array][] {
  const memory = new Uint8Array(new SharedArrayBuffer(size));
  let end = 0;
  return Array.from(contents, ([path, content]) => {
    memory.set(content, end);
    return [path, memory.subarray(end, (end += content.length))];
  });
}

/** Work that takes and gives plain data, and can safely be done again. */
export type Job<Input, Output> = (input: Input, onProgress: (done: number) => void) => Promise<Output>;

/** Leaves this thread free meanwhile. `program` names an asset that calls {@link serveJob} with the same `job`. */
export async function runOnSecondThread<Input, Output>(
  program: string,
  job: Job<Input, Output>,
  ...[input, onProgress]: Parameters<Job<Input, Output>>
): Promise<Output> {
  if (!hasSecondThread()) return job(input, onProgress);
  const answer = await new Promise<{ output: Output } | undefined>((resolve) => {
    new Worker(assetPath(program), { workerData: input, execArgv: [] })
      .on('message', (message: number | { output: Output }) => {
        if (typeof message === 'number') onProgress(message);
        else resolve(message);
      })
      .on('error', () => undefined)
      .on('exit', () => {
        resolve(undefined);
      });
  });
  return answer ? answer.output : job(input, onProgress);
}

/** The whole of the second thread's program. */
export async function serveJob<Input, Output>(job: Job<Input, Output>): Promise<void> {
  const output = await job(workerData as Input, (done) => parentPort?.postMessage(done));
  parentPort?.postMessage({ output });
}

function hasSecondThread(): boolean {
  return isBundled && availableParallelism() > 1;
}
