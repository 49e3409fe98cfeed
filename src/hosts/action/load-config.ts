import { isAbsolute, relative } from 'node:path';
import { uniq } from 'es-toolkit';
import type { Audit } from '../../audits/audit.js';
import { defaultConfigPath, type Config } from '../../config/config.js';
import { readAllFileContents, readFileContent } from '../../github/blobs.js';
import { readBytes, type FileTree } from '../../sources/files/file-tree.js';
import { forwardSlashes } from '../../sources/files/paths.js';
import { readBlobs, resolveCommit } from '../../sources/git/objects.js';
import { repositoryPath } from '../../sources/history/project-paths.js';
import { committedConfigs } from '../base-config.js';
import type { Bases } from '../create-context.js';
import { configIn, findConfig } from '../find-config.js';
import { fetchAfterApiFailure, type BaseSources } from './find-base.js';
import type { Step } from './step.js';

export interface ProjectOnDisk extends BaseSources {
  root: string;
  prefix: string;
  onDisk: FileTree;
}

/** `bases` are those of the change, if the step judges one. */
export async function loadConfig(
  { github, inputs, trigger }: Step,
  project: ProjectOnDisk,
  audits: readonly Audit[],
  bases: Bases | undefined,
): Promise<Config> {
  const { root, prefix, checkout, onDisk } = project;
  const named = configPath(inputs.config, root);
  const commit = trigger.trustedCommit ?? (checkout ? undefined : trigger.head);
  const file = await findConfig(named, prefix, async (path) => {
    if (github && commit !== undefined) return readFileContent(github, commit, repositoryPath(prefix, path));
    return readBytes(onDisk, path);
  });
  const config = await configIn(file, audits);
  const versions =
    bases &&
    (await committedConfigs({ prefix, named }, { ...bases, head: trigger.head }, (names) =>
      readAtCommits(project, names),
    ));
  if (!versions || !(file ?? versions.own ?? versions.base ?? versions.mergeBase)) return config;
  const { configForChange } = await import('../../config/change-config.js');
  if (trigger.trustedCommit !== undefined) return configForChange(versions, audits, config);
  return configForChange({ ...versions, own: file }, audits);
}

/** From the checkout where it has the commits, which costs no request. */
async function readAtCommits(sources: BaseSources, names: string[]): Promise<Map<string, Buffer>> {
  const { github, checkout } = sources;
  const commits = uniq(names.map((name) => name.slice(0, name.indexOf(':'))));
  if (checkout) {
    const held = await Promise.all(commits.map((commit) => resolveCommit(checkout.git, commit)));
    if (!github || !held.includes(undefined)) return readBlobs(checkout.git, names);
  }
  try {
    return github ? await readAllFileContents(github, names) : new Map();
  } catch (error) {
    return readBlobs(await fetchAfterApiFailure(error, commits, sources), names);
  }
}

/** Naming the usual path is the same as naming none: the file is optional. */
function configPath(named: string | undefined, root: string): string | undefined {
  if (named === undefined || named === defaultConfigPath) return undefined;
  return forwardSlashes(isAbsolute(named) ? relative(root, named) : named);
}
