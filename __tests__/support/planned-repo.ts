import { TempRepo } from './temp-repo.js';

export const planPath = 'docs/test-readiness/test-readiness-plan.md';

/** A test-readiness plan. Each task is [id, milestone] and then, if wanted, its files and outcome. */
export function planText(tasks: string[][], titles: Record<string, string> = {}) {
  const headings = Object.entries(titles).map(([label, title]) => `### Milestone ${label.slice(1)} — ${title}\n`);
  const rows = tasks.map(
    ([id, label, files = `src/${id}.ts`, outcome = `Covers ${id}`]) =>
      `| ${id} | ${label} | \`${files}\` | unit | ${outcome} |`,
  );
  const header = ['| ID | Milestone | Files to touch | Layer | Expected outcome |', '|---|---|---|---|---|'];
  return ['# Test Readiness Plan\n', '## 4. Roadmap\n', ...headings, '## 5. Task list\n', ...header, ...rows, ''].join(
    '\n',
  );
}

/** `total` commit messages for a task, the last `corrective` of which are fixes. */
export function commitsFor(task: string, total: number, corrective: number) {
  return Array.from(
    { length: total },
    (_, index) => `${index < total - corrective ? 'test' : 'fix'}: step ${index + 1} (${task})`,
  );
}

/** A repository with a plan whose M1, M2, … each have one task, T-001, T-002, …, with these counts of commits and fixes. */
export function plannedRepo(...counts: [total: number, corrective: number][]) {
  const tasks = counts.map((_, index) => [`T-${String(index + 1).padStart(3, '0')}`, `M${index + 1}`]);
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'docs: write the plan', files: { [planPath]: planText(tasks) } },
    ...counts.flatMap(([total, corrective], index) => commitsFor(tasks[index][0], total, corrective)),
  ]);
  return repo;
}
