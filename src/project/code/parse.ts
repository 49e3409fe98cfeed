import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { memoize } from 'es-toolkit';
import type * as TreeSitter from 'web-tree-sitter';
import { assetPath, readCompressedAsset } from '../../sources/assets.js';
import { languages } from './languages/index.js';
import { splitSource, type SourceText } from './source-text.js';
import { SyntaxTree } from './syntax-tree.js';

export interface ParsedFile {
  path: string;
  source: SourceText;
  /** Undefined where the language has no grammar, or the file is too large or too slow to parse. */
  tree: SyntaxTree | undefined;
}

/** Larger files are generated, or data. */
const longestParsed = 2_000_000;

const loadRuntime = memoize(async () => {
  // The runtime does not survive bundling.
  const url = pathToFileURL(assetPath('tree-sitter/web-tree-sitter.js')).href;
  const runtime = (await import(/* webpackIgnore: true */ url)) as typeof TreeSitter;
  // By default V8 optimises WebAssembly after a few lines. That costs more than a small run's parsing, and Node waits
  // for it at exit. With this budget it does so after tens of kilobytes.
  setFlagsFromString('--wasm-tiering-budget=100000000');
  await runtime.Parser.init();
  // Each call is charged by the function's size, and a grammar's lexer is one huge function.
  setFlagsFromString('--wasm-tiering-budget=1000000000');
  return runtime;
});

const parserFor = memoize(async (grammar: string) => {
  const { Parser, Language } = await loadRuntime();
  return new Parser().setLanguage(
    await Language.load(await readCompressedAsset(`grammars/tree-sitter-${grammar}.wasm`)),
  );
});

/**
 * Lends a file's syntax tree to `read`, and then frees it. `read` must not be asynchronous, nor keep any node. Code in a
 * function that `matters` rejects may be missing from the tree, with its comments and strings.
 */
export async function withSyntax<Result>(
  path: string,
  text: string,
  read: (file: ParsedFile) => Result,
  matters?: (code: string) => boolean,
): Promise<Result> {
  const language = text.length > longestParsed ? undefined : languages.find(({ files }) => files.test(path));
  const abridged = language && matters && language.abridge?.(splitSource(path, text), matters);
  const code = abridged ?? text;
  const parsed = language && parseInTime(await parserFor(language.grammar), language.joinComments?.(code) ?? code);
  if (!parsed) return read({ path, source: splitSource(path, text), tree: undefined });
  try {
    const tree = new SyntaxTree(language, parsed.rootNode, text);
    return read({ path, source: tree.source, tree });
  } finally {
    parsed.delete();
  }
}

/** Recovering from errors can take quadratic time. The limit is on CPU time, so that a busy machine reads the same. */
function parseInTime(parser: TreeSitter.Parser, text: string): TreeSitter.Tree | null {
  const mostMilliseconds = 1000 + text.length / 300;
  const startTime = performance.now();
  let startUsage: NodeJS.CpuUsage | undefined;
  // A parse that was stopped would otherwise be resumed.
  parser.reset();
  return parser.parse(text, null, {
    progressCallback() {
      const elapsed = performance.now() - startTime;
      // Asking for CPU time is a system call, which costs as much as parsing a small file.
      if (elapsed > 20) startUsage ??= process.cpuUsage();
      return elapsed > mostMilliseconds && process.cpuUsage(startUsage).user > 1000 * mostMilliseconds;
    },
  });
}
