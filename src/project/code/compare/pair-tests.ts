/* Which test at the head is which test of the base, through moves and renames. */
import { addTo, append, groupBy } from '../../../core/collections.js';
import { jaccard, stopWords, tokenise } from '../../words.js';
import type { TestVersion } from './weakening.js';

export interface Pairing {
  /** `isSure` is false where the two are only alike. */
  pairs: { was: TestVersion; now: TestVersion; isSure: boolean }[];
  removed: TestVersion[];
  added: TestVersion[];
}

const pathOf = ({ file }: TestVersion): string => file.edit.path;

/** From the surest to the least sure. A test may turn into a helper only with its body or its name unchanged. */
const identities: ((test: TestVersion) => string | undefined)[] = [
  (test) => [pathOf(test), test.kind, ...test.titles, test.fingerprint].join('\n'),
  (test) => [pathOf(test), test.kind, test.name, test.fingerprint].join('\n'),
  (test) => [pathOf(test), test.kind, ...test.titles].join('\n'),
  (test) => [test.kind, test.name, test.fingerprint].join('\n'),
  (test) => (test.tokens.size > 1 ? [test.kind, test.fingerprint].join('\n') : undefined),
  (test) => (test.tokens.size > 1 ? test.fingerprint : undefined),
  (test) => [pathOf(test), test.name].join('\n'),
  (test) => [test.kind, ...test.titles].join('\n'),
];

export function pairTests(before: TestVersion[], after: TestVersion[]): Pairing {
  const pairs: Pairing['pairs'] = [];
  const added = new Set(after);
  let removed = before;
  const pairBy = (find: (was: TestVersion) => TestVersion | undefined, isSure: boolean): void => {
    removed = removed.filter((was) => {
      const now = find(was);
      if (now) pairs.push({ was, now, isSure });
      return !(now && added.delete(now));
    });
  };
  for (const identityOf of identities) {
    const candidates = groupBy([...added].reverse(), identityOf);
    candidates.delete(undefined);
    pairBy((was) => candidates.get(identityOf(was))?.pop(), true);
  }
  const byToken = new Map<string, TestVersion[]>();
  for (const test of added) for (const token of test.tokens) append(byToken, token, test);
  pairBy((was) => mostAlike(was, byToken, added), false);
  return { pairs, removed, added: [...added] };
}

/** A token that many tests share tells none of them apart, and following it would take quadratic time. */
export const mostTestsPerToken = 30;

function mostAlike(
  was: TestVersion,
  byToken: Map<string, TestVersion[]>,
  free: Set<TestVersion>,
): TestVersion | undefined {
  const shared = new Map<TestVersion, number>();
  for (const token of was.tokens) {
    const holders = byToken.get(token) ?? [];
    if (holders.length <= mostTestsPerToken)
      for (const now of holders) if (free.has(now) && now.kind === was.kind) addTo(shared, now);
  }
  const scored = [...shared]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 5)
    .map(([now]) => {
      const names = pathOf(now) === pathOf(was) ? jaccard(subjectWords(was), subjectWords(now)) : 0;
      return { now, score: jaccard([...was.tokens], [...now.tokens]) + names / 2 };
    });
  return scored.filter(({ score }) => score >= 0.7).sort((a, b) => b.score - a.score)[0]?.now;
}

/** The words of a name that say what is tested. */
export function subjectWords({ name }: { name: string }): string[] {
  return [...new Set(tokenise(name))].filter((word) => !/^(?:tests?|spec|should)$/.test(word) && !stopWords.has(word));
}
