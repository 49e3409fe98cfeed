/* Git cannot be told to ignore attributes, so it is started in a place that has none. */
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { memoize } from 'es-toolkit';
import { temporaryFolder } from '../commands/on-exit.js';

/** Where a repository's data is. The two differ in a linked work tree. */
export interface GitDirectories {
  own: string;
  common: string;
}

/** How git is started. */
export interface GitLaunch {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  settings: string[];
}

/** For a command that only compares commits. It gets an empty work tree and no index. */
export function withoutAttributes({ own, common }: GitDirectories): GitLaunch {
  const cwd = join(common, 'objects');
  const attributes = join(common, 'info/attributes');
  const hidesLines = existsSync(attributes) && /diff|binary/.test(readFileSync(attributes, 'utf8'));
  return {
    cwd,
    env: {
      GIT_DIR: own,
      GIT_WORK_TREE: cwd,
      GIT_INDEX_FILE: join(cwd, 'no-index'),
      GIT_ATTR_NOSYSTEM: '1',
      ...(hidesLines && withoutInfoFolder(common)),
    },
    settings: ['-c', `core.attributesFile=${process.platform === 'win32' ? 'NUL' : devNull}`],
  };
}

/** Git reads `info/attributes` from the common folder, but still finds the refs through `GIT_DIR`. */
const withoutInfoFolder = memoize((common: string): NodeJS.ProcessEnv => {
  const { folder } = temporaryFolder('git');
  mkdirSync(join(folder, 'refs'));
  copyFileSync(join(common, 'config'), join(folder, 'config'));
  return {
    GIT_COMMON_DIR: folder,
    GIT_OBJECT_DIRECTORY: join(common, 'objects'),
    GIT_SHALLOW_FILE: join(common, 'shallow'),
    GIT_GRAFT_FILE: join(common, 'info/grafts'),
  };
});
