/* Which runner a command starts, and which one a project uses. */
import { join } from 'node:path';
import { minBy } from 'es-toolkit';
import { detect as detectAgent } from 'package-manager-detector/detect';
import { isFields, valueAt } from '../core/plain-data.js';
import { listPaths, readText, readTexts, type FileTree } from '../sources/files/file-tree.js';
import type { CommandLine } from './driver.js';
import type { Runner } from './runner.js';
import { runners } from './runners.js';

export interface RecognisedCommand extends CommandLine {
  /** The runner that arguments added to `line` reach. */
  runner: Runner | undefined;
}

const scriptCall = /^(?:\w+=\S* )*(npm|pnpm|yarn|bun(?= run))(?: -\S+)*(?: run(?:-script)?)?(?: -\S+)* ([\w:.-]+)/;

/** Follows the command through the `scripts` of package.json. */
export function recogniseCommand(command: string, scripts: ReadonlyMap<string, string>): RecognisedCommand {
  const line = command.trim();
  // Added arguments reach only the last command of several. The `&` of `2>&1` ends none.
  const last = (
    withoutSubstitutions(line)
      .split(/(?<![<>])&(?!>)|[|;\n]/)
      .at(-1) ?? ''
  ).trim();
  const words = last.split(/\s+/);
  const [, manager, typedName = ''] = scriptCall.exec(words.join(' ')) ?? [];
  const name = typedName === 't' ? 'test' : typedName;
  const script = scripts.get(name);
  const ownLine = manager === 'npm' && !words.includes('--') ? `${line} --` : line;
  if (script === undefined) {
    const started = runners.filter(({ detect }) => detect.command.test(last));
    // A later match is an argument, as in `pytest tests/jest`.
    return { line: ownLine, runner: minBy(started, ({ detect }) => last.search(detect.command)), words };
  }
  const inner = recogniseCommand(script, new Map([...scripts].filter(([other]) => other !== name)));
  // A script that calls `npm run` without `--` passes no argument on.
  const runner = inner.line === script.trim() ? inner.runner : undefined;
  return { line: ownLine, runner, words: [...words, ...inner.words] };
}

/** The commands inside `$(…)` and the operators inside quotes do not end the command around them. */
function withoutSubstitutions(line: string): string {
  return line.replace(/\$\([^()]*\)|"[^"]*"|'[^']*'/g, (part) => part.replace(/[&|;\n]/g, '_'));
}

const manifests =
  /^(?:package\.json|pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|[\w/-]*requirements[\w/-]*\.txt)$/;

/** The runner that the project has set up for most of these tests, unless that is unclear. */
export async function detectRunner(files: FileTree, testIds: readonly string[]): Promise<Runner | undefined> {
  const paths = await listPaths(files);
  const manifestPaths = paths.filter((path) => manifests.test(path));
  const texts = [...(await readTexts(files, manifestPaths)).values()];
  const scripts = await readPackageScripts(files);
  const inTestScript = runnersBehind(scripts.get('test') ?? '', scripts);
  const candidates = runners.filter(({ takes }) => testIds.filter((id) => takes.test(id)).length * 2 > testIds.length);

  // Strongest first: a project that has moved to another runner often still mentions the old one.
  const [runner, rival] =
    [
      candidates.filter((candidate) => inTestScript.includes(candidate)),
      candidates.filter(({ detect }) => paths.some((path) => detect.configFile?.test(path))),
      candidates.filter(({ detect }) => texts.some((text) => detect.dependency?.test(text))),
    ].find((found) => found.length > 0) ?? [];
  return rival ? undefined : runner;
}

function runnersBehind(script: string, scripts: ReadonlyMap<string, string>): (Runner | undefined)[] {
  return script.split(/&&|[|;]/).map((command) => recogniseCommand(command, scripts).runner);
}

/** Returns a function that gives the command for a script of package.json. `prefix` is the project's folder in its repository. */
export async function scriptCommands(root: string, prefix: string): Promise<(script: string) => string> {
  // A workspace keeps its lockfile above the project's folder.
  const found = await detectAgent({ cwd: root, stopDir: join(root, prefix.replace(/[^/]+/g, '..')) });
  const manager = ['pnpm', 'yarn', 'bun'].find((name) => name === found?.name) ?? 'npm';
  // `bun test` would start Bun's own runner.
  return (script) => (script === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${script}`);
}

/** The scripts of the project's package.json, by name. There are none if it is missing or broken. */
export async function readPackageScripts(tree: FileTree): Promise<Map<string, string>> {
  return scriptsIn((await readText(tree, 'package.json')) ?? '{}');
}

export function scriptsIn(manifest: string): Map<string, string> {
  try {
    const scripts = valueAt(JSON.parse(manifest), ['scripts']);
    const entries = isFields(scripts) ? Object.entries(scripts) : [];
    return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
  } catch {
    return new Map();
  }
}
