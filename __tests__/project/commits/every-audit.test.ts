import { expect, test } from '@jest/globals';
import { correctiveRatio } from '../../../src/audits/corrective-ratio/audit.js';
import { regressionPrioritization } from '../../../src/audits/regression-prioritization/audit.js';
import { regressionsCommand } from '../../../src/audits/regression-prioritization/memory/overview-command.js';
import { tddGate } from '../../../src/audits/tdd-gate/audit.js';
import { runInProcess } from '../../support/in-process.js';
import { TempRepo } from '../../support/temp-repo.js';

const source = (guard: string) => `export function search(query) {\n${guard}  return query.trim();\n}\n`;

const configFile = (config: string) => ({ '.github/hindsight.yml': `corrective-ratio:\n  ${config}\n` });

function project(message: string, config = 'classifier: auto') {
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'feat: search', files: { 'src/tools/search.ts': source(''), ...configFile(config) } },
    { message, files: { 'src/tools/search.ts': source("  if (!query) return '';\n") } },
  ]);
  return repo;
}

async function isRegression({ dir }: TempRepo) {
  const { result } = await runInProcess({ ...regressionPrioritization, commands: [regressionsCommand] }, { repo: dir });
  return (result as { regressions: unknown[] }).regressions.length === 1;
}

/** Whether the ratio, the gate and the memory each take the last commit for a fix of product code. */
async function verdicts(repo: TempRepo) {
  const ratio = await runInProcess(correctiveRatio, { repo: repo.dir }, { by: 'quarter' });
  const gate = await runInProcess(tddGate, { repo: repo.dir, base: 'HEAD~1' });
  return [
    (ratio.result as { milestones: { corrective: number }[] }).milestones[0].corrective === 1,
    gate.findings.some(({ rule }) => rule === 'code-before-test'),
    await isRegression(repo),
  ];
}

test.each([
  ['hotfix: empty query', "not-corrective-patterns: ['^hotfix']", true],
  ['Bounced: empty query', "corrective-patterns: ['^bounced']", false],
])('every audit agrees on %j, also where the config says %s', async (message, config, byDefault) => {
  const repo = project(message);
  expect(await verdicts(repo)).toEqual([byDefault, byDefault, byDefault]);
  expect(await verdicts(project(message, config))).toEqual([!byDefault, !byDefault, !byDefault]);

  // The verdicts cached under the old config are not used.
  repo.write(configFile(config));
  expect(await isRegression(repo)).toBe(!byDefault);
});
