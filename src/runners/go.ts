import { posix } from 'node:path';
import { groupBy } from '../core/collections.js';
import { listPaths, readTexts } from '../sources/files/file-tree.js';
import type { Project } from '../sources/junit/reports.js';
import { program } from './arguments.js';
import { excludesTests, type Selection } from './driver.js';
import { goDriver, skipFlags } from './go-driver.js';
import { goProbe } from './go-probe.js';
import type { Runner } from './runner.js';

export const go: Runner = {
  name: 'go',
  takes: /_test\.go$/,
  detect: { command: program('go test|gotestsum'), configFile: /^go\.(?:mod|work)$/ },
  select,
  driver: goDriver,
  probe: goProbe,
  recipe: {
    setup: { uses: 'actions/setup-go@v6', with: { 'go-version-file': 'go.mod' } },
    testCommand: 'gotestsum --junitfile {junit} ./...',
  },
};

const ignoredByGo = /(?:^|\/)(?:[_.][^/]*|testdata|vendor)\//;
const platformSuffix =
  /_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)_test\.go$/;

/** The packages of `./...`, in order and without those left out. Go itself may not be installed where this runs. */
async function select(selection: Selection, { workTree }: Project): Promise<string[]> {
  const paths = await listPaths(workTree);
  const isWorkspace = paths.includes('go.work');
  const otherModules = isWorkspace ? [] : paths.flatMap((path) => /^(.+\/)go\.mod$/.exec(path)?.[1] ?? []);
  const tests = selection.tests.filter(
    (path) => !ignoredByGo.test(path) && !otherModules.some((module) => path.startsWith(module)),
  );
  const texts = await readTexts(workTree, tests);
  const isConstrained = (path: string): boolean =>
    platformSuffix.test(path) || /^\/\/go:build /m.test(texts.get(path) ?? '');
  const folders = groupBy(tests, (path) => posix.dirname(path));
  // Go fails on a named package whose files are all for another build, but passes over one that a pattern matches.
  const packages = [...folders].map(([folder, files]) =>
    folder === '.' ? folder : `./${folder}${files.every(isConstrained) ? '/...' : ''}`,
  );
  if (!excludesTests(selection)) return isWorkspace && !paths.includes('go.mod') ? packages : [...packages, './...'];

  const patterns = packages.flatMap((name) => /^\.\/(.+\/)\.\.\.$/.exec(name)?.[1] ?? []);
  const unwanted = selection.leftOut.filter(
    (path) => folders.has(posix.dirname(path)) || patterns.some((folder) => path.startsWith(folder)),
  );
  return [...(await skipFlags(tests, unwanted, workTree)), ...packages];
}
