import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { withSetting } from '../../../src/audits/test-optimizer/measure/pytest/config-edits.js';
import {
  findSleepLines,
  withFixtureScope,
  withoutSleeps,
  withSleepsPatched,
} from '../../../src/audits/test-optimizer/measure/pytest/python-edits.js';
import { patchOf, textOf } from '../../../src/audits/test-optimizer/measure/pytest/sources.js';
import { scratchFolder } from '../../support/scratch.js';

test.each([
  ['@pytest.fixture', '@pytest.fixture(scope="module")'],
  ['@fixture()', '@fixture(scope="module")'],
  ['@pytest.fixture(params=[1, 2])', '@pytest.fixture(scope="module", params=[1, 2])'],
  ["@pytest.fixture(\n    name='db',\n)", '@pytest.fixture(\n    scope="module",\n    name=\'db\',\n)'],
  ["@pytest.fixture(autouse=True, scope='function')", '@pytest.fixture(autouse=True, scope="module")'],
  ['@pytest.fixture(scope=choose)', undefined],
])('widens %j', async (before, after) => {
  const around = (decorator: string) => `@pytest.fixture\ndef a(): pass\n${decorator}\ndef b(): pass\n`;
  expect(await withFixtureScope(around(before), 3, 'module')).toBe(after && around(after));
});

test('removing sleeps leaves valid Python', async () => {
  const source =
    'import time\nwhile busy():\n    time.sleep(1)\n    time.sleep(2)  # more\nif x:\n    await asyncio.sleep(3)\ntime.time()\n';
  expect(await withoutSleeps(source, [3, 4, 6])).toBe(
    'import time\nwhile busy():\n    pass\nif x:\n    await asyncio.sleep(0)\ntime.time()\n',
  );
  expect(await withoutSleeps('from time import sleep\n\ndef t():\n    sleep(1)\n    go()\n', [4])).toBe(
    'def t():\n    go()\n',
  );
});

test('a sleep is removed only where it is a whole statement, however many lines it has', async () => {
  const source =
    'def t():\n    sleep(1) or check()\n    run(\n        sleep(2)\n    )\n    sleep(\n        3,\n    )\n    sleep(4); go()\n';
  expect(await findSleepLines(source)).toEqual([6]);
  expect(await withoutSleeps(source, [6])).toBe(source.replace('    sleep(\n        3,\n    )\n', ''));
});

test("another decorator's `scope` is left alone", async () => {
  const source = '@cached(scope="function")\n@pytest.fixture\ndef a(): pass\n';
  expect(await withFixtureScope(source, 1, 'module')).toBe(source.replace('fixture', 'fixture(scope="module")'));
});

test('pytest is not imported inside a docstring', async () => {
  const source = '"""\nimport the app first\n"""\nimport app\n';
  expect(await withSleepsPatched(source, ['app.sleep'])).toContain('"""\nimport pytest\nimport app\n');
});

test('patching sleeps imports pytest after __future__', async () => {
  expect(await withSleepsPatched('from __future__ import annotations\nfrom app import retry\n', ['app.sleep'])).toMatch(
    /annotations\nimport pytest\nfrom app import retry\n\n\n@pytest.fixture\(autouse=True\)\n.*\n.*"app.sleep"/,
  );
});

test.each([
  ['pytest.ini', '', '[pytest]\naddopts = -n 2\n'],
  ['pytest.ini', '[pytest]', '[pytest]\naddopts = -n 2\n'],
  ['tox.ini', '[pytest]\naddopts = -q\n[tox]\n', '[pytest]\naddopts = -q -n 2\n[tox]\n'],
  [
    'setup.cfg',
    '[tool:pytest]\naddopts =\n  -q\n\n  -x\n\nx = 1\n',
    '[tool:pytest]\naddopts =\n  -q\n\n  -x\n  -n 2\n\nx = 1\n',
  ],
  ['pyproject.toml', '[project]\n', '[project]\n\n[tool.pytest.ini_options]\naddopts = ["-n", "2"]\n'],
  [
    'pyproject.toml',
    '[tool.pytest.ini_options]\naddopts = "-m \\"a\\""\n',
    '[tool.pytest.ini_options]\naddopts = "-m \\"a\\" -n 2"\n',
  ],
  [
    'pyproject.toml',
    "[tool.pytest.ini_options]\naddopts = '''\n-q\n'''\n",
    "[tool.pytest.ini_options]\naddopts = '''\n-q\n-n 2'''\n",
  ],
  [
    'pyproject.toml',
    '[tool.pytest]\naddopts = [\n  "-k a[1]", # ]\n]\n',
    '[tool.pytest]\naddopts = [\n  "-k a[1]", "-n", "2", # ]\n]\n',
  ],
  ['pytest.toml', '[pytest]\naddopts = []\n', '[pytest]\naddopts = ["-n", "2"]\n'],
])('adds options to %s with %j', (path, before, after) => {
  expect(withSetting(path, before, 'addopts', ['-n', '2'])).toBe(after);
});

test('a patch keeps line ends and encoding, and can make a file', () => {
  const original = Buffer.from('# caf\xe9\r\nold\r\nend', 'latin1');
  const cwd = scratchFolder({ 'tëst a.py': original });
  const sources = new Map([['tëst a.py', original]]);
  execFileSync('git', ['apply'], {
    cwd,
    stdio: 'pipe',
    input: patchOf(sources, 'tëst a.py', textOf(sources, 'tëst a.py').replace('old\n', 'new\n')),
  });
  execFileSync('git', ['apply'], { cwd, input: patchOf(sources, 'pytest.ini', '[pytest]\n') });
  expect(readFileSync(join(cwd, 'tëst a.py'), 'latin1')).toBe('# caf\xe9\r\nnew\r\nend');
  expect(readFileSync(join(cwd, 'pytest.ini'), 'utf8')).toBe('[pytest]\n');
});

test.each(['import os, pytest', 'import pytest  # noqa'])('after %j, pytest is not imported again', async (line) => {
  expect((await withSleepsPatched(`${line}\n`, ['time.sleep'])).match(/^import .*/gm)).toEqual([line]);
});
