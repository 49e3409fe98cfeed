import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { debug } from '@actions/core';
import { codeOf, messageOf } from '../../../core/errors.js';
import { assetPath } from '../../../sources/assets.js';
import { folderCache, type Cache } from '../../../state/cache.js';

export type Transfer = 'done' | 'failed' | 'too-slow';

/** The path is part of an entry's identity, so it is relative: runners differ in their temporary folders. */
const entryFolder = 'hindsight-entry';
const entryVersion = 1;
const timeoutMs = 15_000;

export function hasCacheService({ ACTIONS_RUNTIME_TOKEN, ...environment }: NodeJS.ProcessEnv): boolean {
  return Boolean(ACTIONS_RUNTIME_TOKEN && (environment.ACTIONS_RESULTS_URL || environment.ACTIONS_CACHE_URL));
}

/**
 * Keeps plain data in GitHub's cache. No call throws. `@actions/cache` runs in a process of its own, since it cannot be
 * given a deadline, and annotates the job with each failure.
 */
export class CacheService {
  constructor(
    private readonly environment: NodeJS.ProcessEnv,
    private readonly temporaryFolder: string,
  ) {}

  /** The newest entry under the first prefix that has one. A damaged entry gives no data. */
  restore(prefixes: readonly string[]): { transfer: Transfer; data?: unknown } {
    let data: unknown;
    const transfer = this.#inNewFolder((folder, entry) => {
      const outcome = this.#run(folder, ['restore', entryFolder, ...prefixes]);
      if (outcome === 'done') data = entry.read('entry', entryVersion);
      return outcome;
    });
    return { transfer, data };
  }

  save(key: string, data: unknown): Transfer {
    return this.#inNewFolder((folder, entry) => {
      entry.write('entry', entryVersion, data);
      return this.#run(folder, ['save', entryFolder, key]);
    });
  }

  #inNewFolder(transfer: (folder: string, entry: Cache) => Transfer): Transfer {
    try {
      const folder = mkdtempSync(join(this.temporaryFolder, 'hindsight-'));
      const outcome = transfer(folder, folderCache(join(folder, entryFolder)));
      // A `tar` that outlived the deadline may still be writing there.
      if (outcome !== 'too-slow') rmSync(folder, { recursive: true, force: true });
      return outcome;
    } catch (error) {
      debug(messageOf(error));
      return 'failed';
    }
  }

  #run(folder: string, args: string[]): Transfer {
    const { status, error, output } = spawnSync(process.execPath, [assetPath('cache-transfer.js'), ...args], {
      cwd: folder,
      env: { ...this.environment, GITHUB_WORKSPACE: folder, RUNNER_TEMP: folder },
      encoding: 'utf8',
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
    });
    // The other lines hold signed addresses.
    for (const [problem] of String(output).matchAll(/\bFailed to (?:restore|save): [^?\n]*/g)) debug(problem);
    if (codeOf(error) === 'ETIMEDOUT') return 'too-slow';
    return status === 0 ? 'done' : 'failed';
  }
}
