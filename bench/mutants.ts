import { existsSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sum } from 'es-toolkit';
import { bundlePath, runProcess } from '../__tests__/support/bundles.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import { mostCommon } from '../src/core/collections.js';
import { median } from '../src/core/statistics.js';
import { isProductCode, isTestFile } from '../src/project/roles.js';
import type { Finding } from '../src/report/findings.js';
import { Git } from '../src/sources/git/git.js';
import { cloneOf, inputAt, type Benchmark, type Measurement } from './benchmark.js';

const projects = [
  // Later commits take ten seconds to collect their stress tests. pytest and any version of click must be installed.
  {
    name: 'pallets/click',
    from: 'ae46cfd6^',
    command: 'PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTHONPATH=src python3 -m pytest -q',
    needs: 'src',
  },
  { name: 'micromatch/picomatch', from: '4f41a8e', command: 'node_modules/.bin/mocha', needs: 'node_modules' },
];
const commitsOfEach = 10;

interface Timed {
  wall: number;
  cpu: number;
  findings: Finding[];
  statuses: string[];
}

/** Lists the warnings for a reader to judge: no program can say whether a survivor is worth a test. */
export const mutants = projects.map(({ name, from, command, needs }): Benchmark => ({
  name: `tdd-gate-mutants-${basename(name)}`,
  async run(places) {
    const clone = cloneOf(places, name);
    const needed = inputAt(clone, needs);
    const folder = scratchFolder();
    const git = new Git(folder, process.env);
    await git.text(['clone', '--quiet', '--shared', clone, '.']);
    if (!existsSync(join(folder, needs))) symlinkSync(needed, join(folder, needs));

    const added: Timed[] = [];
    const rows: Measurement[] = [];
    for (const sha of await git.records(['rev-list', '--first-parent', '--min-parents=1', from], '\n')) {
      if (added.length === commitsOfEach) break;
      const paths = await git.records(['diff', '--name-only', `${sha}^`, sha], '\n');
      if (!paths.some(isProductCode) || !paths.some(isTestFile)) continue;
      await git.text(['checkout', '--quiet', sha]);
      const run = await timeGate(folder, command, 10);
      if (run.statuses.length === 0) continue;
      const without = await timeGate(folder, command, 0);
      const beyond = { ...run, wall: run.wall - without.wall, cpu: run.cpu - without.cpu };
      added.push(beyond);
      rows.push({ name: sha.slice(0, 7), value: describe([beyond]) });
      for (const { rule, path, line, message, failure = '' } of run.findings) {
        if (rule.startsWith('mutant-')) rows.push({ name: `${path}:${line}`, value: `${message} ${failure}` });
      }
    }
    const met = (median(added.map(({ wall }) => wall)) ?? Infinity) < 60;
    return [{ name: `Median of ${added.length} commits`, value: describe(added), target: 'under 60 s', met }, ...rows];
  },
}));

function describe(runs: Timed[]): string {
  const [wall, cpu] = (['wall', 'cpu'] as const).map((key) => median(runs.map((run) => run[key]))?.toFixed(1));
  const tally = mostCommon(runs.flatMap(({ statuses }) => statuses)).map(([status, amount]) => `${amount} ${status}`);
  return `${wall} s (${cpu} s of CPU) beyond prove-red; ${tally.join(', ')}`;
}

/** The shell's `times` counts the CPU time of the test runs too. */
async function timeGate(cwd: string, command: string, most: number): Promise<Timed> {
  const args = ['tdd-gate', '--base', 'HEAD^', '--test-command', command, '--mutants', String(most), '--json'];
  const script = ['-c', '"$@"; times >&2', 'sh', process.execPath, bundlePath('cli'), ...args];
  const start = performance.now();
  const { stdout, stderr } = await runProcess('sh', script, { cwd });
  const wall = (performance.now() - start) / 1000;
  if (stdout === '') throw new Error(stderr);
  const { findings, result } = JSON.parse(stdout) as { findings: Finding[]; result: { mutants: { status: string }[] } };
  const times = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  const cpu = sum(times.map(([, minutes, seconds]) => 60 * Number(minutes) + Number(seconds)));
  return { wall, cpu, findings, statuses: result.mutants.map(({ status }) => status) };
}
