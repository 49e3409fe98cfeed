import { clamp, uniq } from 'es-toolkit';
import { compareNaturally, groupBy } from '../../../core/collections.js';
import type { GateFeature, Story } from '../documents/feature.js';
import { jaccard, keywordsOf } from '../../../project/words.js';

const [fewestModules, mostModules, storiesToSplit] = [3, 7, 5];

interface Module {
  name: string;
  stories: string[];
}

export interface Split {
  /** The documents are split already, and `modules` is how. */
  done: boolean;
  modules: Module[];
}

/** Undefined where one document a phase is enough. */
export function suggestSplit(feature: GateFeature): Split | undefined {
  const stories = storiesOf(feature);
  if (feature.splitInto.length >= fewestModules) {
    const storiesIn = (name: string): string[] =>
      uniq(feature.criteria.filter(({ path }) => path.endsWith(`${name}.md`)).flatMap(({ stories }) => stories));
    return { done: true, modules: feature.splitInto.map((name) => ({ name, stories: storiesIn(name) })) };
  }
  const declared = declaredModules(feature);
  if (declared.length >= fewestModules) return { done: false, modules: mergeSmallest(declared) };
  if (stories.length < storiesToSplit) return undefined;
  const wanted = clamp(Math.ceil(stories.length / 2), fewestModules, mostModules);
  return { done: false, modules: groupRelated(feature, stories, wanted) };
}

/** With those that only the criteria mention. */
function storiesOf({ stories, criteria }: GateFeature): Story[] {
  const byId = new Map(stories.map((story) => [story.id, story]));
  return uniq([...byId.keys(), ...criteria.flatMap((criterion) => criterion.stories)]).map(
    (id) => byId.get(id) ?? { id, text: '', module: undefined },
  );
}

function declaredModules({ stories, components }: GateFeature): Module[] {
  const members = stories.some(({ module }) => module)
    ? stories.map(({ id, module }) => ({ module, ids: [id] }))
    : components.map(({ module, serves }) => ({ module, ids: serves.flatMap((criterion) => criterion.stories) }));
  return [...groupBy(members, ({ module }) => module)].flatMap(([name, group]) =>
    name === undefined ? [] : { name, stories: uniq(group.flatMap(({ ids }) => ids)) },
  );
}

function mergeSmallest(declared: Module[]): Module[] {
  let modules = declared;
  while (modules.length > mostModules) {
    const smallest = modules.toSorted((a, b) => a.stories.length - b.stories.length).slice(0, 2);
    const name = smallest.map((module) => module.name).join(' + ');
    const stories = uniq(smallest.flatMap((module) => module.stories));
    modules = [...modules.filter((module) => !smallest.includes(module)), { name, stories }];
  }
  return modules;
}

/** Starts each module from the story least like those placed, and puts each other story with its closest. */
function groupRelated(feature: GateFeature, stories: readonly Story[], wanted: number): Module[] {
  const componentsOf = ({ id }: Story): string[] =>
    feature.components
      .filter(({ serves }) => serves.some((criterion) => criterion.stories.includes(id)))
      .map(({ name }) => name);
  const traits = stories.map((story) => ({
    id: story.id,
    components: uniq(componentsOf(story)),
    words: keywordsOf(story.text),
  }));
  type Traits = (typeof traits)[number];
  // Shared components say more than shared words.
  const likeness = (one: Traits, others: Traits[]): number =>
    Math.max(
      0,
      ...others.map((other) => 2 * jaccard(one.components, other.components) + jaccard(one.words, other.words)),
    );

  const left = new Set(traits);
  const groups: Traits[][] = [];
  while (groups.length < wanted) {
    const placed = groups.flat();
    const seed = [...left].reduce((best, story) => (likeness(story, placed) < likeness(best, placed) ? story : best));
    left.delete(seed);
    groups.push([seed]);
  }
  for (const story of left) {
    const notFull = groups.filter((group) => group.length < Math.ceil(stories.length / wanted) + 1);
    notFull.sort((a, b) => likeness(story, b) - likeness(story, a) || a.length - b.length)[0]?.push(story);
  }

  return groups
    .map((group) => group.map(({ id }) => id).sort(compareNaturally))
    .sort((a, b) => compareNaturally(a[0] ?? '', b[0] ?? ''))
    .map((ids, index) => ({ name: `module-${index + 1}`, stories: ids }));
}
