/* One cause is one item, however many audits or lines show it. */
import { groupBy } from '../core/collections.js';
import { levels, type Finding } from './findings.js';
import { rankOf } from './rules.js';

/** Gravest first. */
export type Item = [Finding, ...Finding[]];

/** The errors and warnings, and the notices that come with an edit, by cause and gravest first. */
export function itemsOf(findings: readonly Finding[]): Item[] {
  const wanted = findings.filter(({ level, fix }) => level !== 'notice' || fix).sort(byGravity);
  const related = byCause(wanted);
  const places = groupBy(related, (item) => {
    const [{ rule, level, path }] = item;
    return item.every((other) => other.rule === rule && other.path === path) ? [rule, level, path].join('\n') : item;
  });
  // The same message in several files is one item too.
  const sameMessages = groupBy(places.values(), (items) => {
    const [{ rule, level, message }, ...others] = items.flat() as Item;
    return others.every((other) => other.message === message) ? [rule, level, message].join('\n') : items;
  });
  return [...sameMessages.values()].map((group) => group.flat(2) as Item);
}

function byGravity(a: Finding, b: Finding): number {
  return (
    Number(b.failsRun ?? false) - Number(a.failsRun ?? false) ||
    levels.indexOf(b.level) - levels.indexOf(a.level) ||
    rankOf(a.rule) - rankOf(b.rule)
  );
}

/** Joins the findings that share a cause, directly or through others, and keeps their order. */
function byCause(findings: readonly Finding[]): Item[] {
  const parents = new Map<string, string>();
  const rootOf = (cause: string): string => {
    let root = cause;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    if (root !== cause) parents.set(cause, root);
    return root;
  };
  for (const { causes: [first, ...others] = [] } of findings)
    for (const other of others)
      if (first !== undefined && rootOf(other) !== rootOf(first)) parents.set(rootOf(other), rootOf(first));
  const groups = groupBy(findings, (finding) => (finding.causes?.[0] ? rootOf(finding.causes[0]) : finding));
  return [...groups.values()] as Item[];
}
