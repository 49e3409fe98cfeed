import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { readTexts, type FileTree } from '../sources/files/file-tree.js';
import { declaredClasses, declaredGoTests } from '../sources/junit/declarations.js';
import type { Selection } from './selection.js';

/** Linux refuses a single argument of 128 KiB, and xargs a command line of that size. */
export const longestArgument = 120_000;
const longestSkipPattern = longestArgument / 2;

export function pathArguments({ tests }: Selection): string[] {
  // A file's name must not pass for an option, or for a file of options.
  return tests.map((path) => (/^[-@]/.test(path) ? `./${path}` : path));
}

/** Go runs whole packages, so the tests of a package's other files are skipped by name. */
export async function goArguments({ tests, leftOut }: Selection, files: FileTree): Promise<string[]> {
  const texts = await readTexts(files, tests);
  const folders = groupBy(tests, (path) => posix.dirname(path));
  const packages = [...folders].map(([folder, paths]) => {
    // Go fails on a named package whose files all need a build tag, but passes over one that a pattern matches.
    const needsTag = paths.every((path) => /^\/\/go:build /m.test(texts.get(path) ?? ''));
    return folder === '.' ? folder : `./${folder}${needsTag ? '/...' : ''}`;
  });
  const unwanted = leftOut.filter((path) => folders.has(posix.dirname(path)));
  if (unwanted.length === 0) return packages;

  const namesIn = (sources: Map<string, string>): string[] => [...sources.values()].flatMap(declaredGoTests);
  // The pattern holds for every package, so a name that a wanted test shares must not be in it.
  const wanted = new Set(namesIn(texts));
  const skipped = uniq(namesIn(await readTexts(files, unwanted))).filter((name) => !wanted.has(name));
  const pattern = skipped.join('|');
  return pattern === '' || pattern.length > longestSkipPattern ? packages : [`-skip=^(${pattern})$`, ...packages];
}

export async function mavenArguments({ tests }: Selection, files: FileTree): Promise<string[]> {
  const classes = await classesIn(tests, files);
  const isIntegration = (name: string): boolean => /(?:^|\.)IT[A-Z][a-z]\w*$|IT(?:Case)?$/.test(name);
  return [
    `-Dtest=${surefirePattern(classes.filter((name) => !isIntegration(name)))}`,
    `-Dit.test=${surefirePattern(classes.filter(isIntegration))}`,
    // A module that has none of these tests must not fail the build. Versions differ in the property's name.
    '-DfailIfNoTests=false',
    '-Dsurefire.failIfNoSpecifiedTests=false',
    '-Dfailsafe.failIfNoSpecifiedTests=false',
    '-Dit.failIfNoSpecifiedTests=false',
  ];
}

function surefirePattern(classes: readonly string[]): string {
  // An empty list would run every test. Surefire runs nested classes only if they are named.
  const exact = classes.map((name) => `${name},${name}$*`).join(',') || '!*';
  if (exact.length < longestArgument) return exact;
  // Far shorter, and it can only match more.
  return uniq(classes.map((name) => `${name.slice(name.lastIndexOf('.') + 1)}*`)).join(',');
}

export async function gradleArguments({ tests }: Selection, files: FileTree): Promise<string[]> {
  return (await classesIn(tests, files)).flatMap((name) => ['--tests', name]);
}

async function classesIn(paths: readonly string[], files: FileTree): Promise<string[]> {
  const sources = await readTexts(files, paths);
  return uniq(paths.flatMap((path) => declaredClasses(path, sources.get(path) ?? '')));
}
