import { posix } from 'node:path';
import type { ConfigSection } from '../config/config-schema.js';
import { configNames, configOf, type Config, type ConfigFile } from '../config/config.js';
import { UsageError } from '../core/errors.js';
import { decodeText } from '../sources/files/text.js';

type Read = (path: string) => Promise<Buffer | undefined>;

/** Only a file that was named has to exist. */
export async function findConfig(
  named: string | undefined,
  prefix: string,
  read: Read,
): Promise<ConfigFile | undefined> {
  const file = await firstConfig(configPaths(named, prefix), read);
  if (file || named === undefined) return file;
  throw new UsageError(
    `The config file ${named} does not exist.`,
    'Check the path, or leave it out to use the defaults.',
  );
}

/** Without a file, the YAML parser need not load. */
export async function configIn(file: ConfigFile | undefined, sections: readonly ConfigSection[]): Promise<Config> {
  return file ? (await import('../config/parse-config.js')).parseConfig(file, sections) : configOf({});
}

/** Where the file may be, relative to the project: in its folder, then at the repository's root. */
export function configPaths(named: string | undefined, prefix: string): string[] {
  const names = named === undefined ? configNames : [named];
  const folders = prefix === '' ? ['.'] : ['.', posix.relative(`/${prefix}`, '/')];
  return folders.flatMap((folder) => names.map((name) => posix.join(folder, name)));
}

export async function firstConfig(paths: readonly string[], read: Read): Promise<ConfigFile | undefined> {
  for (const path of paths) {
    const bytes = await read(path);
    if (bytes) return { path, text: decodeText(bytes) };
  }
  return undefined;
}
