/* The pieces of command lines that several runners share. */
import { escapeRegExp, uniq } from 'es-toolkit';
import { readTexts, type FileTree } from '../sources/files/file-tree.js';
import { declaredClasses } from '../sources/junit/declarations.js';
import type { Retry, Selection } from './driver.js';
import type { NamedCase } from './runner.js';

/** Linux refuses a single argument of 128 KiB, and xargs a command line of that size. */
export const longestArgument = 120_000;

export const scriptFiles = /\.(?:[cm]?[jt]sx?|vue|svelte|coffee)$/;
export const nodeSetup = { uses: 'actions/setup-node@v6', with: { 'node-version': 'lts/*' } };
export const jvmFiles = /\.(?:java|kt|groovy|scala)$/;

/** Matches a program's name as a word of a command, also with a folder, an extension or a version. */
export function program(names: string): RegExp {
  return new RegExp(String.raw`(?<=^|[\s/\\"'])(?:${names})(?:\.(?:[cm]?js|cmd|bat|exe)|@\S+)?(?=$|[\s"'])`);
}

export function pathArguments(paths: readonly string[]): string[] {
  // A file's name must not pass for an option, or for a file of options.
  return paths.map((path) => (/^[-@]/.test(path) ? `./${path}` : path));
}

export function filesOf(cases: readonly NamedCase[]): string[] {
  return pathArguments(uniq(cases.map(({ file }) => file)));
}

/** Matches these cases by their full names. Runners join the titles with a space or with ` > `. */
export function namePattern(cases: readonly Pick<NamedCase, 'titles'>[]): string {
  return `^(?:${uniq(cases.map(({ titles }) => titles.map(escapeRegExp).join(' (?:> )?'))).join('|')})$`;
}

/** The pattern for a retry that leaves some of its units' cases out. */
export function retryPattern(retry: Retry | undefined): string | undefined {
  if (retry?.alone) return namePattern(retry.cases);
  return retry?.skipped?.length ? `^(?!${namePattern(retry.skipped)})` : undefined;
}

/** Patterns for the compiled classes of the files that are left out. A class name that a wanted file shares stays. */
export async function classFilesIn({ tests, leftOut }: Selection, files: FileTree): Promise<string[]> {
  if (leftOut.length === 0) return [];
  const classesIn = async (paths: readonly string[]): Promise<string[]> =>
    [...(await readTexts(files, paths))].flatMap(([path, source]) => declaredClasses(path, source));
  const wanted = new Set(await classesIn(tests));
  return uniq(await classesIn(leftOut))
    .filter((name) => !wanted.has(name))
    .flatMap((name) => ['', '$*'].map((nested) => `${name.replaceAll('.', '/')}${nested}.class`));
}
