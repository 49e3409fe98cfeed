/* The pieces of command lines that several runners share. */
import { escapeRegExp, uniq } from 'es-toolkit';
import { readTexts, type FileTree } from '../sources/files/file-tree.js';
import { declaredClasses } from '../sources/junit/declarations.js';
import type { NamedCase } from './runner.js';

/** Linux refuses a single argument of 128 KiB, and xargs a command line of that size. */
export const longestArgument = 120_000;

export const scriptFiles = /\.(?:[cm]?[jt]sx?|vue|svelte|coffee)$/;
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
export function namePattern(cases: readonly NamedCase[]): string {
  return `^(?:${uniq(cases.map(({ titles }) => titles.map(escapeRegExp).join(' (?:> )?'))).join('|')})$`;
}

export async function classesIn(paths: readonly string[], files: FileTree): Promise<string[]> {
  const sources = await readTexts(files, paths);
  return uniq(paths.flatMap((path) => declaredClasses(path, sources.get(path) ?? '')));
}
