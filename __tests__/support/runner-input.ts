import { join } from 'node:path';
import type { Selection } from '../../src/runners/driver.js';
import { runnerInput } from '../../src/runners/runner-input.js';
import { workTree } from '../../src/sources/files/work-tree.js';
import { scratchFolder, writeFiles } from './scratch.js';

/** What `rank --runner` gives for a selection in the project at `root`. Its files are written to `folder`. */
export async function runnerInputIn(root: string, runner: string, selection: Selection) {
  const folder = scratchFolder();
  const write = (name: string, content: string) => {
    writeFiles(folder, { [name]: content });
    return join(folder, name);
  };
  return { ...(await runnerInput(runner, selection, { root, workTree: workTree(root) }, write)), folder };
}
