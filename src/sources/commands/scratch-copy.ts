import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { omit } from 'es-toolkit';
import { codeOf, messageOf, UsageError } from '../../core/errors.js';
import { assetPath } from '../assets.js';
import { isInside, projectPath, writeProjectFile } from '../files/containment.js';
import { mebibyte } from '../files/limits.js';
import { findCheckout, type Repository } from '../git/checkout.js';
import { withGitSetting, withoutRepositoryVariables } from '../git/environment.js';
import { Git, GitFailure } from '../git/git.js';
import { copyEntry, holdsDependencies, isLargerThan, type Folders } from './copy-files.js';
import { temporaryFolder } from './on-exit.js';
import { runCommand, type CommandResult } from './run-command.js';

export interface CopySource {
  /** The project's folder on disk. The whole repository around it is copied. */
  root: string;
  environment: NodeJS.ProcessEnv;
  /** Copy this commit instead of the work tree. Dependencies still come from the checkout. */
  commit?: { repository: Repository; sha: string };
}

export interface ScratchCopy {
  /** The project's folder in the copy. */
  root: string;
  /** A folder outside the copy, for reports and the like. It is on PYTHONPATH, and is removed with the copy. */
  sideFolder: string;
  /** What git ignores and was not copied: from a work tree what is too large, for a commit all but dependencies. */
  leftOut: string[];
  /** The commit's submodules whose files the checkout cannot supply. */
  missingSubmodules: string[];
  /** Replaces a file or folder of the project with `content`, or else with what the checkout has there, if anything. */
  replace(path: string, content?: Buffer): void;
  /** Runs git at the top of the copy, which has a repository of its own if the project has one. */
  git: Git;
  /** Runs a user's command in `root`. `variables` are added to its environment. */
  run(
    command: string,
    options: { timeLimitMs: number; args?: readonly string[]; variables?: NodeJS.ProcessEnv },
  ): Promise<CommandResult>;
}

const largestIgnoredEntry = 256 * mebibyte;
/** What an install leaves beside the source. Other ignored files may be built from it, and so belong to no other commit. */
const installedBesideSource = /^(.+\.egg-info|_version\.py|\.env(\..+)?)$/;

/** Lends `use` a copy of the project to change and run commands in. It is removed afterwards, on a signal too. */
export async function withScratchCopy<Result>(
  source: CopySource,
  use: (copy: ScratchCopy) => Promise<Result>,
): Promise<Result> {
  const { folder, remove } = temporaryFolder('copy');
  try {
    return await use(await makeCopy(source, realpathSync.native(folder)).catch(explainFailure));
  } finally {
    remove();
  }
}

function explainFailure(error: unknown): never {
  if (codeOf(error) === undefined) throw error;
  throw new UsageError(
    `The project could not be copied to a temporary folder: ${messageOf(error)}.`,
    'Check the permissions of that path, and the free space.',
  );
}

async function makeCopy(source: CopySource, holder: string): Promise<ScratchCopy> {
  // Set in a git hook, these would lead the copy's git commands to the checkout.
  const inherited = omit(withoutRepositoryVariables(source.environment), ['GIT_OBJECT_DIRECTORY']);
  // In a container the checkout belongs to another user. Whoever runs its tests trusts it already.
  const found = await findCheckout(source.root, withGitSetting(inherited, 'safe.directory', '*'));
  const checkout = found instanceof UsageError ? undefined : found;
  const top = realpathSync.native(checkout?.git.directory ?? source.root);
  const folders = { checkout: top, copy: join(holder, basename(top) || 'project') };
  const root = resolve(folders.copy, (checkout ?? source.commit?.repository)?.prefix ?? '');
  const sideFolder = `${folders.copy}.hindsight`;
  const git = new Git(folders.copy, inherited);
  mkdirSync(root, { recursive: true });

  const ignored = checkout ? await listIgnored(checkout.git) : [];
  let leftOut: string[];
  let missingSubmodules: string[] = [];
  if (source.commit) {
    const GIT_DIR = await gitDirectoryOf(source.commit.repository);
    const index = join(holder, '.index');
    const exporting = { ...withGitSetting(inherited, 'safe.directory', '*'), GIT_INDEX_FILE: index };
    missingSubmodules = await exportCommit(folders, { ...exporting, GIT_DIR }, source.commit.sha);
    addInstalled(folders, checkout ? ignored : ['node_modules', '.venv', 'venv']);
    leftOut = ignored.filter((path) => !existsSync(join(folders.copy, path)));
  } else {
    leftOut = ignored.filter((path) => isLargerThan(join(top, path), largestIgnoredEntry));
    copyEntry(folders, '', new Set(leftOut));
  }

  const head = source.commit?.sha ?? checkout?.head;
  const history = source.commit?.repository ?? checkout;
  if (history && head !== undefined) await borrowHistory(git, history, head);

  const environment = { ...movePaths(inherited, folders), ...redirectPythonImports(sideFolder, folders) };
  environment.PYTHONPATH = [sideFolder, environment.PYTHONPATH].filter(Boolean).join(delimiter);
  return {
    root,
    sideFolder,
    leftOut,
    missingSubmodules,
    replace(path, content) {
      const target = resolve(root, projectPath(root, path));
      if (content) writeProjectFile(root, path, content);
      else if (leadsInside(folders, dirname(target))) {
        rmSync(target, { recursive: true, force: true });
        if (existsSync(join(top, relative(folders.copy, target)))) mkdirSync(dirname(target), { recursive: true });
        copyEntry(folders, relative(folders.copy, target));
      }
    },
    git,
    run: (command, { variables, ...options }) =>
      runCommand(keepingPythonPath(command), {
        ...options,
        folder: root,
        environment: { ...environment, PWD: root, ...variables },
      }),
  };
}

