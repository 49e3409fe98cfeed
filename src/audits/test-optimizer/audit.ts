import { NothingToAnalyse } from '../../core/errors.js';
import { defineCommand, type Audit, type Command } from '../audit.js';
import { openWorkspace, type Storage } from './files/workspace.js';
import { measure } from './measure/measure.js';
import { approvePlan, currentPlan, restorePlan, writePlan } from './plan/planning.js';
import { planReport } from './report/plan-report.js';
import {
  approveFormSettings,
  approveSettings,
  choicesIn,
  config,
  folderSettings,
  measureSettings,
  planSettings,
} from './settings.js';

const approval = { name: 'optimize approve', description: 'Approve the plan that has this hash.' };

const approveByCommand = defineCommand({
  ...approval,
  settings: approveSettings,
  flags: ['dir'],
  argument: 'hash',
  run: async (context, { dir, hash }) => approvePlan(context, await openWorkspace(context, dir, 'folder'), hash),
});

const approveByForm = defineCommand({
  ...approval,
  settings: approveFormSettings,
  flags: ['dir', 'max-commits', 'min-score', 'drop', 'order'],
  argument: 'hash',
  run: async (context, settings) =>
    approvePlan(context, await openWorkspace(context, settings.dir, 'state'), settings.hash, choicesIn(settings)),
});

function commandsWith(storage: Storage): Record<string, Command> {
  return {
    plan: defineCommand({
      name: 'optimize plan',
      description: 'Turn the measured speed-ups into an ordered plan of commits.',
      settings: planSettings,
      flags: ['dir', 'max-commits', 'min-score', 'drop', 'order', 'force'],
      judgesChanges: storage === 'state',
      async run(context, settings) {
        return writePlan(
          context,
          await openWorkspace(context, settings.dir, storage),
          choicesIn(settings),
          settings.force,
        );
      },
    }),
    measure: defineCommand({
      name: 'optimize measure',
      description: 'Time the suite, and try ways to make it faster, in scratch copies.',
      settings: measureSettings,
      flags: ['dir', 'test-command', 'time-limit', 'try-flags', 'try-patch', 'discover', 'junit', 'shuffle-flags'],
      run: (context, settings) => measure(context, settings, storage),
    }),
    approve: storage === 'state' ? approveByForm : approveByCommand,
    restore: defineCommand({
      name: 'optimize restore',
      description: 'Fill the folder with the stored measurements, plan and approval.',
      settings: folderSettings,
      flags: ['dir'],
      run: async (context, { dir }) => restorePlan(context, await openWorkspace(context, dir, 'state')),
    }),
  };
}

/** The suite only shows the plan, so that no run of it can void an approval. */
const showPlan = defineCommand({
  name: 'optimize plan',
  description: 'Show the current plan.',
  settings: planSettings,
  flags: [],
  async run(context, settings) {
    const workspace = await openWorkspace(context, settings.dir, 'folder');
    return planReport(await currentPlan(context, workspace, choicesIn(settings)));
  },
});

export const testOptimizer: Audit = {
  name: 'test-optimizer',
  description: 'Which measured, safe changes would make the test suite faster, in what order?',
  config,
  commands: Object.values(commandsWith('folder')),
  modes: commandsWith('state'),
  outputs: {
    'plan-file': 'The path of plan.json.',
    'plan-hash': 'The hash that approves this plan.',
    approved: 'Whether a person has approved this very plan: true or false.',
  },
  inSuite({ change }) {
    if (!change) return showPlan;
    throw new NothingToAnalyse('The test speed plan is not about one change.', 'See it on the default branch.');
  },
};
