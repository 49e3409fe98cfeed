import { posix } from 'node:path';
import { chunk, memoize, partition, uniq } from 'es-toolkit';
import { isSavedReport } from '../../../report/saved-file.js';
import { isMarkdown } from '../../../project/roles.js';
import { selectFiles, type FileTree, type TreeFile } from '../../../sources/files/file-tree.js';
import { appliedPath, applyDeltas, isDelta, proposalOf } from '../../../project/specs/deltas.js';
import { isFeatureFile } from '../../../project/specs/gherkin.js';
import { idMatcher, idTracesIn, type IdTraces } from '../../../project/specs/id-traces.js';
import { idGrammar, testCasePrefix, type IdGrammar } from '../../../project/specs/ids.js';
import { readSpec, type SpecDocument } from '../../../project/specs/spec-document.js';
import { mayDefineSteps, readStepPatterns, type StepPattern } from '../../../project/specs/step-definitions.js';
import { mayHaveTitles, titlePrefix } from '../../../project/specs/unlabelled.js';
import type { Cache } from '../../../state/cache.js';
import { KeyedCache } from '../../../state/keyed-cache.js';
import { FeatureRoots, rootsByPlanName } from '../../../project/specs/feature-roots.js';
import { specSearches, testMatcher, type SpecSearch } from '../../../project/specs/selection.js';
import { readTests } from './read-tests.js';
import { emptyDigest, type TestDigest } from '../../../project/specs/test-digest.js';
import { keywordsOf, type Keywords } from '../../../project/words.js';

export interface Spec extends SpecDocument {
  /** The words of each criterion and test case, by key. */
  words: Map<string, Keywords>;
}

/** The specs and tests of the project at one moment. */
export interface Snapshot {
  files: TreeFile[];
  isSpec: (path: string) => boolean;
  isTest: (path: string) => boolean;
  roots: FeatureRoots;
  /** With each feature's test-cases.md. */
  specs: Map<string, Spec>;
  /** Every test file. Its digest is empty until it is read. */
  tests: Map<string, TestDigest>;
  testFiles: TreeFile[];
  /** By root: the source files that the feature's own documents name, as they spell them. */
  listedFiles: Map<string, string[]>;
  featureFiles: FeatureFiles;
}

/** The specs, and the test files that are yet to be read. */
export interface SpecSurvey extends Pick<Snapshot, 'files' | 'isSpec' | 'roots' | 'specs' | 'testFiles'> {
  tree: FileTree;
}

/** The Gherkin files that are specs, and what can execute them. */
interface FeatureFiles {
  digests: Map<string, TestDigest>;
  stepPatterns: StepPattern[];
  /** Karate needs no step definitions. */
  hasBuiltInSteps: boolean;
}

/** Raise it when specs or tests are read or attributed differently, so that nothing cached before is used. */
export const rulesVersion = 8;
const testCasesFile = /(?:^|\/)test[-_]?cases\.md$/i;
const planningFile = /(?:^|\/)(?:tasks|plan|design|test-plan|tasks\/[^/]+)\.md$/i;

const specsPerBatch = 8;

/** Whether a file would be read as a plan or as test cases, if it belongs to a feature. */
export function isFeatureDocument(path: string): boolean {
  return testCasesFile.test(path) || planningFile.test(path) || /-(?:plan|tasks)\.md$/.test(path);
}

export class SnapshotReader {
  readonly grammar: IdGrammar;
  readonly specs: KeyedCache<Spec>;
  readonly #listings: KeyedCache<string[]>;
  readonly #steps: KeyedCache<StepPattern[]>;
  readonly #traces: KeyedCache<IdTraces>;
  readonly #titled: KeyedCache<boolean>;
  /** Both remember their answers: the head, the base and the history have much the same paths. */
  readonly #searches: SpecSearch[];
  readonly #isTest: (path: string) => boolean;
  readonly #tests: Record<'ids' | 'titles', KeyedCache<TestDigest>>;
  #withTitles: boolean | undefined;

