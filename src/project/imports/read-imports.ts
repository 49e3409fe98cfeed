import { setImmediate } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { append } from '../../core/collections.js';
import { belongsToTests, isTestFile, isVendored } from '../roles.js';
import { contentId, type FileTree, type TreeFile } from '../../sources/files/file-tree.js';
import { folderOf, upwardsFrom } from '../../sources/files/paths.js';
import { decodeText } from '../../sources/files/text.js';
import { noCache, type Cache } from '../../state/cache.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { go } from './go.js';
import { ImportGraph } from './import-graph.js';
import { java } from './java.js';
import { javascript } from './javascript.js';
import type { ImportLanguage, ResolvedFile, Scan } from './language.js';
import { python } from './python.js';
import { readRunnerConfigs } from './runner-configs.js';

export interface GraphOptions {
  cache?: Cache;
  /** Files that are gone. An import that still names one leads to it. */
  removed?: readonly string[];
  limit?: ReadingLimit;
}

/** Bounds the work in a very large project. The same files count whether or not they are cached. */
export interface ReadingLimit {
  /** Each file also counts for what it costs to open. Checked between batches, so a little more may be read. */
  bytes: number;
  /** The highest is read first. */
  priority: (path: string) => number;
}

interface SizedScan extends Scan {
  bytes: number;
}

const languages = new Map(
  [javascript, python, go, java].flatMap((language) => language.extensions.map((ending) => [ending, language])),
);
/** Raise it when a scan of the same text changes. */
const scanVersion = '2';
const filesPerRead = 1000;
/** Opening a file and resolving its imports takes about as long as scanning this much. */
const bytesPerFile = 1500;
/** Anything larger is a bundle or data, and only its start is read. */
const mostBytesScanned = 512 * 1024;

export function languageOf(path: string): ImportLanguage | undefined {
  return languages.get(path.slice(path.lastIndexOf('.')));
}

/** Reads the imports of a project's JavaScript, TypeScript, Python, Go, Java and Kotlin. It runs none of its code. */
export async function readImportGraph(tree: FileTree, options: GraphOptions = {}): Promise<ImportGraph> {
  const files = (await tree.list()).filter(({ path }) => !isVendored(path));
  const sources = files.filter(({ path }) => languageOf(path));
  const scans = await scanFiles(tree, sources, options);
  const paths = new Set([...files.map(({ path }) => path), ...(options.removed ?? [])]);

  const resolved = new Map<string, ResolvedFile>();
  const broken: string[] = [];
  // A fixture may be broken on purpose.
  const onBrokenManifest = (path: string): void => {
    if (!belongsToTests(path)) broken.push(path);
  };
  for (const [language, ofLanguage] of scans.byLanguage) {
    const resolve = await language.resolver({ tree, paths, scans: ofLanguage, onBrokenManifest });
    for (const [path, scan] of ofLanguage) resolved.set(path, resolve(path, scan));
  }
  const scripts = [...(scans.byLanguage.get(javascript)?.keys() ?? [])];
  const configs = scripts.length > 0 ? await readRunnerConfigs(tree, paths) : [];
  const testsUnder = new Map<string, string[]>();
  for (const test of configs.length > 0 ? scripts.filter(isTestFile) : [])
    for (const folder of upwardsFrom(folderOf(test))) append(testsUnder, folder, test);
  for (const { folder, setUp, global } of configs) {
    const link = { files: [...setUp, ...global], names: [], implicit: true };
    for (const test of testsUnder.get(folder) ?? []) resolved.get(test)?.links.push(link);
  }
  return new ImportGraph(resolved, scans.unread, broken, configs);
}

async function scanFiles(
  tree: FileTree,
  sources: TreeFile[],
  { cache = noCache, limit }: GraphOptions,
): Promise<{ byLanguage: Map<ImportLanguage, Map<string, Scan>>; unread: number }> {
  const known = new KeyedCache<SizedScan>(cache, 'imports', scanVersion);
  const keyOf = (file: TreeFile): string | undefined =>
    contentId(file)?.concat(file.path.slice(file.path.lastIndexOf('.')));
  const byLanguage = new Map<ImportLanguage, Map<string, Scan>>();
  let [bytes, unread] = [0, sources.length];

  for (const batch of chunk(limit ? mostWanted(sources, limit) : sources, filesPerRead)) {
    if (bytes > (limit?.bytes ?? Infinity)) break;
    unread -= batch.length;
    const scans = await known.of(batch, keyOf, async (missing) => {
      const contents = await tree.read(missing.map(({ path }) => path));
      const found: (SizedScan | undefined)[] = [];
      for (const { path } of missing) {
        const [language, content] = [languageOf(path), contents.get(path)];
        found.push(language && content && scanContent(language, content));
        // The history is being read meanwhile.
        await setImmediate();
      }
      return found;
    });
    for (const [{ path }, scan] of scans) {
      const language = languageOf(path);
      bytes += scan.bytes + bytesPerFile;
      if (language) byLanguage.set(language, (byLanguage.get(language) ?? new Map<string, Scan>()).set(path, scan));
    }
  }
  known.save();
  return { byLanguage, unread };
}

function scanContent(language: ImportLanguage, content: Buffer): SizedScan {
  const start = content.subarray(0, mostBytesScanned);
  const scan = language.scan(decodeText(start));
  scan.opaque ||= start.length < content.length;
  return Object.assign(scan, { bytes: start.length });
}

function mostWanted(sources: TreeFile[], { priority }: ReadingLimit): TreeFile[] {
  if (sources.length <= filesPerRead) return sources;
  return sources
    .map((file) => ({ file, rank: priority(file.path) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ file }) => file);
}
