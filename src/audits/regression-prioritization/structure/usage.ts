import { memoize } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import type { ImportGraph } from '../../../project/imports/import-graph.js';
import type { CodeUnit } from './code-units.js';

/** How likely a use of some definition is to run the changed code, and which changed definition that is. */
export interface Lead {
  chance: number;
  changed: CodeUnit;
}

export interface Usage {
  /** From 0 to 1, where 1 is the test that uses the changed code most. */
  strength: number;
  /** The name in the test that says most. */
  name: string;
  changed: CodeUnit;
}

type StringSet = Pick<ReadonlySet<string>, 'has'>;

/** The share of a definition's chance that passes to what uses it, to what holds it, and from a constructor to its class. */
const passedShare = { toUser: 0.5, toOwner: 0.1, toClass: 0.8 };
const leastChance = 0.005;
/** Where even the best test has less evidence than this, none counts in full. */
const fullEvidence = 0.01;
const runsOnUseOfClass = /^(constructor|__\w+__)$/;

/**
 * A call graph drawn from names alone. It sees through a barrel module, which makes every test import every file, since
 * a test still has to name what it uses.
 */
export class UsageGraph {
  readonly #byKey: Map<string, CodeUnit[]>;
  readonly #users = new Map<string, CodeUnit[]>();

  readonly #importersOf = memoize((path: string) => this.imports.directImportersOf(path));
  readonly #mentionsIn = memoize(
    (path: string): StringSet =>
      this.tests.get(path) ?? new Set(this.definitions.get(path)?.flatMap(({ mentions }) => [...mentions])),
  );
  /** In how many places a key is defined. Overloads count once. */
  readonly #meaningsOf = memoize((key: string) => {
    const visible = this.#byKey.get(key)?.filter(({ isAlias, isLocal }) => !isAlias && !isLocal);
    return new Set(visible?.map(({ path, owner }) => `${path} ${owner?.name ?? ''}`)).size || 1;
  });

  constructor(
    private readonly imports: ImportGraph,
    private readonly definitions: ReadonlyMap<string, CodeUnit[]>,
    /** How often each test mentions each key. */
    private readonly tests: ReadonlyMap<string, ReadonlyMap<string, number>>,
  ) {
    const all = [...definitions.values()].flat();
    this.#byKey = groupBy(all, ({ key }) => key);
    for (const user of all) for (const key of user.mentions) if (this.#byKey.has(key)) append(this.#users, key, user);
  }

  /** How much each test uses the changed definitions. Only the files in `importers` can. */
  usagesOf(changed: readonly Lead[], importers: StringSet): Map<string, Usage> {
    const leadsByKey = groupBy(this.#spread(changed, importers), ([{ key }]) => key);
    const usages = new Map<string, Usage>();
    let most = fullEvidence;
    for (const [path, mentions] of this.tests) {
      if (!importers.has(path)) continue;
      let [evidence, strongest] = [0, 0];
      let best: Omit<Usage, 'strength'> | undefined;
      for (const [key, times] of mentions) {
        let weightOfKey = 0;
        for (const [used, lead] of leadsByKey.get(key) ?? []) {
          // Squared, so that one direct call outweighs the many distant ones of a large test file.
          const weight = (lead.chance * this.#certainty(path, used)) ** 2 * Math.log2(1 + times);
          weightOfKey = Math.max(weightOfKey, weight);
          if (weight > strongest) [strongest, best] = [weight, { name: used.name, changed: lead.changed }];
        }
        evidence += weightOfKey;
      }
      if (best) usages.set(path, { strength: evidence, name: best.name, changed: best.changed });
      most = Math.max(most, evidence);
    }
    for (const usage of usages.values()) usage.strength /= most;
    return usages;
  }

  /** Gives each definition the chance of its likeliest way to the changed code. */
  #spread(start: readonly Lead[], importers: StringSet): Map<CodeUnit, Lead> {
    const leads = new Map(start.map((lead) => [lead.changed, lead]));
    const pending = new Set(leads.keys());
    for (const used of pending) {
      pending.delete(used);
      const lead = leads.get(used);
      if (!lead) continue;
      const pass = (next: CodeUnit, share: number): void => {
        const chance = lead.chance * share;
        if (chance <= (leads.get(next)?.chance ?? leastChance)) return;
        leads.set(next, { chance, changed: lead.changed });
        pending.add(next);
      };
      const runsWithClass = runsOnUseOfClass.test(used.name) || used.name === used.owner?.name;
      if (used.owner) pass(used.owner, runsWithClass ? passedShare.toClass : passedShare.toOwner);
      if (runsWithClass) continue;
      for (const user of this.#users.get(used.key) ?? []) {
        if (importers.has(user.path))
          pass(user, (user.isAlias ? 1 : passedShare.toUser) * this.#certainty(user.path, used));
      }
    }
    return leads;
  }

  /** How likely it is that this definition is meant where a file mentions its key. */
  #certainty(path: string, used: CodeUnit): number {
    const meanings = this.#meaningsOf(used.key);
    if (path === used.path) return used.isMember ? meanings ** -0.25 : 1;
    if (used.isLocal) return 0;
    const isImported = this.#importersOf(used.path).has(path);
    if (!used.isMember) return isImported ? 1 : 0.7 / meanings;
    const knowsOwner = isImported || (used.owner !== undefined && this.#mentionsIn(path).has(used.owner.name));
    return knowsOwner ? meanings ** -0.5 : 0.4 / meanings;
  }
}
