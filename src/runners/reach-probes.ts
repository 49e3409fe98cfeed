/* Adds a probe from `injected/` to a run, so that it writes down what each test file reaches. */
import type { Invocation, Launch } from './driver.js';
import { copyInjected } from './injection.js';

/** The records go to `launch.folder`. The variables that tell a probe so are set already. */
export type ReachProbe = (invocation: Invocation, launch: Launch) => Invocation | Promise<Invocation>;

export const nodeProbe: ReachProbe = (invocation, launch) => {
  const probe = copyInjected('reach-probe.cjs', launch);
  const NODE_OPTIONS = `${launch.environment.NODE_OPTIONS ?? ''} --require ${JSON.stringify(probe)}`.trim();
  return { ...invocation, variables: { ...invocation.variables, NODE_OPTIONS, HINDSIGHT_REACH_PROBE: probe } };
};

/** The driver has put the folder on Python's path. */
export const pytestProbe: ReachProbe = (invocation, launch) => {
  for (const name of ['hindsight_reach.py', 'hindsight_files.py', 'hindsight_state.py']) copyInjected(name, launch);
  return { ...invocation, args: [...invocation.args, '-p', 'hindsight_reach'] };
};
