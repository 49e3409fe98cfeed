/* The packages of an npm, pnpm or Yarn workspace that have tests. */
import { posix } from 'node:path';
import { attempt } from 'es-toolkit';
import { parse } from 'yaml';
import { valueAt } from '../../../core/plain-data.js';
import { isTestFile } from '../../../project/roles.js';
import { scriptsIn } from '../../../runners/detect.js';
import type { Runner } from '../../../runners/runner.js';
import { recogniseTestCommand } from '../../../runners/test-command.js';
import { listPaths, readText, readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';

export interface TestedPackage {
  folder: string;
  /** Undefined where its `test` script does not end in one that Hindsight knows. */
  runner: Runner | undefined;
}

export async function findTestedPackages(files: FileTree): Promise<TestedPackage[]> {
  const isManifest = globMatcher((await workspaceGlobs(files)).map((glob) => posix.join(glob, 'package.json')));
  const paths = await listPaths(files);
  const tests = paths.filter(isTestFile);
  return [...(await readTexts(files, paths.filter(isManifest)))].flatMap(([path, text]) => {
    const [folder, scripts] = [posix.dirname(path), scriptsIn(text)];
    if (!scripts.has('test') || !tests.some((test) => test.startsWith(`${folder}/`))) return [];
    return { folder, runner: recogniseTestCommand('npm test', scripts).runner };
  });
}

async function workspaceGlobs(files: FileTree): Promise<string[]> {
  const text = (await readText(files, 'pnpm-workspace.yaml')) ?? (await readText(files, 'package.json')) ?? '';
  // JSON is YAML too. The package manager could not read a broken file either.
  const [, data] = attempt((): unknown => parse(text, { logLevel: 'error' }));
  const listed = [['packages'], ['workspaces'], ['workspaces', 'packages']].map((keys) => valueAt(data, keys));
  return (listed.find((value): value is unknown[] => Array.isArray(value)) ?? []).map(String);
}
