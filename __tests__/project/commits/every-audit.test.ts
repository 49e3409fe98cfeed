import { expect, test } from '@jest/globals';
import { correctiveRatio } from '../../../src/audits/corrective-ratio/audit.js';
import { regressionPrioritization } from '../../../src/audits/regression-prioritization/audit.js';
import { regressionsCommand } from '../../../src/audits/regression-prioritization/memory/overview-command.js';
import { tddGate } from '../../../src/audits/tdd-gate/audit.js';
import { runInProcess } from '../../support/in-process.js';
import { TempRepo } from '../../support/temp-repo.js';

const source = (guard: string) => `export function search(query) {\n${guard}  return query.trim();\n}\n`;

/** Whether the ratio, the gate and the memory each take the last commit for a fix of product code. */
async function verdicts(repo: TempRepo, config: string) {
  repo.write({ '.github/hindsight.yml': `corrective-ratio:\n  ${config}\n` });
  const place = { repo: repo.dir };
  const ratio = await runInProcess(correctiveRatio, place, { by: 'quarter' });
  const gate = await runInProcess(tddGate, { ...place, base: 'HEAD~1' });
  const memory = await runInProcess({ ...regressionPrioritization, commands: [regressionsCommand] }, place);
  return [
    (ratio.result as { milestones: { corrective: number }[] }).milestones[0].corrective === 1,
    gate.findings.some(({ rule }) => rule === 'code-before-test'),
    (memory.result as { regressions: unknown[] }).regressions.length === 1,
  ];
}

test.each([
  ['hotfix: empty query', "not-corrective-patterns: ['^hotfix']", true],
  ['Bounced: empty query', "corrective-patterns: ['^bounced']", false],
])('every audit agrees on %j, also once the config says %s', async (message, config, byDefault) => {
  const repo = TempRepo.create();
  repo.commit('feat: search', { 'src/tools/search.ts': source('') });
  repo.commit(message, { 'src/tools/search.ts': source("  if (!query) return '';\n") });
  expect(await verdicts(repo, 'classifier: auto')).toEqual([byDefault, byDefault, byDefault]);
  expect(await verdicts(repo, config)).toEqual([!byDefault, !byDefault, !byDefault]);
});
