import { realpathSync } from 'node:fs';
import { readTexts } from '../sources/files/file-tree.js';
import { forwardSlashes } from '../sources/files/paths.js';
import type { Project } from '../sources/junit/reports.js';
import type { Selection } from './selection.js';

/** A file that holds the order and imports no package, so that it works from any folder with nothing installed. */
export interface Sequencer {
  fileName: string;
  source: string;
}

const configExtensions = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const vitestConfigs = ['vitest', 'vite'].flatMap((tool) => configExtensions.map((end) => `${tool}.config.${end}`));
const vitestWorkspaces = ['workspace', 'projects'].flatMap((kind) =>
  [...configExtensions, 'json'].map((end) => `vitest.${kind}.${end}`),
);

/** For `jest --testSequencer`. */
export function jestSequencer(selection: Selection, { root }: Project): Sequencer {
  return {
    fileName: 'jest-sequencer.cjs',
    source: `${ordering(selection, root)}
module.exports = class {
  sort(tests) {
    return ordered(tests, (test) => test.path);
  }
  shard(tests, { shardIndex, shardCount }) {
    return this.sort(tests).filter((_, place) => place % shardCount === shardIndex - 1);
  }
  allFailedTests(tests) {
    return tests;
  }
  cacheResults() {}
};
`,
  };
}

/** For `vitest --config`. Vitest takes a sequencer only from a config, so this one extends the project's own. */
export async function vitestSequencer(selection: Selection, { root, workTree }: Project): Promise<Sequencer> {
  const texts = await readTexts(workTree, [...vitestConfigs, ...vitestWorkspaces]);
  const literalOf = (name: string): string => JSON.stringify(rootOf(root) + name);
  const config = vitestConfigs.find((name) => texts.has(name));
  const workspace = vitestWorkspaces.find((name) => texts.has(name));
  const loadConfig = (name: string): string =>
    /^module\.exports\b/m.test(texts.get(name) ?? '') && name.endsWith('js')
      ? `import { createRequire } from 'node:module';\nconst own = createRequire(${literalOf(name)})(${literalOf(name)});`
      : `import own from ${literalOf(name)};`;
  // Vitest looks for a workspace file beside the config.
  const workspaceSetting = workspace === undefined ? '' : `workspace: ${literalOf(workspace)}, `;
  return {
    fileName: 'vitest-sequencer.config.mjs',
    source: `${ordering(selection, root)}
${config === undefined ? 'const own = {};' : loadConfig(config)}

class Sequencer {
  constructor(vitest) {
    this.vitest = vitest;
  }
  async sort(files) {
    return ordered(files, (file) => file.moduleId ?? file[1]);
  }
  async shard(files) {
    const { index, count } = this.vitest.config.shard;
    return (await this.sort(files)).filter((_, place) => place % count === index - 1);
  }
}

export default async (environment) => {
  const config = await (typeof own === 'function' ? own(environment) : own);
  const sequence = { ...config.test?.sequence, sequencer: Sequencer };
  return { ...config, test: { ${workspaceSetting}...config.test, sequence } };
};
`,
  };
}

/** For `pytest -p hindsight_order`. Unlike a list of files, it leaves it to pytest's own settings what is a test. */
export function pytestSequencer({ tests, leftOut, takesUnranked }: Selection, { root }: Project): Sequencer {
  // JSON's strings, and its lists of them, are Python's too.
  return {
    fileName: 'hindsight_order.py',
    source: `# Written by Hindsight. It runs the test files in this order, and after them any that were not ranked.
import os

import pytest

ROOT = ${JSON.stringify(rootOf(root))}
PLACES = {path: place for place, path in enumerate(${JSON.stringify(tests)})}
LEFT_OUT = set(${JSON.stringify(leftOut)})
TAKES_UNRANKED = ${takesUnranked ? 'True' : 'False'}


def id_of(item):
    path = str(getattr(item, "path", None) or item.fspath).replace(os.sep, "/")
    if path.startswith(ROOT):
        return path[len(ROOT):]
    # A container may have the project in another folder.
    parts = path.split("/")
    endings = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((ending for ending in endings if ending in PLACES or ending in LEFT_OUT), path)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    wanted, unwanted = [], []
    for item in items:
        name = id_of(item)
        is_wanted = name in PLACES or (TAKES_UNRANKED and name not in LEFT_OUT)
        (wanted if is_wanted else unwanted).append(item)
    if unwanted:
        config.hook.pytest_deselected(items=unwanted)
    items[:] = sorted(wanted, key=lambda item: PLACES.get(id_of(item), len(PLACES)))
`,
  };
}

function ordering({ tests, leftOut, takesUnranked }: Selection, root: string): string {
  return `// Written by Hindsight. It runs the test files in this order, and after them any that were not ranked.
const root = ${JSON.stringify(rootOf(root))};
const places = new Map(${JSON.stringify(tests)}.map((path, place) => [path, place]));
const leftOut = new Set(${JSON.stringify(leftOut)});
const takesUnranked = ${String(takesUnranked)};

function idOf(file) {
  const path = file.replaceAll('\\\\', '/');
  if (path.startsWith(root)) return path.slice(root.length);
  // A container may have the project in another folder.
  const endings = path.split('/').map((_, start, parts) => parts.slice(start).join('/'));
  return endings.find((ending) => places.has(ending) || leftOut.has(ending)) ?? path;
}

function ordered(tests, fileOf) {
  return [...tests]
    .map((test) => ({ test, id: idOf(fileOf(test)) }))
    .filter(({ id }) => places.has(id) || (takesUnranked && !leftOut.has(id)))
    .map((entry) => ({ ...entry, place: places.get(entry.id) ?? places.size }))
    .sort((a, b) => a.place - b.place || (a.id > b.id) - (a.id < b.id))
    .map(({ test }) => test);
}
`;
}

/** As the runners spell it, who resolve symbolic links. */
function rootOf(root: string): string {
  return forwardSlashes(realpathSync.native(root)).replace(/\/?$/, '/');
}
