import { regressionPrioritization } from '../../src/audits/regression-prioritization/audit.js';
import type { TypedValues } from '../../src/config/settings.js';
import { openProject, type ProjectOptions } from '../../src/hosts/cli/open-project.js';
import { runAudit } from '../../src/hosts/run-audit.js';
import { renderJson } from '../../src/report/json.js';
import { renderTerminal } from '../../src/report/terminal.js';
import { TempRepo } from '../support/temp-repo.js';

const quiet = { info: () => undefined, warn: () => undefined, progress: () => undefined };

/** Runs a command in this process, and gives its JSON and its text. */
export async function run(repo: TempRepo, name: string, typed: TypedValues = {}, place: ProjectOptions = {}) {
  const { context, config } = await openProject({ repo: repo.dir, ...place }, [regressionPrioritization], quiet);
  const command = regressionPrioritization.commands.find((candidate) => candidate.name === name)!;
  const request = { config, typed, nameOf: String, failOn: undefined, reportPath: undefined };
  const { report } = await runAudit(regressionPrioritization, command, context, request);
  const text = renderTerminal(report.document, { colour: false, width: undefined, unfold: true });
  return { ...JSON.parse(renderJson(report)), text, partial: report.partial };
}

export function configure(repo: TempRepo, section: object) {
  repo.write({ '.github/hindsight.yml': JSON.stringify({ 'regression-prioritization': section }) });
}

export function lines(count: number, name = 'step') {
  return Array.from({ length: count }, (_, index) => `${name}${index}();\n`).join('');
}

export const nullError = "TypeError: Cannot read properties of undefined (reading 'price')";

/** Two null accesses in the cart and one leak in the pool, among commits that are no regressions. */
export function shop() {
  const repo = TempRepo.create();
  const cart = (price: string, name: string) => `function total(item) {\n  ${price};\n  log();\n  ${name};\n}\n`;
  repo.commitAll([
    {
      message: 'Start',
      files: {
        'src/cart.js': cart('a()', 'b()'),
        'src/pool.js': 'open();\n',
        'src/quiet.js': lines(5),
        'README.md': 'Shop\n',
      },
    },
    { message: 'feat: add prices', files: { 'src/cart.js': cart('sum(item.price)', 'b()') } },
    { message: 'feat: add names', files: { 'src/cart.js': cart('sum(item.price)', 'show(item.name)') } },
    {
      message: `fix: allow an empty cart\n\n${nullError}\n    at total (src/cart.js:2:11)`,
      files: { 'src/cart.js': cart('sum(item?.price)', 'show(item.name)'), 'CHANGELOG.md': 'x\n' },
    },
    {
      message: 'fix: add a null check for names',
      files: { 'src/cart.js': cart('sum(item?.price)', 'show(item?.name)'), 'src/cart.test.js': 'x\n' },
    },
    {
      message: 'fix: stop a connection leak',
      files: { 'src/pool.js': 'open();\nclose();\n', 'package-lock.json': '{}\n' },
    },
    { message: 'fix: correct the readme', files: { 'README.md': 'A shop\n' } },
  ]);
  const shaOf = (words: string) => repo.git('log', '-1', '--format=%H', '--fixed-strings', `--grep=${words}`);
  return { repo, shaOf };
}
