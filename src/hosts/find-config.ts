import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { defaultConfigPath, type ConfigFile } from '../config/config.js';
import { UsageError } from '../core/errors.js';
import { readNamedFile } from '../sources/files/named-files.js';
import { decodeText } from '../sources/files/text.js';

type Read = (path: string) => Promise<Buffer | undefined>;

/** Looks in the project's folder, then at the repository's root. Only a file that was named has to exist. */
export async function findConfig(
  named: string | undefined,
  prefix: string,
  read: Read,
): Promise<ConfigFile | undefined> {
  const names = named === undefined ? [defaultConfigPath, defaultConfigPath.replace(/yml$/, 'yaml')] : [named];
  const folders = prefix === '' ? ['.'] : ['.', posix.relative(`/${prefix}`, '/')];
  for (const path of folders.flatMap((folder) => names.map((name) => posix.join(folder, name)))) {
    const bytes = await read(path);
    if (bytes) return { path, text: decodeText(bytes) };
  }
  if (named === undefined) return undefined;
  throw new UsageError(
    `The config file ${named} does not exist.`,
    'Check the path, or leave it out to use the defaults.',
  );
}

/** For a file that the user named on the command line, which may be anywhere. */
export function readNamedConfig(named: string, root: string): ConfigFile {
  const path = [resolve(named), resolve(root, named)].find((candidate) => existsSync(candidate)) ?? named;
  return { path: named, text: readNamedFile(path, decodeText, { label: `The config file ${named}` }) };
}
