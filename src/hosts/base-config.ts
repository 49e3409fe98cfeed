import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import type { Versions } from '../config/compare-settings.js';
import type { ConfigFile } from '../config/config.js';
import { repositoryPath } from '../sources/history/project-paths.js';
import type { Bases } from './create-context.js';
import { configPaths, firstConfig } from './find-config.js';

/** Reads files by `commit:path`, in one batch. A name that gives no file is absent from the result. */
export type ReadAtCommits = (names: string[]) => Promise<Map<string, Buffer>>;

export interface ConfigPlace {
  prefix: string;
  /** The file that a flag or an input names, relative to the project. */
  named: string | undefined;
}

/**
 * The config file at a change's head and bases. Undefined for a named file that none of them has: the user made that
 * one, and it counts like a flag.
 */
export async function committedConfigs(
  { prefix, named }: ConfigPlace,
  { base, baseTip, head }: Bases & { head: string },
  read: ReadAtCommits,
): Promise<Versions<ConfigFile | undefined> | undefined> {
  const namedPaths = named === undefined ? [] : configPaths(named, prefix);
  // A change may have moved the file from its usual place to the one that is named.
  const paths = [...namedPaths, ...configPaths(undefined, prefix)];
  const nameOf = (commit: string, path: string): string => `${commit}:${repositoryPath(prefix, path)}`;
  const commits = uniq([head, baseTip, base]);
  const contents = await read(commits.flatMap((commit) => paths.map((path) => nameOf(commit, path))));
  const isCommitted = commits.some((commit) => namedPaths.some((path) => contents.has(nameOf(commit, path))));
  if (named !== undefined && !isCommitted) return undefined;

  const configAt = async (commit: string): Promise<ConfigFile | undefined> => {
    const file = await firstConfig(paths, (path) => Promise.resolve(contents.get(nameOf(commit, path))));
    // Git stores a symbolic link as a file that holds its target.
    if (!file || !/^[^:#\n]+\.(?:ya?ml|json)$/.test(file.text)) return file;
    const target = nameOf(commit, posix.join(posix.dirname(file.path), file.text));
    return (await firstConfig([file.path], async () => (await read([target])).get(target))) ?? file;
  };
  return { own: await configAt(head), base: await configAt(baseTip), mergeBase: await configAt(base) };
}
