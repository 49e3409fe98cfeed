import { resolve } from 'node:path';
import { z } from 'zod';
import { count } from '../../../core/wording.js';
import { abridged, code, details, list } from '../../../report/document.js';
import { defineCommand } from '../../audit.js';
import { runnerSetting, shardSetting } from '../settings.js';
import { reportOf } from '../wording.js';
import { readOrder, testsOfShard, writeOrder } from './order-file.js';

export const selectMode = defineCommand({
  name: 'select',
  description: 'Prepare one shard of a saved order, without ranking again.',
  settings: z.object({
    'order-file': z.string().min(1).describe('The order that `mode: rank` saved.'),
    shard: shardSetting,
    runner: runnerSetting,
  }),
  flags: ['order-file', 'shard', 'runner'],
  async run(context, { 'order-file': path, shard, runner }) {
    const order = readOrder(resolve(context.root, path));
    const tests = testsOfShard(order, shard, path);
    const scope = shard === undefined ? 'The order' : `Shard ${shard} of ${order.shards.length}`;
    const listed = abridged(
      [details('The first to run', [list(tests.slice(0, 100).map(code), 'numbers')])],
      [list(tests.map(code), 'numbers')],
    );
    const document = { title: 'Test order', verdict: `${scope} has ${count(tests.length, 'test')}.`, blocks: [listed] };
    return {
      ...reportOf(document, { shard, tests }),
      outputs: await writeOrder(context, { ...order, runner: runner ?? order.runner }, shard),
    };
  },
});
