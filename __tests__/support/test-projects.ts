/* One small project for each runner. Variables in the environment make its tests fail in several ways. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { projectRoot } from './bundles.js';
import { pytest } from './pytest.js';
import type { Files } from './scratch.js';

export interface TestProject {
  isInstalled: boolean;
  command: string;
  files: Files;
  /** `green` appends to $MARKS/log, as every file does. `flaky` fails once if $FLAKE is set. $BREAK and $KILL do as they say. */
  paths: Record<'green' | 'flaky' | 'red' | 'order', string>;
  /** A test file that cannot be loaded. */
  unloadable: Files;
}

const modules = join(projectRoot, 'node_modules');
const node = JSON.stringify(process.execPath);

function scriptProject(command: string, head: string, runnerPid: string, config: Files): TestProject {
  const file = (name: string, body: string) =>
    `${head}\nconst { MARKS, FLAKE, BREAK, KILL } = process.env;\nfs.appendFileSync(MARKS + '/log', '${name}\\n');\n${body}\n`;
  const paths = {
    green: 'test/green.test.js',
    flaky: 'test/flaky.test.js',
    red: 'test/red.test.js',
    order: 'test/order.test.js',
  };
  return {
    isInstalled: true,
    command,
    paths,
    files: {
      ...config,
      [paths.green]: file(
        'green',
        `test('passes', () => { if (KILL) for (const pid of [${runnerPid}, process.pid]) process.kill(pid, 'SIGKILL'); });`,
      ),
      [paths.flaky]: file(
        'flaky',
        `test('wobbles', () => {
  const isFirst = FLAKE && !fs.existsSync(MARKS + '/seen');
  fs.writeFileSync(MARKS + '/seen', '');
  assert(!isFirst);
});`,
      ),
      [paths.red]: file('red', "test('breaks', () => { assert(!BREAK); });"),
      [paths.order]: file(
        'order',
        "let dirty;\ntest('litters', () => { dirty = BREAK; });\ntest('trips', () => { assert(!dirty); });",
      ),
    },
    unloadable: { 'test/unloadable.test.js': 'test(' },
  };
}

const required = "const fs = require('node:fs');\nconst assert = require('node:assert');";

export const jestProject = scriptProject(
  `${node} ${join(modules, 'jest/bin/jest.js')} --runInBand --cacheDirectory="$MARKS/cache"`,
  required,
  'process.pid',
  { 'package.json': '{"jest": {"transform": {}}}' },
);

// The tests pass only with the config that the command names, which turns the globals on.
export const vitestProject = scriptProject(
  `${node} ${join(modules, 'vitest/vitest.mjs')} run --config unit.config.mjs`,
  "import fs from 'node:fs';\nimport assert from 'node:assert';",
  'process.pid',
  {
    'package.json': '{}',
    'unit.config.mjs':
      "export default { test: { globals: true, cache: false, pool: 'threads', fileParallelism: false } };",
  },
);

export const nodeTestProject = scriptProject(
  `${node} --test`,
  `${required}\nconst { test } = require('node:test');`,
  'process.ppid',
  { 'package.json': '{}' },
);

const python = (name: string, body: string) => `import os
MARKS = os.environ["MARKS"]
dirty = []
def setup_module():
    with open(MARKS + "/log", "a") as log:
        log.write("${name}\\n")
${body}
`;

export const pytestProject: TestProject = {
  isInstalled: pytest !== undefined,
  command: `PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTHONPATH=. ${pytest?.python} -B -m pytest -p no:cacheprovider --continue-on-collection-errors`,
  paths: { green: 'test_green.py', flaky: 'test_flaky.py', red: 'test_red.py', order: 'test_order.py' },
  files: {
    'test_green.py': python('green', 'def test_passes():\n    if os.getenv("KILL"): os.kill(os.getpid(), 9)'),
    'test_flaky.py': python(
      'flaky',
      `def test_wobbles():
    is_first = os.getenv("FLAKE") and not os.path.exists(MARKS + "/seen")
    open(MARKS + "/seen", "w").close()
    assert not is_first`,
    ),
    'test_red.py': python('red', 'def test_breaks():\n    assert not os.getenv("BREAK")'),
    'test_order.py': python(
      'order',
      'def test_litters():\n    dirty.extend(os.getenv("BREAK", ""))\ndef test_trips():\n    assert not dirty',
    ),
  },
  unloadable: { 'test_unloadable.py': 'def test_(' },
};

const goFile = (name: string, body: string) => `package ${name}
import ("os"; "testing")
var dirty bool
func init() {
	log, _ := os.OpenFile(os.Getenv("MARKS")+"/log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	log.WriteString("${name}\\n")
}
${body}
`;

export const goProject: TestProject = {
  isInstalled: spawnSync('go', ['version']).status === 0,
  command: 'go test -vet off -count=1 ./...',
  paths: { green: 'green/a_test.go', flaky: 'flaky/a_test.go', red: 'red/a_test.go', order: 'order/a_test.go' },
  files: {
    'go.mod': 'module example.com/shop\n\ngo 1.21\n',
    'green/a_test.go': goFile(
      'green',
      'func TestPasses(t *testing.T) { if os.Getenv("KILL") != "" { self, _ := os.FindProcess(os.Getpid()); self.Kill(); select {} } }',
    ),
    'flaky/a_test.go': goFile(
      'flaky',
      `func TestWobbles(t *testing.T) {
	t.Run("once", func(t *testing.T) {
		if os.Mkdir(os.Getenv("MARKS")+"/seen", 0o777) == nil && os.Getenv("FLAKE") != "" { t.Error("first") }
	})
}`,
    ),
    'red/a_test.go': goFile(
      'red',
      'func TestBreaks(t *testing.T) { if os.Getenv("BREAK") != "" { t.Error("broken") } }',
    ),
    'order/a_test.go': goFile(
      'order',
      'func TestLitters(t *testing.T) { dirty = os.Getenv("BREAK") != "" }\nfunc TestTrips(t *testing.T) { if dirty { t.Error("dirty") } }',
    ),
  },
  unloadable: { 'unloadable/a_test.go': 'package unloadable\nvar _ = missing\n' },
};
