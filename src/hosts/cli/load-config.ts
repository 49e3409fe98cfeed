import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Audit } from '../../audits/audit.js';
import { catalog } from '../../audits/catalog.js';
import type { ConfigSection } from '../../config/config-schema.js';
import { defaultConfigPath, type Config, type ConfigFile } from '../../config/config.js';
import { leavesRepository } from '../../sources/files/containment.js';
import { readBytes, type FileTree } from '../../sources/files/file-tree.js';
import { readNamedFile } from '../../sources/files/named-files.js';
import { forwardSlashes } from '../../sources/files/paths.js';
import { decodeText } from '../../sources/files/text.js';
import type { Checkout } from '../../sources/git/checkout.js';
import { readBlobs } from '../../sources/git/objects.js';
import { committedConfigs } from '../base-config.js';
import type { Bases } from '../create-context.js';
import { configIn, configPaths, findConfig } from '../find-config.js';

export interface ConfigRequest {
  root: string;
  files: FileTree;
  checkout: Checkout | undefined;
  /** What `--config` names, which may be anywhere. */
  named: string | undefined;
  /** Given with `--base`. */
  change: (Bases & { head: string }) | undefined;
}

export async function loadConfig(request: ConfigRequest, audits: readonly Audit[]): Promise<Config> {
  const { root, files, checkout, named, change } = request;
  const prefix = checkout?.prefix ?? '';
  const given = named === undefined ? undefined : readNamedConfig(named, root);
  const file = given ?? (await findConfig(undefined, prefix, (path) => readBytes(files, path)));
  // A mistake in another audit's section is reported too.
  const configured: ConfigSection[] = [];
  for (const entry of catalog)
    if (file?.text.includes(entry.name)) configured.push({ name: entry.name, config: await entry.loadConfig() });
  const config = await configIn(file, [...audits, ...configured]);
  if (!checkout || !change || (given && leavesRepository(prefix, given.inProject))) return config;
  const versions = await committedConfigs({ prefix, named: given?.inProject }, change, (names) =>
    readBlobs(checkout.git, names),
  );
  const own = given ? { path: given.inProject, text: given.text } : file;
  if (!versions || !(own ?? versions.base ?? versions.mergeBase)) return config;
  return (await import('../../config/change-config.js')).configForChange({ ...versions, own }, audits);
}

/** The file that {@link loadConfig} reads, or else the usual place for one. Its path is relative to the project. */
export async function configOnDisk({
  root,
  files,
  checkout,
  named,
}: Omit<ConfigRequest, 'change'>): Promise<{ path: string; bytes: Buffer }> {
  if (named !== undefined) {
    const path = readNamedConfig(named, root).inProject;
    return { path, bytes: readNamedFile(resolve(realpathSync(root), path), (bytes) => bytes) };
  }
  const [first] = await files.read(configPaths(undefined, checkout?.prefix ?? ''));
  return { path: first?.[0] ?? defaultConfigPath, bytes: first?.[1] ?? Buffer.alloc(0) };
}

function readNamedConfig(named: string, root: string): ConfigFile & { inProject: string } {
  const path = [resolve(named), resolve(root, named)].find((candidate) => existsSync(candidate)) ?? named;
  const text = readNamedFile(path, decodeText, { label: `The config file ${named}` });
  const inProject = relative(realpathSync(root), join(realpathSync(dirname(path)), basename(path)));
  return { path: named, text, inProject: forwardSlashes(inProject) };
}
