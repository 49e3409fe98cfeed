/* A command with `{package}` runs once for each package of a workspace, on that package's own test files. */
import { maxBy } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { quoteArguments } from '../sources/commands/quoting.js';
import type { FileTree } from '../sources/files/file-tree.js';
import { pathArguments } from './arguments.js';
import { readPackageScripts, recogniseCommand, scriptsIn } from './detect.js';
import { readPackages } from './workspaces.js';

export interface PackageRun {
  command: string;
  /** Those of the package.json in which the command ends up. */
  scripts: ReadonlyMap<string, string>;
  /** The package's folder with its closing slash. Empty for the project itself. */
  prefix: string;
  /** From the project's folder. */
  files: readonly string[];
}

export function runsInPackages(command: string): boolean {
  return command.includes('{package}');
}

/** A file gets no run if it is in no package, or in one whose runner cannot report on single files. */
export async function splitByPackage(
  project: FileTree,
  command: string,
  files: readonly string[],
): Promise<PackageRun[]> {
  if (!runsInPackages(command)) return [{ command, scripts: await readPackageScripts(project), prefix: '', files }];
  const manifests = await readPackages(project);
  const packageOf = (path: string): string | undefined =>
    maxBy(
      [...manifests.keys()].filter((folder) => path.startsWith(`${folder}/`)),
      ({ length }) => length,
    );
  return [...groupBy(files, packageOf)].flatMap(([folder, own]) => {
    if (folder === undefined) return [];
    const scripts = scriptsIn(manifests.get(folder) ?? '');
    if (!command.includes('{junit}') && !recogniseCommand(command, scripts).runner?.report) return [];
    const filled = command.replaceAll('{package}', () => quoteArguments(pathArguments([folder])));
    return { command: filled, scripts, prefix: `${folder}/`, files: own };
  });
}
