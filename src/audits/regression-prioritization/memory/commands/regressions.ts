import { resolve } from 'node:path';
import { z } from 'zod';
import { count } from '../../../../core/wording.js';
import { code, paragraph } from '../../../../report/document.js';
import { writeNamedFile } from '../../../../sources/files/named-files.js';
import { defineCommand } from '../../../audit.js';
import type { Context } from '../../../../project/context.js';
import { timeSaved } from '../../backtest/backtest-report.js';
import { replayLatest } from '../../backtest/replay.js';
import type { Build } from '../../../../results/build.js';
import { loadBuilds } from '../../../../results/history.js';
import { orderingSettings, type OrderingSettings } from '../../settings.js';
import { aiwgFiles } from '../../../../regressions/aiwg/export.js';
import { findHotspots } from '../../../../regressions/hotspots/find-hotspots.js';
import type { Hotspot } from '../../../../regressions/hotspots/score.js';
import { openMemory, type Memory } from '../../../../regressions/memory.js';
import { storeRecords } from '../../../../regressions/remember.js';
import { scorecardOf } from '../report/scorecard.js';
import { memoryBlocks, memoryJson, memorySummary } from '../report/sections.js';
import { memoryConfig } from '../../../../regressions/settings.js';
import { fixDiffs } from '../../../../regressions/similar/fix-diffs.js';
import { reportOf } from './report-of.js';

export const regressionsCommand = defineCommand({
  name: 'regressions',
  description: 'List past regressions, their patterns and the hot spots.',
  settings: memoryConfig.extend({
    ...orderingSettings,
    export: z
      .string()
      .min(1)
      .optional()
      .describe("Also write what was learnt to this folder, in aiwg's layout.")
      .meta({ placeholder: 'DIR' }),
  }),
  flags: ['export', 'coverage'],
  async run(context, settings) {
    const builds = await loadBuilds(context);
    const memory = await openMemory(context, settings, { builds });
    const hotspots = await findHotspots(context, memory);
    await storeRecords(context, memory.toStore);
    const blocks = memoryBlocks(memory, hotspots);
    if (settings.export !== undefined) {
      const written = await exportTo(context, settings.export, settings, memory, hotspots, builds);
      blocks.push(paragraph([`Wrote ${count(written, 'file')} to `, code(settings.export), '.']));
    }
    const nextStep =
      memory.kept.length > 0
        ? 'Run `hindsight risk` before you commit, and `hindsight similar "<error>"` after a failure.'
        : undefined;
    return reportOf(
      { title: 'Regression memory', verdict: memorySummary(memory, hotspots), nextStep, blocks },
      memoryJson(memory, hotspots),
    );
  },
});

async function exportTo(
  context: Context,
  folder: string,
  settings: OrderingSettings,
  memory: Memory,
  hotspots: Hotspot[],
  builds: Build[],
): Promise<number> {
  const diffs = await fixDiffs(
    memory,
    memory.patterns.flatMap(({ examples }) => examples),
  );
  const scorecard = scorecardOf(memory, timeSaved(replayLatest(builds, settings)));
  const files = aiwgFiles({ memory, hotspots, builds, diffs, scorecard });
  for (const [name, text] of files) writeNamedFile(context.root, resolve(folder, name), text);
  return files.size;
}
