import { groupBy } from '../../core/collections.js';
import { testCasePrefix } from '../../project/specs/ids.js';
import type { Exemption } from '../../project/code/test-file.js';
import type { Link } from './attribution/link.js';
import type { Feature } from './features.js';
import type { TestDigest } from '../../project/specs/test-digest.js';

interface PlacedExemption extends Exemption {
  path: string;
  isNeeded: boolean;
}

export interface OrphanedTests {
  orphans: Link[];
  exemptions: PlacedExemption[];
  /** References of a form that no spec uses. They most likely mean a document that was not read. */
  foreign: Link[];
}

/** Sorts the references that match no criterion into orphans, exempted ones, and those of a form that no spec uses. */
export function findOrphanedTests(
  links: readonly Link[],
  unmatched: readonly Link[],
  features: readonly Feature[],
  digests: ReadonlyMap<string, TestDigest>,
): OrphanedTests {
  const defined = features.flatMap(({ entries }) => [...entries.values()].filter(({ implied }) => !implied));
  const usedPrefixes = new Set(defined.map(({ prefix }) => prefix));
  const usedPlainly = new Set(defined.flatMap(({ prefix, key }) => (isPlain(key) ? prefix : [])));
  const unmatchedSet = new Set(unmatched);
  const holderOf = ({ path, test, line }: Pick<Link, 'path' | 'test' | 'line'>): string =>
    `${path} ${test ?? `line ${line}`}`;
  const tracing = new Set(links.filter((link) => !unmatchedSet.has(link)).map(holderOf));
  const citing = new Set(links.map(holderOf));

  // A TC id is only a label on a test that also cites a criterion itself.
  const isLabel = (link: Link): boolean => link.prefix === testCasePrefix && tracing.has(holderOf(link));
  const isForeign = ({ prefix, key }: Link): boolean =>
    prefix !== testCasePrefix && !(isPlain(key) ? usedPlainly : usedPrefixes).has(prefix);
  const faults = unmatched.filter((link) => !link.isTentative && !isLabel(link));
  const orphans = new Set(faults.filter((link) => !isForeign(link)));

  const [byKey, byTest] = [groupBy(orphans, ({ path, key }) => `${path} ${key}`), groupBy(orphans, holderOf)];
  const exemptions = [...digests].flatMap(([path, digest]) =>
    digest.exemptions.map((exemption) => {
      const { test } = exemption;
      const isOnTest = digest.tests[test ?? -1]?.kind === 'test';
      const holder = holderOf({ path, test, line: exemption.line });
      const excused = [byKey.get(`${path} ${exemption.key}`) ?? [], (isOnTest && byTest.get(holder)) || []].flat();
      for (const link of excused) orphans.delete(link);
      const marksUntracedTest = isOnTest && !citing.has(holder);
      return { ...exemption, path, isNeeded: excused.length > 0 || marksUntracedTest };
    }),
  );
  return { orphans: [...orphans], exemptions, foreign: faults.filter(isForeign) };
}

/** REQ-4, as opposed to REQ-CART-4. */
function isPlain(key: string): boolean {
  return /^[A-Z]+-[^-]+$/.test(key);
}
