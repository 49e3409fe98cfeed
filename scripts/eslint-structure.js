// ESLint rules for the structure of src/, as docs/architecture.md describes it.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { memoize, sum } from 'es-toolkit';
import { globSync } from 'tinyglobby';
import typescript from 'typescript';

const sourceRoot = fileURLToPath(new URL('../src', import.meta.url));

const nameOf = (file) => relative(sourceRoot, file).replaceAll(sep, '/');

/** The project's files that a source imports, for their types or on demand too. */
function importsIn(file, text) {
  return typescript
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName, pos }) => ({ target: resolve(dirname(file), fileName.replace(/\.js$/, '.ts')), offset: pos }));
}

/** A rule that asks `problemWith(file, target, options)` about each import. */
function importRule(problemWith, schema = []) {
  return {
    meta: { type: 'problem', schema },
    create: (context) => ({
      Program() {
        const { filename, sourceCode, options } = context;
        for (const { target, offset } of importsIn(filename, sourceCode.text)) {
          const message = problemWith(filename, target, ...options);
          if (message) context.report({ loc: sourceCode.getLocFromIndex(offset), message });
        }
      },
    }),
  };
}

function layerProblem(file, target, mayImport) {
  const [from, to] = [nameOf(file), nameOf(target)];
  const [auditFrom, auditTo] = [from, to].map((name) => /^audits\/([^/]+)\//.exec(name)?.[1]);
  if (auditFrom && auditTo && auditFrom !== auditTo)
    return 'One audit may not import another. Move what they share below them.';
  const layer = from.split('/')[0];
  if (!mayImport[layer]) return `src/${layer} is not a layer. Add it to eslint.config.js and docs/architecture.md.`;
  if ([layer, ...mayImport[layer]].some((allowed) => to === allowed || to.startsWith(`${allowed}/`))) return undefined;
  return `src/${layer} may not import src/${to}. See docs/architecture.md.`;
}

const targetsOf = memoize((file) =>
  existsSync(file) ? importsIn(file, readFileSync(file, 'utf8')).map(({ target }) => target) : [],
);

function cycleProblem(file, target) {
  // Breadth first, so that the cycle shown is the shortest.
  const importerOf = new Map([[target, undefined]]);
  for (const reached of importerOf.keys()) {
    for (const next of targetsOf(reached)) if (!importerOf.has(next)) importerOf.set(next, reached);
  }
  if (!importerOf.has(file)) return undefined;
  const cycle = [];
  for (let step = file; step; step = importerOf.get(step)) cycle.unshift(step);
  return `Import cycle: ${[file, ...cycle].map(nameOf).join(' → ')}`;
}

/** Counts the whole folder of the file that it is applied to. */
const maxFolderLines = {
  meta: { type: 'suggestion', schema: [{ type: 'integer' }] },
  create: (context) => ({
    Program() {
      const [folder, [limit]] = [dirname(context.filename), context.options];
      const texts = globSync('**', { cwd: folder }).map((path) => readFileSync(join(folder, path), 'utf8'));
      const lines = sum(texts.map((text) => text.split('\n').length - 1));
      const message = `src/${nameOf(folder)} has ${lines} lines, over the limit of ${limit}. Move a library out of it.`;
      if (lines > limit) context.report({ loc: { line: 1, column: 0 }, message });
    },
  }),
};

export default {
  rules: {
    layers: importRule(layerProblem, [{ type: 'object' }]),
    'no-cycle': importRule(cycleProblem),
    'max-folder-lines': maxFolderLines,
  },
};
