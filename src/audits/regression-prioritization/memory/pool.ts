import { z } from 'zod';
import { count } from '../../../core/wording.js';
import { categoryName } from '../../../regressions/faults/categories.js';
import { openMemory } from '../../../regressions/memory.js';
import { exportOf, readPoolSource, storeImports, writeExport } from '../../../regressions/pool/exchange.js';
import { mergePool, type PoolPattern } from '../../../regressions/pool/shapes.js';
import { memoryConfig } from '../../../regressions/settings.js';
import { code, numeric, table, type Block } from '../../../report/document.js';
import { loadBuilds } from '../../../results/history.js';
import { defineCommand } from '../../audit.js';
import { reportOf } from '../wording.js';

export const poolExportCommand = defineCommand({
  name: 'pool export',
  description: 'Write the patterns to a shared folder, with no path, name, code or message.',
  settings: memoryConfig.extend({ dir: z.string().min(1).describe('The folder of the pool.') }),
  flags: [],
  argument: 'dir',
  async run(context, settings) {
    const own = exportOf(await openMemory(context, settings, { builds: await loadBuilds(context) }));
    const file = writeExport(context, settings.dir, own);
    return reportOf(
      {
        title: 'Shared pool',
        verdict: [`Exported ${count(own.patterns.length, 'pattern')} to `, code(file), ' in ', code(settings.dir), '.'],
        nextStep: 'Run `hindsight pool import` on that folder in another project.',
        blocks: [poolTable(own.patterns)],
      },
      { patterns: own.patterns, file },
    );
  },
});

export const poolImportCommand = defineCommand({
  name: 'pool import',
  description: "Learn other projects' patterns from a folder, or from a repository's state branch.",
  settings: z.object({
    source: z.string().min(1).describe('A folder of exports, or the path or URL of a repository.'),
  }),
  flags: [],
  argument: 'source',
  async run(context, { source }) {
    const exports = await readPoolSource(context, source, 'command');
    const pool = await storeImports(context, exports);
    const patterns = mergePool(exports);
    return reportOf(
      {
        title: 'Shared pool',
        verdict: `Imported ${count(patterns.length, 'pattern')} from ${count(exports.length, 'project')}. The pool now holds ${count(pool.length, 'project')}.`,
        blocks: [poolTable(patterns)],
      },
      { patterns, projects: exports.length },
    );
  },
});

function poolTable(patterns: readonly PoolPattern[]): Block {
  return table(
    ['Pattern', numeric('Count'), 'Commonest error shape'],
    patterns.map(({ category, occurrences, shapes: [first] }) => [
      categoryName(category),
      String(occurrences),
      first ? code(first.shape) : 'none',
    ]),
  );
}
