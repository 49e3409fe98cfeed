export const risks = ['low', 'medium', 'high'] as const;
export type Risk = (typeof risks)[number];

export const efforts = ['trivial', 'small', 'medium', 'large'] as const;
export type Effort = (typeof efforts)[number];

/** How the ordering rules treat a change. */
export type Role = 'gate-fix' | 'migration' | 'scope' | 'parallel' | 'reorder';

export interface Heuristic {
  /** What a commit of this kind does, as the rest of its subject. */
  action: string;
  risk: Risk;
  effort: Effort;
  role?: Role;
}

/** The id of a change that the catalogue has no entry for, such as a user's own. */
export const uncatalogued = 'H00';

/** The ids, and the usual risk and effort of each, are those of the pytest-optimizer workflow. */
const catalogue: Record<string, [action: string, Risk, Effort, Role?]> = {
  H01: ['speed up a slow test', 'low', 'trivial'],
  H02: ['speed up a slow fixture', 'low', 'trivial'],
  H03: ['cut the cost of shared set-up', 'low', 'small'],
  H04: ['record all timings', 'low', 'trivial'],
  H05: ['steady unstable timings', 'low', 'small'],
  H06: ['measure without distortion', 'low', 'trivial'],
  H07: ['record timings as JUnit', 'low', 'small'],
  H08: ['remove an unused fixture', 'medium', 'trivial'],
  H09: ['guard fixtures requested by name', 'medium', 'trivial'],
  H10: ["widen a fixture's scope", 'medium', 'small', 'scope'],
  H11: ['merge duplicate fixtures', 'medium', 'small', 'scope'],
  H12: ['drop a needless autouse', 'high', 'medium'],
  H13: ['share set-up between parameters', 'medium', 'medium'],
  H14: ['fix marks that abort collection', 'low', 'trivial'],
  H15: ['keep a default fixture off the network', 'medium', 'medium'],
  H16: ['isolate a shared resource', 'medium', 'medium'],
  H17: ['make tests independent of their order', 'low', 'medium', 'gate-fix'],
  H18: ['make collection stable', 'low', 'small', 'gate-fix'],
  H19: ['run tests in parallel', 'medium', 'small', 'parallel'],
  H20: ['group tests among workers', 'low', 'small', 'parallel'],
  H21: ['share a session fixture between workers', 'medium', 'medium', 'parallel'],
  H22: ['narrow collection', 'low', 'medium'],
  H23: ['run recent failures first', 'low', 'trivial', 'reorder'],
  H24: ['cache a costly result between runs', 'medium', 'medium'],
  H25: ['merge duplicate tests', 'medium', 'small', 'scope'],
  H26: ['replace tmpdir with tmp_path', 'low', 'trivial', 'migration'],
  H27: ['add types to tests', 'low', 'medium', 'migration'],
  H28: ['name the fields of parameters', 'low', 'small', 'migration'],
  H29: ['give parameters ids', 'low', 'trivial', 'migration'],
  H30: ['give cases a test_id', 'low', 'small', 'migration'],
  H31: ['postpone annotations', 'low', 'trivial', 'migration'],
  H32: ['turn test classes into functions', 'medium', 'medium', 'migration'],
  H33: ['remove real sleeps', 'low', 'small'],
  H34: ['build a costly object once', 'medium', 'medium'],
  H35: ['share a temporary tree', 'low', 'small'],
  H36: ['add a factory fixture', 'low', 'small'],
  H37: ['mark slow tests', 'low', 'small'],
  H38: ['package shared fixtures', 'low', 'medium'],
  H39: ['defer a heavy import', 'low', 'trivial'],
  H40: ['add timeouts and strict markers', 'low', 'trivial'],
  H41: ['drop an unused fixture argument', 'low', 'trivial'],
  H42: ['remove an empty conftest', 'low', 'trivial'],
  H43: ['remove a mark from a fixture', 'low', 'trivial'],
  H44: ['disable a plugin', 'low', 'trivial'],
};

export function describeHeuristic(id: string): Heuristic {
  const [action, risk, effort, role] = catalogue[id] ?? ['speed up the tests', 'medium', 'small'];
  return { action, risk, effort, role };
}

export function changesOrder(role: Role | undefined): boolean {
  return role === 'parallel' || role === 'reorder';
}
