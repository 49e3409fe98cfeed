import { uniqBy } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count } from '../../../core/wording.js';
import { causeOf, type Finding } from '../../../report/findings.js';
import type { WeakenedTest } from '../weakened/report-weakened.js';
import type { Mutant, MutantResults } from './try-mutants.js';

const mostShown = 5;

/** A change's findings, with what its mutants add to them. */
export function withMutants(findings: Finding[], results: MutantResults | undefined): Finding[] {
  if (!results) return findings;
  return [...findings.map((one) => withProof(one, results)), ...survivorFindings(results), ...untriedFindings(results)];
}

/** One warning for each line. A survivor inside a branch that another survivor disables gets none. */
function survivorFindings({ mutants }: MutantResults): Finding[] {
  const survivors = mutants.filter(({ status, isChanged }) => status === 'survived' && isChanged);
  const outermost = survivors.filter(
    (mutant) => !survivors.some((other) => other !== mutant && disables(other, mutant)),
  );
  const lines = uniqBy(outermost, ({ path, line }) => `${line} ${path}`);
  return lines.slice(0, mostShown).map(({ path, line, description, ...mutant }) => ({
    rule: 'mutant-survived',
    level: 'warning',
    message: `No test notices if ${description} here. ${adviceOn(mutant)}`,
    path,
    line,
    causes: [causeOf('mutant', path, line)],
  }));
}

function disables({ path, disables: range }: Mutant, inner: Mutant): boolean {
  return path === inner.path && range !== undefined && range.start <= inner.start && inner.end <= range.end;
}

function adviceOn({ kind, isErrorPath }: Pick<Mutant, 'kind' | 'isErrorPath'>): string {
  if (isErrorPath) return 'Add a test that expects this error.';
  if (kind === 'boundary') return 'Add a test in which both sides are equal.';
  return kind === 'condition' ? 'Add a test that depends on this condition.' : 'Add a test that checks its result.';
}

/** Adds to the finding on a weakened test what running its old version showed. */
function withProof(finding: Finding, { proofs, broken }: MutantResults): Finding {
  const isAbout = ({ rule, path, line }: WeakenedTest): boolean =>
    rule === finding.rule && path === finding.path && line === finding.line;
  if (broken.some(isAbout)) return { ...finding, message: `${finding.message} The old test fails with this change.` };
  const mutant = [...proofs].find(([test]) => isAbout(test))?.[1];
  if (!mutant) return finding;
  const { description, path, line, status } = mutant;
  const now = status === 'survived' ? 'no test does' : 'no test in this file does';
  const proof = `The old test noticed if ${description} at \`${path}:${line}\`, and now ${now}.`;
  const causes = [...(finding.causes ?? []), causeOf('mutant', path, line)];
  // The proof settles a loss that was in doubt.
  const level = status === 'survived' ? 'warning' : finding.level;
  return { ...finding, level, message: `${finding.message} ${proof}`, causes };
}

/** What was not tried, once for each cause. */
function untriedFindings({ mutants }: MutantResults): Finding[] {
  const untried = mutants.filter(({ status }) => status === 'not-run');
  return [...groupBy(untried, ({ reason }) => reason)].map(([reason, group]) => ({
    rule: 'mutant-not-run',
    level: 'notice',
    message: `${count(group.length, 'mutant')} could not be judged: ${reason ?? ''}.`,
    failure: group[0]?.failure,
    path: group[0]?.path,
    line: group[0]?.line,
  }));
}
