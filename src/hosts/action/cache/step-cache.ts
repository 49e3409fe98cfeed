import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { fingerprint } from '../../../core/plain-data.js';
import type { Run } from '../../../project/context.js';
import { assetPath } from '../../../sources/assets.js';
import { mebibyte } from '../../../sources/files/limits.js';
import { folderCache, type Cache } from '../../../state/cache.js';
import { MemoryCache, type CacheEntries } from '../../../state/memory-cache.js';
import type { Step } from '../step.js';
import { CacheService, hasCacheService } from './cache-service.js';

export interface StepCache extends Cache {
  /** Keeps what is new for later runs, if this run may. */
  save(): void;
}

const mostBytes = 128 * mebibyte;
/** Other events can be started by strangers, and their jobs often handle a change. */
const eventsThatSave = ['push', 'schedule', 'workflow_dispatch'];

/**
 * The cache of one step, restored from GitHub's when it is first used. `project` tells apart what must not share a
 * cache, and `identity` the steps that each keep their own.
 */
export function stepCache(step: Step, run: Run, project: string[], identity: string[]): StepCache {
  const { runner, inputs, trigger, log } = step;
  const jobFolder = folderCache(join(runner.temporaryFolder, 'hindsight-cache', ...project));
  const isOn = inputs.cache && hasCacheService(process.env);
  const service = new CacheService(process.env, runner.temporaryFolder);
  let restored: { memory: MemoryCache; prefix: string; isReachable: boolean } | undefined;
  const empty = new MemoryCache();
  const memory = (): MemoryCache => {
    if (!isOn) return empty;
    if (restored) return restored.memory;
    const shared = `hindsight-${process.platform}-${fingerprint([buildDigest(), project])}-`;
    const prefix = `${shared}${fingerprint([identity, inputs.key])}-`;
    const { transfer, data } = service.restore([prefix, shared]);
    const entries = data instanceof Map ? (data as CacheEntries) : undefined;
    const isReachable = transfer !== 'too-slow';
    log.info(entries ? 'Restored the cache.' : isReachable ? 'No cache was restored.' : 'The cache took too long.');
    restored = { memory: new MemoryCache(entries), prefix, isReachable };
    return restored.memory;
  };

  if (!trigger.onDefaultBranch && trigger.trustedCommit === undefined) {
    return {
      read: (name, version) => jobFolder.read(name, version) ?? memory().read(name, version),
      write: jobFolder.write.bind(jobFolder),
      save: () => undefined,
    };
  }
  // Any earlier step or test command can write to the job's folder, so the default branch takes nothing from it.
  return {
    read: (name, version) => memory().read(name, version),
    write(name, version, data) {
      memory().write(name, version, data);
    },
    save() {
      const maySave = run.onDefaultBranch && eventsThatSave.includes(runner.eventName) && !inputs['dry-run'];
      if (!maySave || !restored?.isReachable || !restored.memory.isChanged) return;
      const entries = restored.memory.entriesWithin(mostBytes);
      // Matrix legs that did the same work ask for the same key, and only the first uploads.
      const transfer = service.save(restored.prefix + digestOf([...entries].flat()), entries);
      log.info(transfer === 'done' ? 'Saved the cache.' : 'The cache was not saved.');
    },
  };
}

/** Every commit between two releases has the same version, and may derive other data from the same input. */
function buildDigest(): string {
  const folders = [dirname(process.argv[1] ?? ''), assetPath('')];
  const files = folders.flatMap((cwd) => globSync('**/*.{js,wasm,br}', { cwd, absolute: true }).sort());
  return digestOf(files.map((file) => readFileSync(file)));
}

function digestOf(parts: readonly (string | Buffer)[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}
