import type { Log } from '../../core/log.js';
import type { GitHub } from '../../github/client.js';
import type { Trigger } from './event.js';
import type { SharedInputs } from './inputs.js';
import type { ActionsRunner } from './runner.js';

/** One step of a job: its runner, inputs and event. */
export interface Step {
  runner: ActionsRunner;
  inputs: SharedInputs;
  trigger: Trigger;
  /** With no request budget, so that publishing is always possible. */
  github: GitHub | undefined;
  log: Log;
}
