import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { enumerateAsCode, firstLineOf, shorten } from '../../core/wording.js';
import type { Change, Context } from '../../project/context.js';
import { readFolderHistory } from '../../project/history/read-history.js';
import type { ClaimedTask } from '../../project/plans/claimed-tasks.js';
import { FileFinder, missingFiles } from '../../project/plans/task-files.js';
import type { Finding } from '../../report/findings.js';
import { readTexts } from '../../sources/files/file-tree.js';
import { globMatcher } from '../../sources/files/globs.js';
import { isHistoryFailure } from '../../sources/git/git.js';
import { pathsTouchedBy } from '../../sources/history/project-paths.js';

/** For each ticked task that has any, the files that it promises and that have never existed. */
export async function findMissingFiles(
  context: Context,
  change: Change,
  tasks: readonly ClaimedTask[],
  head: FileFinder,
): Promise<Map<ClaimedTask, string[]>> {
  const changes = await change.changedFiles();
  const project = {
    head,
    changed: new FileFinder(pathsTouchedBy(changes)),
    isSubfolder: context.prefix !== '',
  };
  const suspects = tasks.map((task) => ({ task, paths: missingFiles(task, project) }));
  const paths = uniq(suspects.flatMap((suspect) => suspect.paths));
  if (paths.length === 0) return new Map();

  const isUnlisted = await unlistedMatcher(context);
  const past = await pastFiles(context, paths);
  const linked = new FileFinder((await context.files.listLinked?.())?.map(({ path }) => path) ?? []);
  const isMissing = (path: string): boolean =>
    !isUnlisted(path) && !past.hasAnythingLike(path) && !linked.hasAnythingLike(path);
  return new Map(
    suspects.flatMap(({ task, paths: own }) => (own.some(isMissing) ? [[task, own.filter(isMissing)]] : [])),
  );
}

/** What git ignores and what lies in a submodule is in no listing. Any folder's rules count for every path. */
async function unlistedMatcher({ files }: Context): Promise<(path: string) => boolean> {
  const paths = (await files.list()).flatMap(({ path }) =>
    /^\.git(?:ignore|modules)$/.test(posix.basename(path)) ? path : [],
  );
  const patterns = [...(await readTexts(files, paths))].flatMap(([path, text]) =>
    path.endsWith('modules')
      ? [...text.matchAll(/^\s*path\s*=\s*(.+)/gm)].map(([, folder = '']) => folder.trim())
      : text
          .split('\n')
          .flatMap((line) => (/^\s*(?:[#!]|\*\s*$|$)/.test(line) ? [] : line.trim().replace(/^\/|\/$/g, ''))),
  );
  return globMatcher(patterns.flatMap((pattern) => [`**/${pattern}`, `**/${pattern}/**`]));
}

/** A file may have been written by an earlier change, and renamed or removed since. */
async function pastFiles(context: Context, paths: readonly string[]): Promise<FileFinder> {
  try {
    const { revisions } = await readFolderHistory(context, paths);
    return new FileFinder(uniq(revisions.flatMap(({ files }) => files.map(({ path }) => path))));
  } catch (error) {
    if (isHistoryFailure(error)) return new FileFinder([]);
    throw error;
  }
}

export function notDoneFinding({ plan, line, written, title, source }: ClaimedTask, paths: readonly string[]): Finding {
  const text = firstLineOf(source);
  const name = written === '' ? `"${shorten(title, 60)}"` : /^\d/.test(written) ? `Task ${written}` : written;
  const [verb, them] = paths.length > 1 ? ['do', 'them'] : ['does', 'it'];
  return {
    rule: 'task-not-done',
    level: 'warning',
    message: `${name} is ticked, but ${enumerateAsCode(paths, 3)} ${verb} not exist. Add ${them}, correct the task, or untick it.`,
    path: plan,
    line,
    subject: written || title,
    fix: /\[[xX]\]/.test(text) ? { path: plan, line, endLine: line, text: text.replace(/\[[xX]\]/, '[ ]') } : undefined,
  };
}
