import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../core/errors.js';
import { count } from '../../../core/wording.js';
import { readNamedFile, writeNamedFile } from '../../../sources/files/named-files.js';
import { decodeText } from '../../../sources/files/text.js';
import type { Context } from '../../../project/context.js';
import { runnerInput } from '../../../runners/runner-input.js';
import { runnerNames } from '../../../runners/runners.js';

const ids = z.array(z.string());
const orderSchema = z.object({
  version: z.literal(1),
  runner: z.enum(runnerNames),
  tests: ids,
  deferred: ids,
  shards: z.array(ids),
});

/** What `rank` hands to the jobs that run the tests. */
export type Order = z.output<typeof orderSchema>;

export function readOrder(path: string): Order {
  const remedy =
    'Give the `order-file` that `mode: rank` wrote with this release. Between jobs, pass it as an artifact.';
  const json = readNamedFile(path, (bytes): unknown => JSON.parse(decodeText(bytes)), { remedy });
  const { data } = orderSchema.safeParse(json);
  if (!data) throw new UsageError(`${path} is not an order file of version 1.`, remedy);
  return data;
}

/** All the selected tests, or one shard of them, counted from 1. */
export function testsOfShard(order: Order, shard: number | undefined, path: string): string[] {
  const tests = shard === undefined ? order.tests : order.shards[shard - 1];
  if (tests) return tests;
  throw new UsageError(
    `${path} has ${count(order.shards.length, 'shard')}, so there is no shard ${String(shard)}.`,
    'Build the matrix from the `matrix` output of `mode: rank`.',
  );
}

/** What the runner takes to run all the selected tests, or one shard of them, counted from 1. */
export async function prepareRunner(
  context: Context,
  order: Order,
  shard?: number,
): Promise<{ text: string; sequencer: string }> {
  const tests = shard === undefined ? order.tests : (order.shards[shard - 1] ?? []);
  if (tests.length === 0) context.caveats.note('This shard has no test, and needs no job.');
  const own = new Set(tests);
  const leftOut = [...order.tests.filter((id) => !own.has(id)), ...order.deferred];
  const { text, sequencer, notes } = await runnerInput(
    order.runner,
    { tests, leftOut, takesUnranked: (shard ?? 1) === 1 },
    context,
    (name, content) => writeForLaterSteps(context, name, content),
  );
  for (const note of notes) context.caveats.note(note);
  return { text, sequencer };
}

/** Writes the files that later steps read, and gives the action's outputs for them. */
export async function writeOrder(context: Context, order: Order, shard?: number): Promise<Record<string, string>> {
  const { text, sequencer } = await prepareRunner(context, order, shard);
  // A shard with no test needs no job.
  const busyShards = order.shards.flatMap((tests, index) => (tests.length > 0 ? index + 1 : []));
  return {
    'order-file': writeForLaterSteps(context, 'order.json', `${JSON.stringify(order)}\n`),
    'tests-file': writeForLaterSteps(context, 'tests.txt', text),
    'deferred-file': writeForLaterSteps(context, 'deferred.txt', order.deferred.map((id) => `${id}\n`).join('')),
    matrix: JSON.stringify({ shard: busyShards }),
    sequencer,
  };
}

function writeForLaterSteps(context: Context, name: string, content: string): string {
  const path = join(context.outputFolder(), name);
  writeNamedFile(context.root, path, content);
  return path;
}
