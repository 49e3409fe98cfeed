import { readFileSync, realpathSync } from 'node:fs';
import { assetPath } from '../sources/assets.js';
import { forwardSlashes } from '../sources/files/paths.js';
import type { Selection } from './driver.js';

/** The text of a file in `injected/`. */
export function injectedSource(name: string): string {
  return readFileSync(assetPath(`runners/injected/${name}`), 'utf8');
}

/** An injected file, with the selection in place of its empty JSON. A JSON string is valid in Python too. */
export function withSelection(name: string, selection: Selection & { folder?: string }, root: string): string {
  const json = JSON.stringify({ ...selection, root: resolvedRoot(root) });
  return injectedSource(name).replace(/(["'])\{\}\1/, () => JSON.stringify(json));
}

/** With a final slash, and with symbolic links resolved, as runners spell it. */
export function resolvedRoot(root: string): string {
  return forwardSlashes(realpathSync.native(root)).replace(/\/?$/, '/');
}
