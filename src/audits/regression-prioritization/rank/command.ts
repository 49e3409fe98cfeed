import { z } from 'zod';
import { UsageError } from '../../../core/errors.js';
import { memoryConfig } from '../../../regressions/settings.js';
import type { Report } from '../../../report/report.js';
import { quarantineSettings } from '../../../results/quarantine.js';
import { defineCommand } from '../../audit.js';
import type { Context } from '../../../project/context.js';
import { assessChange, type ChangeRisk } from '../memory/for-other-commands.js';
import { detectRunner } from '../../../runners/detect.js';
import {
  auditName,
  memorySetting,
  orderingSettings,
  runnerSetting,
  shardSetting,
  shardsSetting,
  testsSetting,
} from '../settings.js';
import { selectionSettings } from './budget.js';
import { prepareRunner, writeOrder, type Order } from './order-file.js';
import { coverageFindings, idsOf, rankDocument, rankNotes, rankResult } from './rank-report.js';
import { rankTests, type Ranking } from './ranking.js';
import { resultsAtHead } from './recorded-results.js';
import { splitIntoShards } from './shards.js';

const rankSettings = z.object({
  ...orderingSettings,
  ...memoryConfig.shape,
  memory: memorySetting,
  tests: testsSetting,
  changed: z
    .array(z.string().min(1))
    .default([])
    .meta({ placeholder: 'CHANGED_FILE', description: 'Files to rank for, as if they had changed.' }),
  ...selectionSettings,
  shards: shardsSetting,
  runner: runnerSetting,
});

type RankSettings = z.output<typeof rankSettings>;

const shared = {
  name: 'rank',
  description: 'Order the tests so that those most likely to fail on this change run first.',
  settings: rankSettings,
  flags: [
    'select',
    'budget',
    'shards',
    'runner',
    'model',
    'tests',
    'always-run',
    'coverage',
    'memory',
  ] satisfies (keyof RankSettings)[],
  argument: 'changed' as const,
  judgesChanges: true,
};

export const rankCommand = defineCommand({
  ...shared,
  settings: rankSettings.extend({ shard: shardSetting }),
  flags: [...shared.flags, 'shard'],
  async run(context, { shard, ...settings }) {
    if (shard !== undefined && shard > settings.shards) {
      throw new UsageError(`There is no shard ${shard} among ${settings.shards}.`, 'Give their number with --shards.');
    }
    const { report, order } = await rank(context, settings);
    const runner = settings.runner ?? (shard === undefined ? undefined : 'list');
    if (runner === undefined) return report;
    const { text, sequencer } = await prepareRunner(context, { ...order, runner }, shard);
    return { ...report, plainOutput: text, result: { ...report.result, ...(sequencer && { sequencer }) } };
  },
});

export const rankMode = defineCommand({
  ...shared,
  async run(context, settings) {
    const { report, order } = await rank(context, settings);
    const detected = settings.runner === undefined ? await detectRunner(context.workTree, order.tests) : undefined;
    const runner = settings.runner ?? (detected?.select ? detected.name : 'list');
    return { ...report, outputs: { ...report.outputs, ...(await writeOrder(context, { ...order, runner })) } };
  },
});

/** The suite shows the order and the risk, and hands nothing to a runner. */
export const rankInSuite = defineCommand({
  ...shared,
  settings: rankSettings.extend(quarantineSettings),
  async run(context, { quarantine, ...settings }) {
    const { report, ranking } = await rank(context, settings);
    return { ...report, facts: { results: await resultsAtHead(context, ranking.stored, quarantine) } };
  },
});

async function rank(
  context: Context,
  settings: RankSettings,
): Promise<{ report: Report; ranking: Ranking; order: Omit<Order, 'runner'> }> {
  let change: ChangeRisk | undefined;
  const hotSpots = async (changed: readonly string[]): Promise<Map<string, number>> => {
    if (settings.memory) change = await assessChange(context, settings, changed);
    return change?.hotSpots ?? new Map();
  };
  const ranking = await rankTests(context, { ...settings, hotSpots });
  const shards = splitIntoShards(ranking.selected, settings.shards);
  const risk = change?.section(ranking.all);
  return {
    report: {
      audit: auditName,
      document: rankDocument(ranking, shards, risk),
      findings: [...(risk?.findings ?? []), ...coverageFindings(ranking)],
      leadsWithFindings: true,
      notes: rankNotes(ranking),
      result: { ...rankResult(ranking, shards), model: settings.model, ...risk?.result },
      outputs: { 'risk-level': change?.level ?? '' },
    },
    ranking,
    order: { version: 1, tests: idsOf(ranking.selected), deferred: idsOf(ranking.deferred), shards: shards.map(idsOf) },
  };
}
