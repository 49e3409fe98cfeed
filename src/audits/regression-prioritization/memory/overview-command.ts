import { resolve } from 'node:path';
import { z } from 'zod';
import { count } from '../../../core/wording.js';
import { aiwgFiles } from '../../../regressions/aiwg/export.js';
import { findHotspots } from '../../../regressions/hotspots/find-hotspots.js';
import { openMemory } from '../../../regressions/memory.js';
import { scorecardOf } from '../../../regressions/scorecard.js';
import { memoryConfig } from '../../../regressions/settings.js';
import { fixDiffs } from '../../../regressions/similar/fix-diffs.js';
import { storeRecords } from '../../../regressions/store-memory.js';
import { code, paragraph } from '../../../report/document.js';
import { loadBuilds } from '../../../results/history.js';
import { writeNamedFile } from '../../../sources/files/named-files.js';
import { defineCommand } from '../../audit.js';
import { timeSaved } from '../backtest/backtest-report.js';
import { replayLatest } from '../backtest/replay.js';
import { orderingSettings } from '../settings.js';
import { reportOf } from '../wording.js';
import { memoryBlocks, memoryJson, memorySummary } from './overview-report.js';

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
      const examples = memory.patterns.flatMap((pattern) => pattern.examples);
      const scorecard = scorecardOf(memory, timeSaved(replayLatest(builds, settings)));
      const files = aiwgFiles({ memory, hotspots, builds, diffs: await fixDiffs(memory, examples), scorecard });
      for (const [name, text] of files) writeNamedFile(context.root, resolve(settings.export, name), text);
      blocks.push(paragraph([`Wrote ${count(files.size, 'file')} to `, code(settings.export), '.']));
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
