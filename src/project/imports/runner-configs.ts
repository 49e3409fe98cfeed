import { readTexts, type FileTree } from '../../sources/files/file-tree.js';
import { folderOf, resolvePath, nameOf } from '../../sources/files/paths.js';
import { splitSource, stringValue, type SourceText } from '../code/source-text.js';
import { isInFixtures, isTestFile } from '../roles.js';
import { scriptExtensions } from './javascript-resolver.js';

/** The files that a JavaScript runner loads for the tests in a folder, although no test imports them. */
export interface RunnerConfig {
  folder: string;
  /** Loaded with each test file. */
  setUp: string[];
  /** Run outside the tests, where no measurement sees them: the config itself, global set-up, transformers. */
  global: string[];
}

const configName =
  /(?:^|\/)(?:package\.json|\.mocharc\.\w+|(?:jest|vitest)[.-][^/]*(?:json|[jt]s)|vite\.config\.[^/]+)$/;
const configScript = /[.-](?:config|workspace|projects|preset)\b[^/]*s$|\.mocharc\.c?js$/;
const setUpKey = /\b(?:setupFiles(?:AfterEnv)?|snapshotSerializers)['"]?\s*:/g;
const globalKey =
  /\b(?:global(?:Setup|Teardown)|testEnvironment|environment|transform|resolver|preset|runner|testRunner)['"]?\s*:/g;
const mochaKey = /\b(?:require|file)['"]?\s*:/g;
const longestValue = 4000;

/** Configs are code, so this reads only the paths that they spell out. */
export async function readRunnerConfigs(tree: FileTree, paths: ReadonlySet<string>): Promise<RunnerConfig[]> {
  const candidates = [...paths].filter((path) => configName.test(path) && !isInFixtures(path));
  return [...(await readTexts(tree, candidates))].flatMap(([path, text]) => {
    const folder = folderOf(path);
    const source = splitSource('.ts', text);
    const roots = [
      folder,
      ...valuesOf(source, /\broot(?:Dir)?['"]?\s*:/g).map((root) => `${resolvePath(folder, root)}/`),
    ];
    const fileNamed = (name: string): string[] => {
      const places = roots.map((root) => resolvePath(root, name.replace(/^<rootDir>/, '.')));
      const endings = ['', ...scriptExtensions, '/index.js', '/index.ts'];
      return places.flatMap((place) => endings.map((end) => place + end).find((file) => paths.has(file)) ?? []);
    };
    const setUp = valuesOf(source, path.includes('.mocharc') ? mochaKey : setUpKey).flatMap(fileNamed);
    if (text.includes('"react-scripts"')) setUp.push(...fileNamed('src/setupTests'));
    const global = valuesOf(source, globalKey).flatMap(fileNamed);
    if (configScript.test(path) && !isTestFile(nameOf(path))) global.push(path);
    return setUp.length + global.length === 0 ? [] : { folder, setUp, global };
  });
}

/** The strings in the value of each property that `key` matches. */
function valuesOf(source: SourceText, key: RegExp): string[] {
  const { text, code } = source;
  const values: string[] = [];
  for (const { 0: match, index } of text.matchAll(key)) {
    const start = index + match.length;
    // The colon is blank where the key stands in a comment or inside a string.
    if (code[start - 1] !== ':') continue;
    for (let [at, depth] = [start, 0]; at < Math.min(code.length, start + longestValue); at++) {
      const character = code.charAt(at);
      if ('([{'.includes(character)) depth++;
      else if (')]}'.includes(character)) depth--;
      else if (character === '"') values.push(stringValue(source, at).replace(/^\$\{\w+\}/, '.'));
      if (depth < 0 || (depth === 0 && character === ',')) break;
    }
  }
  return values;
}
