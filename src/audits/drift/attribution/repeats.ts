import { groupBy } from '../../../core/collections.js';
import { isInferred, type Link } from './link.js';

/** A doubt is none where the file's other references to the id all mean one of the candidates. */
export function settleRepeats(links: readonly Link[]): Link[] {
  const settled = new Map(
    [...groupBy(links, ({ key }) => key)].flatMap(([key, same]) => {
      const told = same.flatMap(({ meaning }) => (meaning.kind === 'told' ? meaning : []));
      const entry = told[0]?.entry;
      if (!entry || told.some((other) => other.entry !== entry)) return [];
      return [[key, { entry, isNamed: told.some(({ evidence }) => !isInferred(evidence)) }] as const];
    }),
  );
  return links.map((link) => {
    const { meaning, key, test } = link;
    const { entry, isNamed } = settled.get(key) ?? {};
    if (meaning.kind !== 'ambiguous' || !entry) return link;
    // Outside any test it lists what the file covers. A test that a name does not reach may be another spec's.
    const agrees =
      test === undefined ? meaning.candidates.includes(entry) : !isNamed && meaning.candidates[0] === entry;
    return agrees ? { ...link, meaning: { kind: 'told', entry, evidence: 'neighbouring references' } } : link;
  });
}
