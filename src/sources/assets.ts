import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { brotliDecompressSync } from 'node:zlib';

/**
 * Files that cannot be bundled, and where each comes from. All bundles share one copy of them in dist/assets, made by
 * scripts/copy-assets.ts. The first prefix that matches an asset's name is replaced.
 */
const origins: [prefix: string, origin: string][] = [
  ['runners/', 'src/runners/'],
  ['html/', 'src/report/html/browser/'],
  ['tree-sitter/', 'node_modules/web-tree-sitter/'],
  ['grammars/tree-sitter-kotlin', 'node_modules/@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin'],
  ['grammars/', 'node_modules/@vscode/tree-sitter-wasm/wasm/'],
];

export const isBundled = !import.meta.url.endsWith('.ts');

/** Where an asset comes from, relative to the project's root. */
export function originOfAsset(name: string): string {
  const [prefix, origin] = origins.find(([start]) => name.startsWith(start)) ?? ['', ''];
  return origin + name.slice(prefix.length);
}

/** The path of an asset such as `runners/jest/sequencer.cjs`, whether this runs from a bundle or from source. */
export function assetPath(name: string): string {
  // Not `new URL(…, import.meta.url)`, which bundlers take as an order to copy the file.
  const folder = import.meta.url.replace(/[^/]*$/, '');
  return fileURLToPath(folder + (isBundled ? `../assets/${name}` : `../../${originOfAsset(name)}`));
}

/** The bytes of an asset that is shipped compressed. */
export async function readCompressedAsset(name: string): Promise<Uint8Array> {
  return isBundled ? brotliDecompressSync(await readFile(`${assetPath(name)}.br`)) : readFile(assetPath(name));
}
