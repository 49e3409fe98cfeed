import { createHash } from 'node:crypto';
import { collect } from '../src/reach/collect.js';
import { encodeReach } from '../src/reach/stored-reach.js';
import type { ReachRecord } from '../src/runners/reach-records.js';
import type { Benchmark } from './benchmark.js';

const [packages, testsEach, filesEach, functionsEach] = [40, 50, 100, 10];
const corePackages = 3;

/** Each test loads its own package and the three core ones, and runs 1 in 8 of their functions, drawn at random. */
function* records(): Generator<ReachRecord> {
  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  for (let test = 0; test < packages * testsEach; test++) {
    const own = Math.floor(test / testsEach);
    const executed: Record<string, string[]> = {};
    for (const used of new Set([...Array(corePackages).keys(), own])) {
      for (let file = 0; file < filesEach; file++) {
        const names = Array.from({ length: functionsEach }, (_, index) => `step${file}Part${'abcdefghij'[index]}`);
        executed[sourcePath(used * filesEach + file)] = names.filter(() => random() < 1 / 8);
      }
    }
    yield { test: testPath(test), executed, idle: {}, loaded: [], read: [], listed: [], checked: [], opaque: false };
  }
}

const sourcePath = (file: number) => `packages/p${Math.floor(file / filesEach)}/src/module${file}.ts`;
const testPath = (test: number) => `packages/p${Math.floor(test / testsEach)}/test/module${test}.test.ts`;

export const reachSize: Benchmark = {
  name: 'selection-size',
  run() {
    const passed = Array.from({ length: packages * testsEach }, (_, test) => testPath(test));
    const paths = [...passed, ...Array.from({ length: packages * filesEach }, (_, file) => sourcePath(file))];
    const files = paths.map((path) => ({ path, blob: createHash('sha1').update(path).digest('hex') }));
    const run = { commit: '', measuredAt: 0, source: '', isShard: false, passed, files, pathOf: String };
    const megabytes = encodeReach([collect(records(), run)]).length / 1e6;
    const name = `Stored reach of ${passed.length} test files over ${packages * filesEach * functionsEach} functions`;
    return Promise.resolve([{ name, value: `${megabytes.toFixed(2)} MB`, target: '2 MB', met: megabytes < 2 }]);
  },
};
