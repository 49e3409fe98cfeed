import { spawnSync } from 'node:child_process';
import { describe } from '@jest/globals';

// Debian installs pytest for its own interpreter, which need not be the first on the PATH.
const python = ['/usr/bin/python3', 'python3', 'python'].find(
  (candidate) => spawnSync(candidate, ['-c', 'import pytest'], { stdio: 'ignore' }).status === 0,
);

/** The interpreter that can run `-m pytest`, if there is one. */
export const pytest = python === undefined ? undefined : { python };

export const hasXdist =
  python !== undefined && spawnSync(python, ['-c', 'import xdist'], { stdio: 'ignore' }).status === 0;

/** Flags and variables that keep the machine's other pytest plugins out of a run. */
export const onlyXdist = { flags: hasXdist ? '-p xdist' : '', env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' } };

export function describeWithPytest(title: string, body: (python: string) => void) {
  if (pytest) return describe(title, () => body(pytest.python));
  process.stderr.write(`Skipping "${title}": pytest is not installed (apt-get install python3-pytest)\n`);
  // The title stays the same, since CI runs skipped tests again by name.
  describe.skip(title, () => body('python3'));
}
