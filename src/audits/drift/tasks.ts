/* What a feature's plan says of its criteria. */
import { uniq } from 'es-toolkit';
import { append } from '../../core/collections.js';
import { readChecklist } from '../../project/plans/checklist.js';
import { pathsIn } from '../../project/plans/task-rows.js';
import { isDelta, proposalOf } from '../../project/specs/deltas.js';
import type { IdGrammar } from '../../project/specs/ids.js';
import { keywordsOf, type Keywords } from '../../project/words.js';
import type { FileTree } from '../../sources/files/file-tree.js';
import type { Cache } from '../../state/cache.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import type { SpecEntry } from './features.js';
import { rootsByPlanName } from '../../project/specs/feature-roots.js';
import { rulesVersion, type Snapshot } from './reading/snapshot.js';

/** An item with a checkbox, and all that is listed under it. Unlike a milestone's task, it needs no id. */
export interface CitingTask {
  done: boolean;
  /** The keys of the criteria that it names, and its story, such as US1. */
  keys: string[];
  files: string[];
  words: Keywords;
}

/** By the root of the feature, or the folder of the OpenSpec change. */
export type Plans = ReadonlyMap<string, readonly CitingTask[]>;

export class TaskReader {
  readonly #tasks: KeyedCache<CitingTask[]>;

  constructor(
    private readonly grammar: IdGrammar,
    cache: Cache,
  ) {
    this.#tasks = new KeyedCache(cache, 'drift-tasks', `${rulesVersion} ${grammar.prefixes.join()}`);
  }

  /** With `roots`, only the plans of those features. */
  async read(tree: FileTree, snapshot: Snapshot, roots?: ReadonlySet<string>): Promise<Plans> {
    const rootOf = planRootFinder(snapshot);
    const documents = snapshot.files.filter(({ path }) => {
      const root = rootOf(path);
      return root !== undefined && (roots?.has(root) ?? true);
    });
    const plans = new Map<string, CitingTask[]>();
    const read = await this.#tasks.ofFiles(tree, documents, (path, text) => checklistTasks(path, text, this.grammar));
    for (const [path, tasks] of read) for (const task of tasks) append(plans, rootOf(path) ?? path, task);
    return plans;
  }

  save(): void {
    this.#tasks.save();
  }
}

/** Gives the key in {@link Plans} of a file that is a plan. */
export function planRootFinder({ specs, roots }: Snapshot): (path: string) => string | undefined {
  const namedRoot = rootsByPlanName(specs.keys(), roots);
  const proposals = new Map(
    [...specs.keys()].flatMap((path) => proposalOf(path) ?? []).map((folder) => [`${folder}tasks.md`, folder]),
  );
  return (path) => {
    if (!path.endsWith('.md')) return undefined;
    return /\/tasks\.md$/i.test(path) ? (proposals.get(path) ?? roots.of(path)) : namedRoot(path);
  };
}

function checklistTasks(path: string, text: string, grammar: IdGrammar): CitingTask[] {
  return readChecklist(path, text).map(({ done, source: own }): CitingTask => {
    const ids = grammar.mayOccurIn(own) ? grammar.find(own).map(({ key }) => key) : [];
    return {
      done,
      keys: uniq([...ids, ...(own.match(/(?<=\[)US\d+(?=\])/g) ?? [])]),
      files: pathsIn(own),
      words: keywordsOf(own, 40),
    };
  });
}

/** The tasks that name a criterion, or its story. */
export function tasksOf(entry: SpecEntry, plans: Plans): CitingTask[] {
  const { key } = entry;
  const story = /^AC-(US\d+)-/.exec(key)?.[1];
  const plan = planOf(entry, plans);
  if (!plan) return [];
  const places = uniq([key, story ?? key].flatMap((named) => placesByKey(plan).get(named) ?? []));
  return places.sort((a, b) => a - b).map((place) => plan[place] as CitingTask);
}

const indexes = new WeakMap<readonly CitingTask[], Map<string, number[]>>();

/** Where in the plan each key is named. */
function placesByKey(plan: readonly CitingTask[]): Map<string, number[]> {
  let index = indexes.get(plan);
  if (index) return index;
  indexes.set(plan, (index = new Map<string, number[]>()));
  for (const [place, { keys }] of plan.entries()) for (const key of keys) append(index, key, place);
  return index;
}

/** One of its tasks is open or, where none names it, no task of its feature is done. */
export function isNotYetDue(entry: SpecEntry, plans: Plans): boolean {
  const own = tasksOf(entry, plans);
  if (own.length > 0) return own.some(({ done }) => !done);
  const plan = planOf(entry, plans);
  // What an OpenSpec change proposes is due once the whole change is done.
  if (isDelta(entry.spec)) return plan?.some(({ done }) => !done) ?? true;
  return plan?.every(({ done }) => !done) ?? false;
}

function planOf({ spec, feature }: SpecEntry, plans: Plans): readonly CitingTask[] | undefined {
  return plans.get(proposalOf(spec) ?? feature.root);
}

export function isFinished(root: string, plans: Plans): boolean {
  return plans.get(root)?.every(({ done }) => done) ?? false;
}
