import { loadAudits } from '../../src/audits/catalog.js';
import { runAction } from '../../src/hosts/action/run-action.js';
import { runSuiteAction } from '../../src/hosts/action/run-suite-action.js';
import { cleanEnvironment } from './environment.js';
import { metadataOf, runStep, type RunOptions } from './runner.js';

const audits = await loadAudits();
let isRunning = false;

/**
 * As `runAction`, from source and at a fraction of the cost, for a test that runs an action many times. The step has
 * this file's `process` to itself, so steps cannot overlap. Secrets in `env` need a real process.
 */
export function runActionInProcess(name: string, options: RunOptions) {
  const start = () => (name === 'suite' ? runSuiteAction(audits) : runAction(audits.find((one) => one.name === name)));
  return runStep(metadataOf(name), (env) => withOwnProcess(env, start), options);
}

async function withOwnProcess(env: NodeJS.ProcessEnv, start: () => Promise<void>) {
  if (isRunning) throw new Error('Another step is running in this process.');
  isRunning = true;
  const output = { stdout: '', stderr: '' };
  const capture = (stream: keyof typeof output) => ({ write: (text: string) => (output[stream] += text) });
  const own = {
    env: { ...cleanEnvironment(), ...env },
    stdout: capture('stdout'),
    stderr: capture('stderr'),
    exitCode: 0,
  };
  const outer = Object.getOwnPropertyDescriptors(process);
  // Jest gives each file a copy of `process`, so its own output is not affected.
  Object.defineProperties(process, Object.getOwnPropertyDescriptors(own));
  try {
    await start();
    return { exitCode: Number(process.exitCode), ...output };
  } finally {
    for (const key of Object.keys(own)) Object.defineProperty(process, key, outer[key]);
    isRunning = false;
  }
}
