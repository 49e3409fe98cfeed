import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { codeOf, messageOf, UsageError } from '../../core/errors.js';
import { isInside } from '../files/containment.js';
import { mebibyte } from '../files/limits.js';
import { findCheckout, type Checkout, type Repository } from '../git/checkout.js';
import { withSetting } from '../git/environment.js';
import { Git } from '../git/git.js';
import { copyEntry, holdsDependencies, isLargerThan, type Folders } from './copy-files.js';
import { cleanUpOnExit } from './on-exit.js';
import { keepingPythonPath, redirectPythonImports } from './python-imports.js';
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
  /** Folders that git ignores and that were too large to copy. */
  leftOut: string[];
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
/** Set in git hooks, where they would lead the copy's git commands to the checkout. */
const repositoryVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

/** Lends `use` a copy of the project to change and run commands in. It is removed afterwards, on a signal too. */
export async function withScratchCopy<Result>(
  source: CopySource,
  use: (copy: ScratchCopy) => Promise<Result>,
): Promise<Result> {
  const holder = realpathSync.native(mkdtempSync(join(tmpdir(), 'hindsight-copy-')));
  const remove = cleanUpOnExit(
    () => {
      try {
        rmSync(holder, { recursive: true, force: true, maxRetries: 3 });
      } catch {
        // A file that the tests left locked is no reason to lose their result.
      }
    },
    { last: true },
  );
  try {
    return await use(await makeCopy(source, holder).catch(explainFailure));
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
  const inherited = Object.fromEntries(
    Object.entries(source.environment).filter(([name]) => !repositoryVariables.test(name)),
  );
  // In a container the checkout belongs to another user. Whoever runs its tests trusts it already.
  const found = await findCheckout(source.root, withSetting(inherited, 'safe.directory', '*'));
  const checkout = found instanceof UsageError ? undefined : found;
  const top = realpathSync.native(checkout?.git.directory ?? source.root);
  const folders = { checkout: top, copy: join(holder, basename(top) || 'project') };
  const root = resolve(folders.copy, (checkout ?? source.commit?.repository)?.prefix ?? '');
  const sideFolder = `${folders.copy}.hindsight`;
  const git = new Git(folders.copy, inherited);
  mkdirSync(root, { recursive: true });

  const ignored = checkout ? await listIgnored(checkout) : [];
  const leftOut = source.commit ? [] : ignored.filter((path) => isLargerThan(join(top, path), largestIgnoredEntry));
  if (source.commit) {
    const GIT_DIR = await gitDirectoryOf(source.commit.repository);
    const redirected = { ...inherited, GIT_DIR, GIT_WORK_TREE: folders.copy, GIT_INDEX_FILE: join(holder, '.index') };
    await exportCommit(new Git(folders.copy, redirected), source.commit.sha);
    addInstalled(folders, checkout ? ignored : ['node_modules', '.venv', 'venv']);
  } else copyEntry(folders, '', new Set(leftOut));

  const head = source.commit?.sha ?? checkout?.head;
  const history = source.commit?.repository ?? checkout;
  if (history && head !== undefined) await borrowHistory(git, history, head);

  const environment = { ...movePaths(inherited, folders), ...redirectPythonImports(sideFolder, top, folders.copy) };
  environment.PYTHONPATH = [sideFolder, environment.PYTHONPATH].filter(Boolean).join(delimiter);
  return {
    root,
    sideFolder,
    leftOut,
    git,
    run: (command, { variables, ...options }) =>
      runCommand(keepingPythonPath(command), {
        ...options,
        folder: root,
        environment: { ...environment, PWD: root, ...variables },
      }),
  };
}

async function listIgnored({ git }: Checkout): Promise<string[]> {
  const paths = await git.records(
    ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'],
    '\0',
  );
  return paths.map((path) => join(path.replace(/\/$/, '')));
}

/** `git` has an index and a work tree of its own, so nothing in the repository is written. */
async function exportCommit(git: Git, sha: string): Promise<void> {
  const settings = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  await git.text([...settings, 'read-tree', sha]);
  await git.text([...settings, 'checkout-index', '--all', '--force']);
}

function addInstalled(folders: Folders, ignored: readonly string[]): void {
  for (const path of ignored) {
    const target = join(folders.copy, path);
    const wanted = holdsDependencies(join(folders.checkout, path)) || installedBesideSource.test(basename(path));
    const hasPlace = existsSync(dirname(target)) && isInside(folders.copy, realpathSync.native(dirname(target)));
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
