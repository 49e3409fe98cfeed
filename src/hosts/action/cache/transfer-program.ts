// A program of its own, which scripts/copy-assets.ts bundles once for all actions. See cache-service.ts.
// Usage: node cache-transfer.js restore PATH PREFIX… | save PATH KEY
import { restoreCache, saveCache } from '@actions/cache';

const [direction, path = '', key = '', ...otherKeys] = process.argv.slice(2);
const isDone =
  direction === 'restore'
    ? (await restoreCache([path], key, [key, ...otherKeys])) !== undefined
    : (await saveCache([path], key)) !== -1;
// Idle connections would keep the process waiting.
process.exit(isDone ? 0 : 1);
