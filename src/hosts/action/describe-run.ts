import { fingerprint } from '../../core/plain-data.js';
import { shorten } from '../../core/wording.js';
import type { Run } from '../../project/context.js';
import { currentBranch, type Checkout } from '../../sources/git/checkout.js';
import { isInCalledWorkflow } from './called-workflow.js';
import type { Step } from './step.js';

const longestLegName = 80;

/** The workflow run that this step's results belong to. */
export async function describeRun(step: Step, checkout: Checkout | undefined): Promise<Run> {
  const { runner, inputs, trigger } = step;
  const matrix = inputs['matrix-leg'] === 'null' ? '' : inputs['matrix-leg'].replace(/\s*\n\s*/g, '');
  const checkedOut = checkout?.head ?? runner.sha;
  // By default this event checks out the base, which says nothing of what was tested.
  const isUnknown = runner.eventName === 'pull_request_target' && checkedOut === runner.sha;
  return {
    id: runner.runId,
    attempt: runner.attempt,
    testedCommit: isUnknown ? undefined : checkedOut,
    workflow: String(trigger.otherWorkflow ?? runner.workflow),
    ...trigger.run,
    job: runner.job,
    leg: [inputs.key, matrix].filter(Boolean).join(' '),
    mayShareLeg: async () => inputs.key === '' && (await isInCalledWorkflow(step, checkout)),
    ref: trigger.ref,
    commit: trigger.head,
    onDefaultBranch: trigger.onDefaultBranch && (trigger.run !== undefined || (await followsEvent(step, checkout))),
    startedAt: Math.floor(Date.now() / 1000),
  };
}

/** Whether the job checked out the event's own branch. One that a comment started often has a pull request instead. */
async function followsEvent({ runner }: Step, checkout: Checkout | undefined): Promise<boolean> {
  if (checkout?.head === undefined || checkout.head === runner.sha) return true;
  return ['push', 'schedule'].includes(runner.eventName) && (await currentBranch(checkout)) === runner.ref;
}

/** The values of a matrix leg, given as JSON, for people to read: `ubuntu-latest 22`. Empty outside a matrix. */
export function legName(matrix: string): string {
  if (matrix === 'null') return '';
  const tokens = matrix.match(/"(?:[^"\\]|\\.)*":?|[\w.+-]+/g) ?? [];
  const name = tokens.flatMap((token) => (token.endsWith(':') ? [] : token.replace(/^"|"$/g, ''))).join(' ');
  return name.length <= longestLegName ? name : `${shorten(name, longestLegName)} ${fingerprint(name).slice(0, 6)}`;
}
