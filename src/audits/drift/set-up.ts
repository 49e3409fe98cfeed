import { enumerateAsCode } from '../../core/wording.js';
import type { FileTree } from '../../sources/files/file-tree.js';
import type { NewProject, Setup } from '../audit.js';
import { driftSettings, specsWithCriteria, withSddPatterns } from './settings.js';

export async function setUp({ files, unlessUnreadable }: NewProject): Promise<Setup> {
  const specs = await unlessUnreadable(findSpecs(files));
  if (specs.length === 0) {
    const suggestion = { advice: 'If you keep acceptance criteria, say where:', settings: { specs: ['docs/**/*.md'] } };
    return { summary: 'Specs: none, so drift is skipped', suggestion, result: { specs } };
  }
  const advice = 'To fail when a criterion has no test. A change answers only for its own, the default branch for all.';
  return {
    summary: `Specs: ${enumerateAsCode(specs, 2)}`,
    suggestion: { advice, settings: { 'fail-on': 'warning' } },
    result: { specs },
  };
}

async function findSpecs(files: FileTree): Promise<string[]> {
  return specsWithCriteria(files, await withSddPatterns(driftSettings.parse({}), files));
}
