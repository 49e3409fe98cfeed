import { drift } from '../../../src/audits/drift/audit.js';
import { runInProcess } from '../../support/in-process.js';
import { scratchFolder, type Files } from '../../support/scratch.js';

export const cartPath = 'specs/001-cart/spec.md';
export const loginPath = 'specs/002-login/spec.md';

/** A spec whose criteria are numbered from AC-001. An undefined wording leaves a gap. */
export function spec(wordings: (string | undefined)[], preamble = '') {
  const items = wordings.flatMap((wording, index) => (wording ? `- [ ] **AC-00${index + 1}:** ${wording}` : []));
  return `# Feature\n${preamble}\n## Acceptance Criteria\n\n${items.join('\n')}\n`;
}

export const cart = ['An idle basket expires after one day', 'Coupons lower the total price'];
export const login = ['A locked account refuses its owner', 'Passwords are hashed with a salt'];
export const twoSpecs = { [cartPath]: spec(cart), [loginPath]: spec(login) };

export function tests(...titles: string[]) {
  return titles.map((title) => `it('${title}', () => {});\n`).join('\n');
}

export const cartTests = (...titles: string[]) => `// Spec: ${cartPath}\n\n${tests(...titles)}`;

/** Runs the audit on a folder, or on files outside any repository. */
export async function audit(project: string | Files, { base, ...typed }: Record<string, string> = {}) {
  const repo = typeof project === 'string' ? project : scratchFolder(project);
  const report = await runInProcess(drift, { repo, base }, typed);
  const result = report.result;
  const nameOf = ({ spec, id }) =>
    `${spec.replace(/(\/spec|\/requirements)?\.md$/, '').replace(/.*\/(\d+-)?/, '')} ${id}`;
  return {
    ...report,
    result,
    /** Such as ['cart AC-001']. */
    withStatus: (status: string) => result.criteria.filter((found) => found.status === status).map(nameOf),
    evidence: result.criteria.flatMap(({ tests }) => tests.map(({ evidence }) => evidence)),
    messages: (rule: string) => report.findings.filter((found) => found.rule === rule).map(({ message }) => message),
  };
}
