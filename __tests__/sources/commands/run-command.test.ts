import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { withArguments } from '../../../src/sources/commands/quoting.js';
import { runCommand } from '../../../src/sources/commands/run-command.js';
import { cleanEnvironment } from '../../support/environment.js';
import { scratchFolder } from '../../support/scratch.js';

function run(script: string, options: { args?: string[]; timeLimitMs?: number } = {}) {
  const folder = scratchFolder({ 'script.cjs': script });
  const environment = { ...cleanEnvironment(), GREETING: 'hello' };
  return runCommand('node script.cjs', { folder, environment, timeLimitMs: 120_000, ...options });
}

const isRunning = (pid: string) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim());

/** On a busy machine, a killed process must wait for its turn to die. */
async function endsSoon(pid: string) {
  for (let tries = 0; tries < 300 && isRunning(pid); tries++) await setTimeout(100);
  return !isRunning(pid);
}

describe('runCommand', () => {
  test('gives the exit code and both streams', async () => {
    const result = await run('console.log(process.env.GREETING); console.error("oh"); process.exitCode = 4');
    expect(result).toMatchObject({ exitCode: 4, timedOut: false });
    expect(result.output.split('\n').sort()).toEqual(['', 'hello', 'oh']);
  });

  test('passes each added argument on unchanged', async () => {
    const args = ['a b', "it's", '$(echo no)', '`echo no`', '"; echo no', '*', '', 'x\\', 'test[a-1]', '~'];
    const { output } = await run('console.log(JSON.stringify(process.argv.slice(2)))', { args });
    expect(JSON.parse(output)).toEqual(args);
  });

  test('keeps only the end of a flood of output', async () => {
    const { output } = await run('console.log("x".repeat(5e6) + "end")');
    expect(output).toHaveLength(256 * 1024);
    expect(output.endsWith('end\n')).toBe(true);
  });

  test('at the time limit, ends even a descendant in a session of its own', async () => {
    const result = await run(`console.log(require('child_process').spawn('sleep', ['1000'], { detached: true }).pid)`, {
      timeLimitMs: 4000,
    });
    expect(result).toMatchObject({ exitCode: undefined, timedOut: true });
    expect(await endsSoon(result.output.trim())).toBe(true);
  });

  test('ends what a finished command left running', async () => {
    const result = await run(
      `const child = require('child_process').spawn('sleep', ['1000'], { stdio: 'inherit' });
       child.unref(); console.log(child.pid)`,
    );
    expect(result.exitCode).toBe(0);
    expect(await endsSoon(result.output.trim())).toBe(true);
  });
});

test('quotes for cmd.exe', () => {
  expect(withArguments('pytest', ['-n', 'a b', 'x"&y', '%PATH%', 'c d\\'], 'win32')).toBe(
    'pytest -n ^"a^ b^" ^"x\\^"^&y^" ^"^%PATH^%^" ^"c^ d\\\\^"',
  );
});
