/* Which candidates become links. */
import { UsageError } from '../../../core/errors.js';
import { enumerateAsCode, percent, shorten } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import { idGrammar } from '../../../project/specs/ids.js';
import { titleKey } from '../../../project/words.js';
import { forwardSlashes } from '../../../sources/files/paths.js';
import { readText } from '../../../sources/files/file-tree.js';
import { possible } from '../candidates/confidence.js';
import type { CandidateTests } from '../candidates/find-candidates.js';
import type { Criterion } from '../coverage.js';
import { requirementOf } from '../features.js';
import type { Proposal } from './placement.js';

const linesShown = 12;

/** `typed` is SPEC:ID. The spec is a path or a feature's name, and a scenario may be `Requirement > Scenario`. */
export function findCriterion(typed: string, criteria: readonly Criterion[], prefixes: readonly string[]): Criterion {
  const [, written, id = ''] = /^([^:]+):\s*(\S.*)$/.exec(typed) ?? [];
  if (written === undefined)
    throw new UsageError(`--criterion is "${typed}", which is not SPEC:ID.`, 'Write it as specs/cart/spec.md:AC-004.');
  const name = forwardSlashes(written).replace(/^\.\/|\/$/g, '');
  const inSpec = criteria.filter(({ entry: { spec, feature } }) =>
    [spec, feature.name, feature.name.replace(/^\d+-/, ''), feature.root.slice(0, -1)].includes(name),
  );
  if (inSpec.length === 0)
    throw new UsageError(`No spec with criteria is called "${name}".`, 'Give its path, as `hindsight drift` shows it.');

  const keys = [idGrammar(prefixes).find(id)[0]?.key, id.split(' > ').map(titleKey).join('/')];
  const exact = inSpec.filter(({ entry }) => keys.includes(entry.key));
  const [only, ...others] =
    exact.length > 0 ? exact : inSpec.filter(({ entry }) => entry.id.toLowerCase() === id.toLowerCase());
  if (!only) {
    const ids = enumerateAsCode(
      inSpec.map(({ entry }) => entry.id),
      5,
    );
    throw new UsageError(`${name} does not define ${id}.`, `It defines ${ids}.`);
  }
  if (others.length === 0) return only;
  const spellings = [only, ...others].map(({ entry }) => {
    const requirement = requirementOf(entry)?.id;
    return `${entry.spec}:${requirement === undefined ? '' : `${requirement} > `}${entry.id}`;
  });
  throw new UsageError(`"${typed}" may mean several criteria.`, `Give one of ${enumerateAsCode(spellings, 5)}.`);
}

/** The best candidate of each criterion, where it reaches the confidence. */
export function proposalsFrom(candidates: CandidateTests, least: number): Proposal[] {
  return [...candidates].flatMap(([{ entry }, [candidate]]) =>
    candidate && candidate.confidence >= least ? { entry, candidate } : [],
  );
}

/** Asks about each criterion whose best test is below the confidence, likeliest first. */
export async function askAboutDoubtful(
  { files }: Context,
  ask: NonNullable<Context['ask']>,
  candidates: CandidateTests,
  below: number,
): Promise<Proposal[]> {
  const doubtful = [...candidates]
    .map(([{ entry }, own]) => ({ entry, own: own.filter(({ confidence }) => confidence >= possible) }))
    .filter(({ own: [best] }) => best && best.confidence < below)
    .sort((a, b) => (b.own[0]?.confidence ?? 0) - (a.own[0]?.confidence ?? 0));
  const accepted: Proposal[] = [];
  for (const [place, { entry, own }] of doubtful.entries()) {
    for (const candidate of own) {
      const { path, line, confidence } = candidate;
      const source = (await readText(files, path))?.split('\n').slice(line - 1, line - 1 + linesShown) ?? [];
      const question = [
        `\n[${place + 1}/${doubtful.length}] ${entry.spec}:${entry.line} ${entry.id}`,
        `  ${shorten(entry.wording, 600)}\n`,
        `${path}:${line} (${percent(confidence)})`,
        ...source.map((row) => `  ${shorten(row, 160)}`),
        'Does this test check it? [y]es, [N]o, [q]uit: ',
      ];
      const answer = (await ask(question.join('\n')))?.trim().toLowerCase() ?? 'q';
      if (answer.startsWith('q')) return accepted;
      if (!answer.startsWith('y')) continue;
      accepted.push({ entry, candidate });
      break;
    }
  }
  return accepted;
}