async function listIgnored(git: Git): Promise<string[]> {
  const paths = await git.records(
    ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'],
    '\0',
  );
  return paths.map((path) => join(path.replace(/\/$/, '')));
}

/**
 * `environment` names the repository, and an index of its own so that nothing in the repository is written.
 * Returns the submodules that could not be exported.
 */
async function exportCommit(folders: Folders, environment: NodeJS.ProcessEnv, sha: string): Promise<string[]> {
  const git = new Git(folders.copy, { ...environment, GIT_WORK_TREE: folders.copy });
  const settings = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  await git.text([...settings, 'read-tree', sha]);
  await git.text([...settings, 'checkout-index', '--all', '--force']);

  const missing: string[] = [];
  for (const row of await git.records(['ls-files', '-z', '--stage'], '\0')) {
    const [, commit, path] = /^160000 (\w+) \d\t(.+)$/s.exec(row) ?? [];
    if (commit === undefined || path === undefined) continue;
    const inner = { checkout: join(folders.checkout, path), copy: join(folders.copy, path) };
    // A submodule that was never checked out is just as empty in a copy of the work tree.
    if (existsSync(inner.checkout) && readdirSync(inner.checkout).length === 0) continue;
    const own = { ...environment, GIT_DIR: join(inner.checkout, '.git') };
    try {
      missing.push(...(await exportCommit(inner, own, commit)).map((nested) => `${path}/${nested}`));
      addInstalled(inner, await listIgnored(new Git(inner.checkout, { ...own, GIT_INDEX_FILE: undefined })));
    } catch (error) {
      if (!(error instanceof GitFailure)) throw error;
      missing.push(path);
    }
  }
  return missing;
}

/** Whether a path of the copy stays in it once symbolic links are followed. */
function leadsInside({ copy }: Pick<Folders, 'copy'>, path: string): boolean {
  return existsSync(path) ? isInside(copy, realpathSync.native(path)) : leadsInside({ copy }, dirname(path));
}

function addInstalled(folders: Folders, ignored: readonly string[]): void {
  for (const path of ignored) {
    const target = join(folders.copy, path);
    const wanted = holdsDependencies(join(folders.checkout, path)) || installedBesideSource.test(basename(path));
    const hasPlace = existsSync(dirname(target)) && leadsInside(folders, dirname(target));
    if (wanted && hasPlace && !lstatSync(target, { throwIfNoEntry: false })) copyEntry(folders, path);
  }
}

/** Tests and version tools ask git about the project. They get a repository that only reads the real one's objects. */
async function borrowHistory(git: Git, original: Repository, head: string): Promise<void> {
  const gitDirectory = await gitDirectoryOf(original);
  await git.text(['init', '--quiet', '--template=', ...(head.length === 64 ? ['--object-format=sha256'] : [])]);
  const own = join(git.directory, '.git');
  writeFileSync(join(own, 'objects/info/alternates'), `${join(gitDirectory, 'objects')}\n`);
  if (existsSync(join(gitDirectory, 'shallow'))) copyFileSync(join(gitDirectory, 'shallow'), join(own, 'shallow'));
  await git.text(['update-ref', '--no-deref', 'HEAD', head]);
  await git.text(['read-tree', head]);
}

async function gitDirectoryOf({ git }: Repository): Promise<string> {
  return resolve(git.directory, (await git.text(['rev-parse', '--git-common-dir'])).trimEnd());
}

/** Search paths that lead into the checkout lead into the copy instead. */
function movePaths(environment: NodeJS.ProcessEnv, { checkout, copy }: Folders): NodeJS.ProcessEnv {
  const move = (path: string): string =>
    isAbsolute(path) && isInside(checkout, path) ? join(copy, relative(checkout, path)) : path;
  const moved = { ...environment };
  for (const name of ['PYTHONPATH', 'NODE_PATH', 'GITHUB_WORKSPACE', 'INIT_CWD']) {
    if (moved[name]) moved[name] = moved[name].split(delimiter).map(move).join(delimiter);
  }
  return moved;
}

/** Fills a folder for PYTHONPATH. Returns the variables that make Python import the copy in place of the checkout. */
function redirectPythonImports(folder: string, { checkout, copy }: Folders): NodeJS.ProcessEnv {
  mkdirSync(folder);
  copyFileSync(assetPath('runners/injected/sitecustomize.py'), join(folder, 'sitecustomize.py'));
  // `uv run` would otherwise install the copy into the checkout's environment.
  return { HINDSIGHT_CHECKOUT: checkout, HINDSIGHT_COPY: copy, UV_NO_SYNC: '1' };
}

/** Makes a command such as `PYTHONPATH=src pytest` add to the variable instead of replacing it. */
function keepingPythonPath(command: string): string {
  return process.platform === 'win32' ? command : command.replace(/(?<=^|\s)PYTHONPATH=/g, '$&"$PYTHONPATH":');
}
