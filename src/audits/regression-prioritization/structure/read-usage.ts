import { chunk, partition, uniq } from 'es-toolkit';
import { fingerprint } from '../../../core/plain-data.js';
import type { Cache } from '../../../state/cache.js';
import { KeyedCache } from '../../../state/keyed-cache.js';
import { readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import type { ImportGraph } from '../../../project/imports/import-graph.js';
import { countMentions, codeUnitsIn, editedUnits, type CodeUnit } from './code-units.js';
import { UsageGraph, type Lead, type Usage } from './usage.js';

export interface UsageRequest {
  cache: Cache;
  files: FileTree;
  /** Where there is a base, only the definitions that differ from it count as changed. */
  baseFiles: FileTree | undefined;
  graph: ImportGraph;
  changedPaths: readonly string[];
  tests: ReadonlySet<string>;
  /** The files that import the changed ones, the most promising first. */
  importers: readonly string[];
}

const mostFiles = 1500;
const mostCharacters = 3_000_000;
const largestFile = 400_000;
/** Up to this many changed files are searched one by one, so that each has its own best tests. More are grouped. */
const mostSearches = 12;
/** The chance given to the unedited definitions of an edited file, since matching by name can miss a use. */
const untouchedChance = 0.03;

/** How much each test uses the changed code. Only the most promising importers are read. */
export async function readUsage(request: UsageRequest): Promise<Map<string, Usage>> {
  const { files, baseFiles, graph, changedPaths, tests, importers } = request;
  if (changedPaths.length === 0) return new Map();
  const cache = new KeyedCache<CodeUnit[]>(request.cache, 'code-units');
  async function unitsOf(texts: [string, string][]): Promise<Map<string, CodeUnit[]>> {
    const units = await cache.of(texts, fingerprint, (missing) =>
      Promise.all(missing.map((file) => codeUnitsIn(...file))),
    );
    return new Map([...units].map(([[path], value]) => [path, value]));
  }

  const read = await readWithinLimits(files, [...changedPaths, ...importers]);
  const [testTexts, sourceTexts] = partition([...read], ([path]) => tests.has(path));
  const definitions = await unitsOf(sourceTexts);
  const mentions = new Map(testTexts.map(([path, text]) => [path, countMentions(path, text)]));
  // A test that was not read still tells which names it imports.
  for (const path of importers) {
    if (!tests.has(path) || mentions.has(path)) continue;
    mentions.set(path, new Map(graph.linksOf(path).flatMap(({ names }) => names.map((name) => [name, 1]))));
  }

  const oldDefinitions = await unitsOf(baseFiles ? [...(await readWithinLimits(baseFiles, changedPaths))] : []);
  cache.save();
  function leadsIn(path: string): Lead[] {
    const [current = [], old] = [definitions.get(path), oldDefinitions.get(path)];
    return changedCode(current, old ? editedUnits(old, current) : []);
  }

  const usageGraph = new UsageGraph(graph, definitions, mentions);
  const best = new Map<string, Usage>();
  for (const paths of chunk(changedPaths, Math.ceil(changedPaths.length / mostSearches) || 1)) {
    for (const [test, usage] of usageGraph.usagesOf(paths.flatMap(leadsIn), graph.importersOf(paths))) {
      if (usage.strength > (best.get(test)?.strength ?? 0)) best.set(test, usage);
    }
  }
  return best;
}

/** Where no edit lies in a named definition, any of the file's definitions may be affected. */
function changedCode(current: CodeUnit[], edits: CodeUnit[]): Lead[] {
  const isOwn = ({ name, isAlias, isLocal }: CodeUnit): boolean => name !== '' && !(isAlias && isLocal);
  const edited = new Set(edits.filter(isOwn));
  return uniq([...current.filter(isOwn), ...edited]).map((changed) => ({
    changed,
    chance: edited.size === 0 || edited.has(changed) ? 1 : untouchedChance,
  }));
}

async function readWithinLimits(tree: FileTree, paths: readonly string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  let room = mostCharacters;
  for (const batch of chunk(paths.slice(0, mostFiles), 300)) {
    for (const [path, text] of await readTexts(tree, batch)) {
      if (text.length > largestFile) continue;
      room -= text.length;
      if (room < 0) return texts;
      texts.set(path, text);
    }
  }
  return texts;
}
