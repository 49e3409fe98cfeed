/* Puts the code in `injected/` where a runner will load it. */
import { copyFileSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assetPath } from '../sources/assets.js';
import { forwardSlashes } from '../sources/files/paths.js';
import type { Launch, Selection } from './driver.js';

/** The text of a file in `injected/`. */
export function injectedSource(name: string): string {
  return readFileSync(assetPath(`runners/injected/${name}`), 'utf8');
}

/** An injected file, with the selection in place of its empty JSON. A JSON string is valid in Python too. */
export function withSelection(name: string, selection: Selection & { folder?: string }, root: string): string {
  const json = JSON.stringify({ ...selection, root: resolvedRoot(root) });
  return injectedSource(name).replace(/(["'])\{\}\1/, () => JSON.stringify(json));
}

/**
 * Writes an injected file after the one that holds the selection, and gives its path. `settings` join the selection.
 * The file is to write `results-<pid>.json` in `folder`.
 */
export function inject({ folder, selection, project }: Launch, name: string, settings: object = {}): string {
  const holder = name.endsWith('.py') ? 'hindsight_order.py' : 'order.js';
  // Vite refuses to load a module from outside the project, unless it takes it for a package.
  const path = join(folder, name.endsWith('.mjs') ? 'node_modules' : '', name);
  mkdirSync(dirname(path), { recursive: true });
  const head = withSelection(holder, { ...selection, ...settings, folder }, project.root);
  writeFileSync(path, `${head}\n${injectedSource(name)}`);
  return path;
}

/** A copy in the run's folder, which a container or a sandbox that can see the reporter can see too. */
export function copyInjected(name: string, { folder }: Launch): string {
  copyFileSync(assetPath(`runners/injected/${name}`), join(folder, name));
  return join(folder, name);
}

/** With a final slash, and with symbolic links resolved, as runners spell it. */
export function resolvedRoot(root: string): string {
  return forwardSlashes(realpathSync.native(root)).replace(/\/?$/, '/');
}
