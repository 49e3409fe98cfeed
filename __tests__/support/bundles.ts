import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cleanEnvironment } from './environment.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

export interface ProcessOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
}

/** HINDSIGHT_DIST points the tests at bundles built somewhere other than dist/. */
export function bundlePath(name: string) {
  return resolve(projectRoot, process.env.HINDSIGHT_DIST ?? 'dist', name, 'index.js');
}

/** Never blocks, so that a server in this process can answer the child. */
export function runProcess(program: string, args: string[], { cwd, env, input }: ProcessOptions = {}) {
  return new Promise<{ exitCode: number | null; stdout: string; stderr: string }>((done, fail) => {
    const child = spawn(program, args, { cwd, env: { ...cleanEnvironment(), ...env } });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.on('error', fail).on('close', (exitCode) => done({ exitCode, ...output }));
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** Runs a built script. Optimizing WebAssembly takes a fifth of a short run's CPU time, and ends too late to help. */
export function runBundle(script: string, args: string[], options: ProcessOptions) {
  return runProcess(process.execPath, ['--liftoff-only', script, ...args], options);
}

/** Runs the built CLI in a folder. */
export function hindsight(cwd: string, args: string[], options: ProcessOptions = {}) {
  return runBundle(bundlePath('cli'), args, { cwd, ...options });
}

/** Runs the built CLI with --json. Any exit code but 0 or 1 throws. */
export async function hindsightJson(cwd: string, args: string[], options: ProcessOptions = {}) {
  const { exitCode, stdout, stderr } = await hindsight(cwd, [...args, '--json'], options);
  if (exitCode !== 0 && exitCode !== 1)
    throw new Error(`hindsight ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
  return { ...JSON.parse(stdout), exitCode, stderr };
}
