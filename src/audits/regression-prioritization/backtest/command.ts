import { round, uniq } from 'es-toolkit';
import { z } from 'zod';
import { NothingToAnalyse } from '../../../core/errors.js';
import { loadBuilds } from '../../../results/history.js';
import { locateNamedFile } from '../../../sources/files/named-files.js';
import { defineCommand } from '../../audit.js';
import { budgetSchema } from '../rank/budget.js';
import { auditName, orderingSettings } from '../settings.js';
import { backtestDocument, compareWithBaselines, fewestScored, savedShare } from './backtest-report.js';
import { readHistoryFile } from './history-file.js';
import { replay, usualBudgets } from './replay.js';

export const backtestCommand = defineCommand({
  name: 'backtest',
  description: 'Replay past builds, and show how early the ranking would have found their failures.',
  settings: z.object({
    ...orderingSettings,
    history: z.string().min(1).optional().meta({
      placeholder: 'FILE',
      description: 'Builds as JSON Lines, plain or gzipped, in place of the stored ones.',
    }),
    orders: z.boolean().default(false).describe("Add every build's order to the JSON."),
    budget: budgetSchema
      .optional()
      .meta({ placeholder: '90s|25%', description: 'A budget to try, besides the usual ones.' }),
  }),
  flags: ['history', 'orders', 'model', 'budget'],
  async run(context, settings) {
    const { history, budget, orders } = settings;
    const builds =
      history === undefined ? await loadBuilds(context) : readHistoryFile(locateNamedFile(context.root, history));
    if (builds.length === 0) {
      throw history === undefined
        ? new NothingToAnalyse('No test results are stored.', 'Store some with `hindsight record`, or give --history.')
        : new NothingToAnalyse(`${history} holds no builds.`, 'Give a file with one build on each line.');
    }
    const replayed = replay(builds, {
      ...settings,
      budgets: uniq([budget ?? [], usualBudgets].flat()),
      onProgress: (done) => {
        context.log.progress(`Replaying build ${done + 1} of ${builds.length}`);
      },
    });
    return {
      audit: auditName,
      document: backtestDocument(replayed, settings.model),
      findings: [],
      notes: [],
      inconclusive: replayed.scored.length < fewestScored,
      result: {
        model: settings.model,
        builds: builds.length,
        ...compareWithBaselines(replayed.scored),
        firstTime: compareWithBaselines(replayed.scored.filter(({ firstTime }) => firstTime)),
        budgets: replayed.budgets.map((outcome) => ({
          budget: outcome.budget,
          timeSaved: round(savedShare(outcome), 4),
          failingBuilds: outcome.failingBuilds,
          missed: outcome.missed,
        })),
        ...(orders && { orders: replayed.orders }),
      },
    };
  },
});