  constructor(settings: { prefixes: string[]; specs?: string[]; tests?: string[] }, cache: Cache) {
    this.grammar = idGrammar(uniq([...settings.prefixes, testCasePrefix]));
    this.#searches = specSearches(settings.specs).map((search) => ({ ...search, isSpec: memoize(search.isSpec) }));
    this.#isTest = memoize(testMatcher(settings.tests));
    const scope = `${rulesVersion} ${this.grammar.prefixes.join()}`;
    this.specs = new KeyedCache(cache, 'drift-specs', scope);
    this.#tests = {
      ids: new KeyedCache(cache, 'drift-tests', scope),
      titles: new KeyedCache(cache, 'drift-titled-tests', scope),
    };
    this.#traces = new KeyedCache(cache, 'drift-traces', scope);
    this.#titled = new KeyedCache(cache, 'drift-titled-specs', scope);
    this.#listings = new KeyedCache(cache, 'drift-listings', '');
    this.#steps = new KeyedCache(cache, 'drift-steps', String(rulesVersion));
  }

  /** Undefined if no spec defines a criterion. The open OpenSpec changes that hold any of `changedPaths` are read too. */
  async survey(tree: FileTree, changedPaths: readonly string[] = []): Promise<SpecSurvey | undefined> {
    const files = await tree.list();
    const proposals = new Set(changedPaths.flatMap((path) => proposalOf(path) ?? []));
    for (const { isSpec, accepts } of this.#searches) {
      const isProposed = (path: string): boolean =>
        proposals.has(proposalOf(path) ?? '') && isDelta(path) && isSpec(appliedPath(path));
      const found = await selectFiles(tree, (path) => isSpec(path) || (proposals.size > 0 && isProposed(path)));
      const own = new Map([...(await this.#readSpecs(tree, found))].filter(([, spec]) => accepts(spec)));
      if (![...own.values()].some(({ criteria }) => criteria.length > 0)) continue;
      const roots = new FeatureRoots(own.keys());
      const testCases = files.filter(({ path }) => testCasesFile.test(path) && roots.of(path) !== undefined);
      const specs = applyDeltas(new Map([...own, ...(await this.#readSpecs(tree, testCases))]));
      const testFiles = await selectFiles(tree, (path) => (specs.has(path) ? isFeatureFile(path) : this.#isTest(path)));
      // The first survey decides, so that a change's base and head are read alike.
      this.#withTitles ??= [...specs.values()].some(({ criteria }) => criteria.some(isTitled));
      return { tree, files, isSpec, roots, specs, testFiles };
    }
    return undefined;
  }

  async surveyWithoutSpecs(tree: FileTree, isSpec: SpecSurvey['isSpec']): Promise<SpecSurvey> {
    const [files, testFiles] = [await tree.list(), await selectFiles(tree, this.#isTest)];
    return { tree, files, isSpec, roots: new FeatureRoots([]), specs: new Map(), testFiles };
  }

  /**
   * Parses only until it finds a criterion, and gives a survey with no specs. Undefined if there is none, or if one of
   * the `touched` paths may be a spec.
   */
  async findSpecs(
    tree: FileTree,
    touched: readonly string[],
  ): Promise<{ survey: SpecSurvey; specFiles: TreeFile[] } | undefined> {
    for (const { isSpec, accepts } of this.#searches) {
      if (touched.some(isSpec)) break;
      const found = await selectFiles(tree, isSpec);
      for (const some of chunk(found, specsPerBatch)) {
        const specs = [...(await this.#readSpecs(tree, some)).values()];
        if (!specs.some((spec) => accepts(spec) && spec.criteria.length > 0)) continue;
        const survey = { ...(await this.surveyWithoutSpecs(tree, isSpec)), files: [] };
        return { survey, specFiles: found };
      }
    }
    return undefined;
  }

  async mayHaveTitles(tree: FileTree, specs: readonly TreeFile[]): Promise<boolean> {
    return [...(await this.#titled.ofFiles(tree, specs, (_, text) => mayHaveTitles(text))).values()].includes(true);
  }

  /** Reads all but the test files. */
  async read({ tree, ...found }: SpecSurvey): Promise<Snapshot> {
    const { files, roots, specs } = found;
    const [scenarios, testFiles] = partition(found.testFiles, ({ path }) => specs.has(path));
    const tests = new Map(testFiles.map(({ path }) => [path, emptyDigest]));
    const digests = await this.digests(tree, scenarios);
    const featureFiles = await this.#readFeatureFiles(tree, digests.size > 0 ? files : [], digests);
    const listedFiles = await this.#readListings(tree, files, specs, roots);
    return { ...found, isTest: this.#isTest, testFiles, tests, listedFiles, featureFiles };
  }

  digests(tree: FileTree, files: readonly TreeFile[]): Promise<Map<string, TestDigest>> {
    const withTitles = this.#withTitles === true;
    const reading = { of: 'citations', prefixes: this.grammar.prefixes, withTitles } as const;
    return readTests(tree, files, this.#tests[withTitles ? 'titles' : 'ids'], reading);
  }

  /** The test files that may cite these definitions. It parses none, so it also gives some that do not. */
  async testsThatMayCite(
    tree: FileTree,
    { testFiles }: Snapshot,
    definitions: readonly { key: string; prefix: string }[],
  ): Promise<string[]> {
    if (definitions.length === 0) return [];
    if (definitions.some(isTitled)) return testFiles.map(({ path }) => path);
    const mayCite = idMatcher(definitions.map(({ key }) => key));
    const traces = await this.#traces.ofFiles(tree, testFiles, (_, text) => idTracesIn(text, this.grammar));
    return [...traces].flatMap(([path, own]) => (mayCite(own) ? path : []));
  }

  parse(path: string, text: string): Spec {
    // Its wordings are slices, which would keep the whole text in memory.
    const document = structuredClone(readSpec(path, isSavedReport(text) ? '' : text, this.grammar));
    const words = new Map(
      [...document.criteria, ...document.testCases].map(({ key, wording }) => [key, keywordsOf(wording)]),
    );
    return { ...document, words, criteria: testCasesFile.test(path) ? [] : document.criteria };
  }

  save(): void {
    for (const memo of [
      this.specs,
      this.#listings,
      this.#steps,
      this.#traces,
      this.#titled,
      ...Object.values(this.#tests),
    ])
      memo.save();
  }

  #readSpecs(tree: FileTree, files: readonly TreeFile[]): Promise<Map<string, Spec>> {
    return this.specs.ofFiles(tree, files, (path, text) => this.parse(path, text));
  }

  async #readFeatureFiles(
    tree: FileTree,
    files: readonly TreeFile[],
    digests: FeatureFiles['digests'],
  ): Promise<FeatureFiles> {
    const sources = files.filter(({ path }) => mayDefineSteps(path));
    const patterns = await this.#steps.ofFiles(tree, sources, (_, text) => readStepPatterns(text));
    const hasBuiltInSteps = files.some(({ path }) => posix.basename(path) === 'karate-config.js');
    return { digests, stepPatterns: [...patterns.values()].flat(), hasBuiltInSteps };
  }

  async #readListings(
    tree: FileTree,
    files: readonly TreeFile[],
    specs: Map<string, Spec>,
    roots: FeatureRoots,
  ): Promise<Map<string, string[]>> {
    const namedRoot = rootsByPlanName(specs.keys(), roots);
    const rootOf = (path: string): string | undefined =>
      specs.has(path) || planningFile.test(path) ? roots.of(path) : namedRoot(path);
    const documents = files.filter(({ path }) => isMarkdown(path) && rootOf(path) !== undefined);

    const listed = new Map<string, string[]>();
    for (const [path, names] of await this.#listings.ofFiles(tree, documents, (_, text) => sourceFilesNamedIn(text))) {
      const root = rootOf(path) ?? path;
      listed.set(root, (listed.get(root) ?? []).concat(names));
    }
    return listed;
  }
}

function isTitled({ prefix }: { prefix: string }): boolean {
  return prefix === titlePrefix;
}

function sourceFilesNamedIn(text: string): string[] {
  const names = new Set<string>();
  for (const { index, 0: extension } of text.matchAll(
    /\.(?:py|go|[cm]?[jt]sx?|java|kt|swift|php|rb|cs|rs|feature|exs|dart)\b/g,
  )) {
    let start = index;
    while (start > index - 200 && start > 0 && !' \n\t`\'"([|*,:<'.includes(text.charAt(start - 1))) start--;
    const name = text.slice(start, index) + extension;
    names.add(name.replace(/^\.?\//, ''));
  }
  // A slice would keep the whole document in memory.
  return JSON.parse(JSON.stringify([...names])) as string[];
}
