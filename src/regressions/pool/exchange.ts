import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { compareText } from '../../core/collections.js';
import { UsageError } from '../../core/errors.js';
import { temporaryFolder } from '../../sources/commands/on-exit.js';
import { projectPath } from '../../sources/files/containment.js';
import { listPaths } from '../../sources/files/file-tree.js';
import { mebibyte } from '../../sources/files/limits.js';
import { writeNamedFile } from '../../sources/files/named-files.js';
import { decodeText } from '../../sources/files/text.js';
import { Git, GitFailure } from '../../sources/git/git.js';
import { readBlobs } from '../../sources/git/objects.js';
import { stateBranch } from '../../state/branch-layout.js';
import { decodeStored, encodeStored } from '../../state/stored-file.js';
import type { Context } from '../../project/context.js';
import type { Memory } from '../memory.js';
import { importedPoolFile, publishedPoolFile, reviseFile } from '../stored.js';
import { occurrencesIn, poolPatterns, type PoolExport } from './shapes.js';

const mostBytes = mebibyte;
const remote = /^(?:(?:https?|ssh|file):\/\/|[\w.-]+@[\w.-]+:)/;

export function exportOf({ project, formerProject, patterns }: Memory): PoolExport {
  return { project, replaces: formerProject, patterns: poolPatterns(patterns) };
}

/** Each project has a file of its own, so many can share the folder. Returns the file's name. */
export function writeExport(context: Context, folder: string, own: PoolExport): string {
  const name = `patterns-${own.project}.json`;
  writeNamedFile(context.root, resolve(folder, name), encodeStored(name, publishedPoolFile, own));
  return name;
}

/** From a folder of exports, one such file, or a repository that publishes its patterns. */
export async function readPoolSource(
  context: Context,
  source: string,
  givenIn: 'command' | 'config',
): Promise<PoolExport[]> {
  const name = source.replace(/\/\/[^/]*@/, '//');
  const files = await readFiles(context, source, name, givenIn);
  const problems: string[] = [];
  const exports = [...files].flatMap(([file, bytes]) => {
    const stored = decodeStored(file, Buffer.from(decodeText(bytes)), publishedPoolFile);
    if (stored.status === 'ok') return { file, data: stored.data };
    problems.push(
      `${file} ${stored.status === 'newer' ? 'was exported by a newer Hindsight' : 'is not an export of patterns'}.`,
    );
    return [];
  });
  if (exports.length === 0) {
    throw new UsageError(
      [`${name} holds no patterns to import.`, ...problems].join(' '),
      'Run `hindsight pool export DIR` in the other project, or set `pool-publish: true` in its config.',
    );
  }
  for (const problem of problems) context.caveats.note(`${problem} It was skipped.`);

  // Occurrences only add up, so of two exports of one project the fuller is the newer.
  exports.sort((a, b) => occurrencesIn(b.data) - occurrencesIn(a.data));
  return exports.flatMap((own) => {
    const { project } = own.data;
    const kept =
      exports.find(({ data }) => data.replaces === project) ?? exports.find(({ data }) => data.project === project);
    if (!kept || kept === own) return own.data;
    context.caveats.note(`${own.file} was skipped: ${kept.file} is a later export of the same project.`);
    return [];
  });
}

/** A project's new export replaces its earlier one. Returns the whole pool. */
export async function storeImports(context: Context, exports: readonly PoolExport[]): Promise<PoolExport[]> {
  let pool: PoolExport[] = [];
  const refusal = await reviseFile(context, importedPoolFile, (current) => {
    const byProject = new Map(current.map((entry) => [entry.project, entry]));
    for (const entry of exports) {
      const later = current.some(
        (stored) =>
          stored.replaces === entry.project ||
          (stored.project === entry.project && occurrencesIn(stored) > occurrencesIn(entry)),
      );
      if (later) {
        context.caveats.note(`The export of project ${entry.project} was skipped: the pool has a later one.`);
        continue;
      }
      if (entry.replaces !== undefined && byProject.delete(entry.replaces)) {
        context.caveats.note(`The export of project ${entry.project} replaced one that an earlier release made.`);
      }
      byProject.set(entry.project, entry);
    }
    return (pool = [...byProject.values()].sort((a, b) => compareText(a.project, b.project)));
  });
  if (refusal !== undefined)
    throw new UsageError(`The imported patterns were not stored. ${refusal}`, 'Fix that, and import them again.');
  return pool;
}

async function readFiles(
  context: Context,
  source: string,
  name: string,
  givenIn: 'command' | 'config',
): Promise<Map<string, Buffer>> {
  if (givenIn === 'config' && !/^https?:\/\//.test(source)) {
    const folder = `${projectPath(context.root, source).replace(/\/$/, '')}/`;
    const listed = await listPaths(context.workTree);
    return context.workTree.read(listed.filter((path) => path.startsWith(folder) && path.endsWith('.json')));
  }
  if (remote.test(source)) return readStateBranch(source, name);
  const place = resolve(source);
  if (!existsSync(place))
    throw new UsageError(`${source} does not exist.`, 'Give a folder of exports, or the path or URL of a repository.');
  if (existsSync(join(place, '.git')) || existsSync(join(place, 'HEAD'))) return readStateBranch(place, name);
  const paths = statSync(place).isDirectory()
    ? readdirSync(place)
        .filter((file) => file.endsWith('.json'))
        .sort()
        .map((file) => join(source, file))
    : [source];
  const readable = (path: string): boolean => {
    const facts = statSync(path, { throwIfNoEntry: false });
    return facts?.isFile() === true && facts.size <= mostBytes;
  };
  return new Map(paths.map((path) => [path, readable(path) ? readFileSync(path) : Buffer.alloc(0)]));
}

async function readStateBranch(repository: string, name: string): Promise<Map<string, Buffer>> {
  const { folder, remove } = temporaryFolder('pool');
  try {
    const git = new Git(folder);
    await git.text(['init', '--quiet', '--bare', '--template=']);
    await git.text(['fetch', '--quiet', '--depth=1', '--no-tags', '--', repository, `refs/heads/${stateBranch}`]);
    const paths = await git.records(['ls-tree', '-r', '-z', '--name-only', 'FETCH_HEAD'], '\0');
    // Each project of a monorepo has a folder of its own on the branch.
    const published = paths.filter((path) => path.endsWith(publishedPoolFile.path));
    const blobs = await readBlobs(
      git,
      published.map((path) => `FETCH_HEAD:${path}`),
    );
    return new Map([...blobs].map(([blob, bytes]) => [blob.replace('FETCH_HEAD', name), bytes]));
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    // Git's own words may repeat a token in the URL.
    throw new UsageError(
      `The branch ${stateBranch} could not be fetched from ${name}.`,
      'Check that it exists, and that `git fetch` can read that repository from here.',
    );
  } finally {
    remove();
  }
}
