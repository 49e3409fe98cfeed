/* The packages of an npm, pnpm or Yarn workspace. */
import { posix } from 'node:path';
import { attempt } from 'es-toolkit';
import { valueAt } from '../core/plain-data.js';
import { isTestFile } from '../project/roles.js';
import { listPaths, readText, readTexts, type FileTree } from '../sources/files/file-tree.js';
import { globMatcher } from '../sources/files/globs.js';
import { scriptsIn } from './detect.js';
import type { Runner } from './runner.js';
import { recogniseTestCommand } from './test-command.js';

export interface TestedPackage {
  folder: string;
  /** Undefined where its `test` script does not end in one that Hindsight knows. */
  runner: Runner | undefined;
}

/** The text of each package's package.json, by its folder. Empty where the project is no workspace. */
export async function readPackages(files: FileTree): Promise<Map<string, string>> {
  const globs = await workspaceGlobs(files);
  if (globs.length === 0) return new Map();
  const isManifest = globMatcher(globs.map((glob) => posix.join(glob, 'package.json')));
  const manifests = await readTexts(files, (await listPaths(files)).filter(isManifest));
  return new Map([...manifests].map(([path, text]) => [posix.dirname(path), text]));
}

export async function findTestedPackages(files: FileTree): Promise<TestedPackage[]> {
  const tests = (await listPaths(files)).filter(isTestFile);
  return [...(await readPackages(files))].flatMap(([folder, manifest]) => {
    const scripts = scriptsIn(manifest);
    if (!scripts.has('test') || !tests.some((test) => test.startsWith(`${folder}/`))) return [];
    return { folder, runner: recogniseTestCommand('npm test', scripts).runner };
  });
}

/** Whether a package depends on another whose entry point is not among the files, and so has to be built. */
export async function importsBuildOutput(files: FileTree): Promise<boolean> {
  const paths = await listPaths(files);
  const packages = [...(await readPackages(files))].map(([folder, text]) => ({
    folder,
    manifest: attempt((): unknown => JSON.parse(text))[1],
  }));
  const isUsed = (name: string): boolean =>
    packages.some(({ manifest }) =>
      ['dependencies', 'devDependencies', 'peerDependencies'].some((kind) => valueAt(manifest, [kind, name])),
    );
  return packages.some(({ folder, manifest }) => {
    const entries = JSON.stringify(['main', 'exports'].map((key) => valueAt(manifest, [key])));
    const isMissing = (entry: string): boolean => !paths.some(globMatcher([posix.join(folder, entry)]));
    return isUsed(String(valueAt(manifest, ['name']))) && entries.match(/[^"]+\.[cm]?js(?=")/g)?.some(isMissing);
  });
}

async function workspaceGlobs(files: FileTree): Promise<string[]> {
  const forPnpm = await readText(files, 'pnpm-workspace.yaml');
  const text = forPnpm ?? (await readText(files, 'package.json')) ?? '';
  const yaml = forPnpm === undefined ? undefined : await import('../sources/files/yaml-file.js');
  // The package manager could not read a broken file either.
  const [, data] = attempt((): unknown =>
    yaml ? yaml.parseYamlFile('pnpm-workspace.yaml', text).data : JSON.parse(text),
  );
  const listed = [['packages'], ['workspaces'], ['workspaces', 'packages']].map((keys) => valueAt(data, keys));
  return (listed.find((value): value is unknown[] => Array.isArray(value)) ?? []).map(String);
}
