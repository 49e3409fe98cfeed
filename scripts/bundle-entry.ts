// Bundles one entry with ncc, for bundle.ts. Usage: tsx scripts/bundle-entry.ts ENTRY.js FOLDER
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { transform } from 'esbuild';
import { licenceNotices } from './licence-notices.js';

const ncc = createRequire(import.meta.url)('@vercel/ncc');
const [entry, folder] = process.argv.slice(2);

/**
 * Without comments and in ASCII, Node parses a bundle sooner. Names stay, so that a stack trace in a bug report can be
 * read. ncc's own `--minify` is slow, and leaves out the chunks.
 */
async function compact(source: string): Promise<string> {
  const options = { minifyWhitespace: true, legalComments: 'none', lineLimit: 200, target: 'node20' } as const;
  return (await transform(eagerModules(source), options)).code;
}

/** V8 parses a `function` in brackets once. An arrow function it skims first, and parses again when it is called. */
function eagerModules(source: string): string {
  return source.replace(/^\/\*{3}\/ \((\([\w, ]*\)) => \{$/gm, '/***/ (function $1 {');
}

const { code, assets, stats } = await ncc(resolve(entry), { cache: false, quiet: true, target: 'es2022' });

const files: Record<string, string> = { 'index.js': code };
for (const [name, { source }] of Object.entries<{ source: string | Buffer }>(assets)) files[name] = source.toString();
// Modules that were joined into one are listed under it.
const modules = [...stats.compilation.modules].flatMap((module) => module.modules ?? module);
files['licenses.txt'] = licenceNotices(modules.map(({ resource = '' }) => resource.replaceAll('\\', '/')));

rmSync(folder, { recursive: true, force: true });
for (const [name, content] of Object.entries(files)) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  const mode = content.startsWith('#!') ? 0o755 : 0o644;
  writeFileSync(path, name.endsWith('.js') ? await compact(content) : content, { mode });
}
