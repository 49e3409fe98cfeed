/* Builds pipeline projects for the tests and the benchmark, and runs the audit on them in this process. */
import { tddGate } from '../../../src/audits/tdd-gate/audit.js';
import type { Context } from '../../../src/project/context.js';
import { settingsSchema } from '../../../src/audits/tdd-gate/settings.js';
import { openProject } from '../../../src/hosts/cli/open-project.js';
import { scratchFolder, type Files } from '../../support/scratch.js';

export const folder = 'docs/260314-cart';

export function table(headers: string[], ...rows: string[][]) {
  return [headers, headers.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

export function junit(outcomes: Record<string, string>, attributes = '', file = 'test/cart.test.js') {
  const bodies: Record<string, string> = { failed: '<failure message="no"/>', skipped: '<skipped/>' };
  const cases = Object.entries(outcomes).map(
    ([name, outcome]) => `<testcase name="${name}" file="${file}">${bodies[outcome] ?? ''}</testcase>`,
  );
  return `<testsuite name="cart" ${attributes}>${cases.join('')}</testsuite>`;
}

export function reviewLog(phase: number, ...defects: number[]) {
  const rounds = defects.map(
    (amount, index) => `### Round ${index + 1}\n- C: 0 | H: 0 | M: ${amount} | P: 1 | L: 2 | I: 0\n`,
  );
  return `## Ralph Loop Review Log: Phase ${phase}\n${rounds.join('')}`;
}

export interface PlannedCriterion {
  priority?: string;
  /** The last link of the chain that it has, or its test's outcome. */
  state?: 'undesigned' | 'unplanned' | 'unwritten' | 'unrun' | 'manual' | 'skipped' | 'failed' | 'passed';
}

/** A feature that is a go but for what its criteria's states say. They are numbered from AC-1. */
export function featureFiles(planned: PlannedCriterion[], home = folder, name = 'cart'): Record<string, string> {
  const criteria = planned.map(({ priority = 'Core', state = 'passed' }, index) => ({
    id: `AC-${index + 1}`,
    title: `does thing ${index + 1}`,
    priority,
    state,
  }));
  const unless = (...states: string[]) => criteria.filter(({ state }) => !states.includes(state));
  const written = unless('unplanned', 'unwritten', 'manual');
  const ran = written.filter(({ state }) => state !== 'unrun').map(({ title, state }) => [title, state]);
  return {
    [`${home}/p1-requirements.md`]: table(
      ['#', 'User Story', 'Priority', 'Acceptance Criterion'],
      ...criteria.map(({ id, priority, title }) => [
        id,
        'US-1',
        priority,
        `Given a cart, when the buyer pays, then it ${title}`,
      ]),
    ),
    [`${home}/p2-design.md`]: table(
      ['Component', 'Serves Phase 1 ACs', 'Files'],
      [
        'Cart',
        unless('undesigned')
          .map(({ id }) => id)
          .join(', '),
        `src/${name}.js`,
      ],
    ),
    [`${home}/p3-test-plan.md`]: table(
      ['Acceptance Criterion', 'Test Type', 'Test File', 'Test Name'],
      ...unless('unplanned').map(({ id, title, state }) =>
        state === 'manual' ? [id, 'Manual', '—', '—'] : [id, 'Unit', `\`${name}.test.js\``, `\`${title}\``],
      ),
    ),
    ...Object.fromEntries(
      [1, 2, 3, 4, 5].map((phase) => [`${home}/review-log-p${phase}.md`, reviewLog(phase, 1, 0, 0)]),
    ),
    [`${home}/p6-pre-release.md`]: [
      table(['Sub-phase', 'Result'], ['0', 'PASS'], ['1.5', 'N/A']),
      table(['AC', 'Result'], ...criteria.filter(({ state }) => state === 'manual').map(({ id }) => [id, 'PASS'])),
    ].join('\n'),
    [`${home}/p7-audit.md`]: table(['ID', 'Severity', 'Status', 'Description']),
    [`src/${name}.js`]: 'export const total = () => 0;\n',
    [`test/${name}.test.js`]: ['other', ...written.map(({ title }) => title)]
      .map((title) => `it('${title}', () => {\n  expect(total()).toBe(0);\n});\n`)
      .join(''),
    [`results/${name}.xml`]: junit({ other: 'passed', ...Object.fromEntries(ran) }, '', `test/${name}.test.js`),
  };
}

export interface GateOptions {
  base?: string;
  context?: (context: Context) => Partial<Context>;
}

const silent = { info() {}, warn() {}, progress() {} };

export async function gateIn(repo: string, settings: object = {}, { base, context: adjust }: GateOptions = {}) {
  const { context } = await openProject({ repo, base }, [tddGate], silent);
  const report = await tddGate.commands[0]!.run({ ...context, ...adjust?.(context) }, settingsSchema.parse(settings));
  const result = JSON.parse(JSON.stringify(report.result));
  const rules = (level: string) => report.findings.filter((one) => one.level === level).map(({ rule }) => rule);
  const notes = [...context.caveats.notes, ...report.notes].join('\n');
  return { ...report, result, notes, feature: result.features[0], errors: rules('error'), warnings: rules('warning') };
}

/** A null content leaves the file out. */
export function gate(files: Files, settings: object = {}, options: GateOptions = {}) {
  const present = Object.entries(files).filter(([, content]) => content !== null);
  const reports = present.some(([path]) => path.startsWith('results/')) ? ['results/*.xml'] : [];
  return gateIn(scratchFolder(Object.fromEntries(present)), { junit: reports, ...settings }, options);
}
