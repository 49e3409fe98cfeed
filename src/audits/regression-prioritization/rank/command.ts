import { z } from 'zod';
import type { Report } from '../../../report/report.js';
import { quoteForSh } from '../../../sources/commands/quoting.js';
import { defineCommand } from '../../audit.js';
import type { Context } from '../../context.js';
import { assessChange, memoryConfig, type ChangeRisk } from '../memory/index.js';
import { detectRunner } from '../runners/detect.js';
import { auditName, memorySetting, orderingSettings, runnerSetting, testsSetting } from '../settings.js';
import { budgetSchema } from './budget.js';
import { prepareRunner, writeOrder, type Order } from './order-file.js';
import { coverageFindings, idsOf, rankDocument, rankNotes, rankResult } from './rank-report.js';
import { rankTests } from './ranking.js';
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
  budget: budgetSchema.optional().meta({
    placeholder: '90s|25%',
    description: "Defer the tests that do not fit this time, or this share of the suite's.",
  }),
  // GitHub allows no larger matrix.
  shards: z.int().min(1).max(256).default(1).describe('How many balanced shards to split the tests into.'),
  runner: runnerSetting,
});

type Settings = z.output<typeof rankSettings>;

const shared = {
  name: 'rank',
  description: 'Order the tests so that those most likely to fail on this change run first.',
  settings: rankSettings,
  flags: [
    'budget',
    'shards',
    'runner',
    'model',
    'tests',
    'always-run',
    'coverage',
    'memory',
  ] satisfies (keyof Settings)[],
  argument: 'changed' as const,
  judgesChanges: true,
};

export const rankCommand = defineCommand({
  ...shared,
  async run(context, settings) {
    const { report, order } = await rank(context, settings);
    if (settings.runner === undefined) return report;
    const { text, sequencer } = await prepareRunner(context, { ...order, runner: settings.runner });
    // Standard output is the runner's alone.
    for (const note of context.caveats.notes) context.log.info(note);
    const option = `${settings.runner === 'jest' ? '--testSequencer' : '--config'}=${sequencer}`;
    const plainOutput = sequencer && text ? `${quoteForSh(option)} ${text}` : text;
    return { ...report, plainOutput, result: { ...report.result, ...(sequencer && { sequencer }) } };
  },
});

export const rankMode = defineCommand({
  ...shared,
  async run(context, settings) {
    const { report, order } = await rank(context, settings);
    const runner = settings.runner ?? (await detectRunner(context.workTree, order.tests));
    return { ...report, outputs: { ...report.outputs, ...(await writeOrder(context, { ...order, runner })) } };
  },
});

/** The suite shows the order and the risk, and hands nothing to a runner. */
export const rankInSuite = defineCommand({
  ...shared,
  run: async (context, settings) => (await rank(context, settings)).report,
});

async function rank(context: Context, settings: Settings): Promise<{ report: Report; order: Omit<Order, 'runner'> }> {
  let change: ChangeRisk | undefined;
  const hotSpots = async (changed: readonly string[]): Promise<Map<string, number>> => {
    if (settings.memory) change = await assessChange(context, settings, changed);
    return change?.hotSpots ?? new Map();
  };
  const ranking = await rankTests(context, { ...settings, hotSpots });
  const shards = splitIntoShards(ranking.selected, settings.shards);
  const risk = change?.section(idsOf(ranking.all));
  return {
    report: {
      audit: auditName,
      document: rankDocument(ranking, shards, risk),
      findings: [...(risk?.findings ?? []), ...coverageFindings(ranking)],
      notes: rankNotes(ranking),
      result: { ...rankResult(ranking, shards), model: settings.model, ...risk?.result },
      outputs: { 'risk-level': change?.level ?? '' },
    },
    order: { version: 1, tests: idsOf(ranking.selected), deferred: idsOf(ranking.deferred), shards: shards.map(idsOf) },
  };
}
