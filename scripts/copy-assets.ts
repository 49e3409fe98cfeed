// Fills dist/assets with the files that all bundles share. Usage: tsx scripts/copy-assets.ts [FOLDER]
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { languages } from '../src/project/code/languages/index.js';
import { originOfAsset } from '../src/sources/assets.js';
import { licenceNotices } from './licence-notices.js';

const folder = process.argv[2] ?? 'dist/assets';
const packages = ['web-tree-sitter', '@vscode/tree-sitter-wasm', '@tree-sitter-grammars/tree-sitter-kotlin'];

/** @vscode/tree-sitter-wasm does not carry the notices of the grammars in it. */
const copyrights = {
  javascript: '2014 Max Brunsfeld',
  typescript: '2017 Max Brunsfeld',
  python: '2016 Max Brunsfeld',
  go: '2014 Max Brunsfeld',
  rust: '2017 Maxim Sokolov',
  java: '2017 Ayman Nadeem',
  ruby: '2016 Rob Rix',
  'c-sharp': '2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors',
  php: '2017 Josh Vera, GitHub; 2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White',
};

function write(name: string, content: string | Uint8Array): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}

rmSync(folder, { recursive: true, force: true });

const injected = globSync('**/*.{py,js,cjs,mjs}', { cwd: 'src/runners' }).map((file) => `runners/${file}`);
const page = ['html/page.js', 'html/page.css'];
for (const name of ['tree-sitter/web-tree-sitter.js', 'tree-sitter/web-tree-sitter.wasm', ...injected, ...page]) {
  write(name, readFileSync(originOfAsset(name)));
}
write('package.json', '{ "type": "module" }\n');

for (const { grammar } of languages) {
  const name = `grammars/tree-sitter-${grammar}.wasm`;
  // Higher levels take up to fifty times as long.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5 };
  write(`${name}.br`, brotliCompressSync(readFileSync(originOfAsset(name)), { params }));
}

// One copy of each serves every action. Most of the first is Azure's client, so names are shortened too.
const { metafile } = await build({
  entryPoints: {
    'cache-transfer': 'src/hosts/action/cache/transfer-program.ts',
    'drift-thread': 'src/audits/drift/reading/thread-program.ts',
    'history-thread': 'src/regressions/history/thread-program.ts',
  },
  outdir: folder,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  minify: true,
  keepNames: true,
  lineLimit: 200,
  legalComments: 'none',
  metafile: true,
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
});

const notices = packages.map((name) => `${name}\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`);
const terms = readFileSync('node_modules/web-tree-sitter/LICENSE', 'utf8').replace(/^[^]*?(?=Permission)/, '');
for (const [grammar, holders] of Object.entries(copyrights)) {
  notices.push(`tree-sitter-${grammar}\nThe MIT License\n\nCopyright (c) ${holders}\n\n${terms}`);
}
notices.push(licenceNotices(Object.keys(metafile.inputs)));
write('licenses.txt', notices.join('\n\n').replaceAll('\r\n', '\n'));
