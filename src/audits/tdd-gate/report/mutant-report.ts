import { count, enumerate } from '../../../core/wording.js';
import { details, fileLink, paragraph, status, table, type Block, type Tone } from '../../../report/document.js';
import type { Mutant, MutantResults } from '../mutants/try-mutants.js';

const statuses: Record<Mutant['status'], [Tone, string]> = {
  survived: ['caution', 'survived'],
  'not-run': ['muted', 'not run'],
  invalid: ['muted', 'did not build'],
  timeout: ['good', 'timed out'],
  killed: ['good', 'killed'],
};

export function describeMutants({ mutants }: MutantResults): string[] {
  const amountOf = (...wanted: Mutant['status'][]): number =>
    mutants.filter((one) => wanted.includes(one.status)).length;
  const [noticed, judged] = [amountOf('killed', 'timeout'), amountOf('killed', 'timeout', 'survived')];
  if (judged === 0) return mutants.length > 0 ? ['No mutant could be judged.'] : [];
  const others = (['invalid', 'not-run'] as const).flatMap((one) =>
    amountOf(one) > 0 ? `${amountOf(one)} ${one === 'invalid' ? 'did not build' : 'could not be judged'}` : [],
  );
  return [
    `The tests noticed ${noticed} of ${count(judged, 'mutant')}${others.length > 0 ? `; another ${enumerate(others)}` : ''}.`,
  ];
}

export function mutantBlocks({ mutants, untriedLines }: MutantResults): Block[] {
  if (mutants.length === 0) return [paragraph('The change has no line of product code to mutate.')];
  const order = Object.keys(statuses);
  const rows = mutants
    .toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status))
    .map((mutant) => [fileLink(mutant.path, mutant.line), mutant.description, status(...statuses[mutant.status])]);
  const untried = `Raise \`mutants\` to try ${count(untriedLines, 'more changed line')}.`;
  return [
    details(count(rows.length, 'mutant'), [
      table(['Place', 'Fault', 'Result'], rows),
      ...(untriedLines > 0 ? [paragraph(untried)] : []),
    ]),
  ];
}

/** The `mutants` of the JSON. */
export function mutantsResult({ mutants, proofs }: MutantResults): object[] {
  return mutants.map((mutant) => {
    const { path, line, original, replacement, status, kind, reason } = mutant;
    const proves = [...proofs].flatMap(([test, proof]) =>
      proof === mutant ? { path: test.path, name: test.titles.join(' › ') } : [],
    );
    return { path, line, original, replacement, status, kind, reason, proves };
  });
}
