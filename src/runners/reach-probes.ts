/* Adds a probe from `injected/` to a run, so that it writes down what each test file reaches. */
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { assetPath } from '../sources/assets.js';
import type { Invocation, Launch } from './driver.js';

/** The records go to `launch.folder`. The variables that tell a probe so are set already. */
export type ReachProbe = (invocation: Invocation, launch: Launch) => Invocation | Promise<Invocation>;

/** A copy in the run's folder, which a container or a sandbox that can see the reporter can see too. */
export function copyInjected(name: string, { folder }: Launch): string {
  copyFileSync(assetPath(`runners/injected/${name}`), join(folder, name));
  return join(folder, name);
}

export const nodeProbe: ReachProbe = (invocation, launch) => {
  const probe = copyInjected('reach-probe.cjs', launch);
  const NODE_OPTIONS = `${launch.environment.NODE_OPTIONS ?? ''} --require ${JSON.stringify(probe)}`.trim();
  return { ...invocation, variables: { ...invocation.variables, NODE_OPTIONS, HINDSIGHT_REACH_PROBE: probe } };
};

/** The driver has put the folder on Python's path. */
export const pytestProbe: ReachProbe = (invocation, launch) => {
  for (const name of ['hindsight_reach.py', 'hindsight_files.py']) copyInjected(name, launch);
  return { ...invocation, args: [...invocation.args, '-p', 'hindsight_reach'] };
};
