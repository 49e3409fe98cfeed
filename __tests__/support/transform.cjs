/* Jest's transformer. esbuild only strips the types, which is many times quicker than TypeScript. */
const { createHash } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { buildSync, transformSync } = require('esbuild');

const toolsDigest = createHash('sha1')
  .update(readFileSync(__filename))
  .update(readFileSync(require.resolve('../../package-lock.json')))
  .digest();

function compile(source, path) {
  const tsconfigRaw = { compilerOptions: { verbatimModuleSyntax: true } };
  return transformSync(source, { loader: 'ts', target: 'node20', sourcefile: path, sourcemap: 'inline', tsconfigRaw });
}

/** Jest loads every module again for each test file, and a library of many modules loads much sooner as one. */
function bundleLibrary(path) {
  const { outputFiles } = buildSync({
    entryPoints: [path],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    minifyWhitespace: true,
    lineLimit: 200,
    banner: {
      js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
    },
  });
  return { code: outputFiles[0].text };
}

module.exports = {
  getCacheKey: (source, path, { instrument }) =>
    createHash('sha1').update(toolsDigest).update(`${instrument} ${path}\n${source}`).digest('hex'),
  process: (source, path) => (path.endsWith('.ts') ? compile(source, path) : bundleLibrary(path)),
};
