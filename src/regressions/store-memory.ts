import { UsageError } from '../core/errors.js';
import type { Context } from '../project/context.js';
import type { Memory } from './memory.js';
import { exportOf, readPoolSource, storeImports } from './pool/exchange.js';
import { publishedPoolFile, recordsFileFor, reviseFile, type RecordsUpdate } from './stored.js';

/** Keeps what git cannot give again: the ids, the tests that went red and then green, and the bug labels. */
export async function storeRecords(context: Context, update: RecordsUpdate): Promise<void> {
  // A partial history would give out ids that the whole one contradicts.
  if (!context.run.onDefaultBranch || context.caveats.partial) return;
  const refusal = await reviseFile(context, recordsFileFor(context.failureText), update);
  if (refusal !== undefined) context.caveats.note(`The regression records were not stored. ${refusal}`);
}

/** Publishes and imports patterns, where the config asks for that. A source that cannot be read is only a note. */
export async function syncPool(context: Context, memory: Memory): Promise<void> {
  if (!context.run.onDefaultBranch) return;
  if (memory.rules.publishesPool) {
    const own = exportOf(memory);
    const refusal = await reviseFile(context, publishedPoolFile, () => own);
    if (refusal !== undefined) context.caveats.note(`The patterns were not published. ${refusal}`);
  }
  for (const source of memory.settings['pool-sources']) {
    try {
      await storeImports(context, await readPoolSource(context, source, 'config'));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      context.caveats.note(error.message);
    }
  }
}
