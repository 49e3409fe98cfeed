/* The large repository on which speed is measured, and the least that any tool must spend there. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess } from '../__tests__/support/bundles.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import { cloneOf, timesBaseline, type Measurement, type Places } from './benchmark.js';

/** A copy leaves the clone and its cache alone. */
export async function copyOfSpecKitty(places: Places) {
  const clone = cloneOf(places, 'Priivacy-ai/spec-kitty');
  const folder = scratchFolder();
  const git = async (...args: string[]) => (await runProcess('git', args, { cwd: folder })).stdout;
  await git('clone', '--quiet', '--shared', '--no-checkout', clone, '.');
  await git('read-tree', 'HEAD');
  await git('checkout-index', '--all', '--index');
  // A mirror may lack the largest files, which would then count as deleted by every change.
  const absent = (await git('ls-files', '-z', '--deleted')).split('\0').filter(Boolean);
  await git('update-index', '--skip-worktree', '--', ...absent);
  return {
    folder,
    git,
    forgetCache: () => rmSync(join(folder, '.git', 'hindsight'), { recursive: true, force: true }),
    async grepAndLog() {
      await git('grep', '-nP', '(AC|FR|NFR|REQ|SC)-[0-9]+');
      await git('log', '--name-only', '--no-renames');
    },
  };
}

export function againstGit(name: string, time: number, baseline: number, most: number): Measurement {
  return timesBaseline(name, time, [baseline, 'git grep and git log'], most);
}
