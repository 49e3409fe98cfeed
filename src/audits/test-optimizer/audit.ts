import { unique } from '../../core/collections.js';
import { NothingToAnalyse } from '../../core/errors.js';
import { defineCommand, type Audit, type Command } from '../audit.js';
import { openWorkspace, type Home } from './files/workspace.js';
import { measure } from './measure/measuring.js';
import { approvePlan, currentPlan, restorePlan, writePlan } from './plan/planning.js';
import { planReport } from './report/plan-report.js';
import { approveSettings, config, folderSettings, measureSettings, planSettings } from './settings.js';

function commandsAtHomeIn(home: Home): Record<string, Command> {
  return {
    plan: defineCommand({
      name: 'optimize plan',
      description: 'Turn the measured speed-ups into an ordered plan of commits.',
      settings: planSettings,
      flags: ['dir', 'max-commits', 'min-score', 'drop', 'order', 'force'],
      judgesChanges: home === 'state',
      async run(context, settings) {
        const choices = {
          minScore: settings['min-score'],
          maxCommits: settings['max-commits'],
          drop: unique(idsIn(settings.drop)).sort(),
          order: idsIn(settings.order),
        };
        return writePlan(context, await openWorkspace(context, settings.dir, home), choices, settings.force);
      },
    }),
    measure: defineCommand({
      name: 'optimize measure',
      description: 'Time the suite, and try ways to make it faster, in scratch copies.',
      settings: measureSettings,
      flags: ['dir', 'test-command', 'time-limit', 'try-flags', 'try-patch', 'discover', 'junit', 'shuffle-flags'],
      run: (context, settings) => measure(context, settings, home),
    }),
    approve: defineCommand({
      name: 'optimize approve',
      description: 'Approve the plan that has this hash.',
      settings: approveSettings,
      flags: ['dir'],
      argument: 'hash',
      run: async (context, { dir, hash }) => approvePlan(context, await openWorkspace(context, dir, home), hash),
    }),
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
    const choices = { minScore: settings['min-score'], maxCommits: settings['max-commits'], drop: [], order: [] };
    return planReport(await currentPlan(context, await openWorkspace(context, settings.dir, 'folder'), choices));
  },
});

function idsIn(values: readonly string[]): string[] {
  return values.flatMap((value) => value.split(',').map((id) => id.trim())).filter(Boolean);
}

export const testOptimizer: Audit = {
  name: 'test-optimizer',
  description: 'Which measured, safe changes would make the test suite faster, in what order?',
  config,
  commands: Object.values(commandsAtHomeIn('folder')),
  modes: commandsAtHomeIn('state'),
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
