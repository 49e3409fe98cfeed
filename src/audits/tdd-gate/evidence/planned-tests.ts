/* Finds the tests that a plan names in the code. */
import { posix } from 'node:path';
import { maxBy, uniq } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import { belongsToTests, isDocumentation } from '../../../project/roles.js';
import { forwardSlashes } from '../../../sources/files/paths.js';
import type { PlannedTest } from '../documents/feature.js';
import { jaccard, tokenise } from '../../../project/words.js';
import type { TestDeclaration } from '../../../project/code/model.js';
import type { Code } from '../../../project/code/read-code.js';

export interface MatchedTest {
  path: string;
  test: TestDeclaration;
}

const idPattern = String.raw`[A-Z]{1,5}-(?:[A-Z]{1,4}-?)?\d{1,4}[a-z]?`;
const wholeId = new RegExp(`^${idPattern}$`);
const anyId = new RegExp(String.raw`(?<![\w-])${idPattern}(?![\w-])`, 'g');

/** Plans give a test file's path, its end, or only its name, and not always the right extension. */
export class PlannedFileFinder {
  readonly #byStem: Map<string, string[]>;

  constructor(paths: readonly string[]) {
    this.#byStem = groupBy(
      paths.filter((path) => !isDocumentation(path)),
      nameWithoutExtension,
    );
  }

  find(written: string): string[] {
    const path = posix.normalize(forwardSlashes(written));
    const namesakes = this.#byStem.get(nameWithoutExtension(path)) ?? this.#byStem.get(posix.basename(path)) ?? [];
    const choices = [
      namesakes.filter((one) => one === path),
      namesakes.filter((one) => one.endsWith(`/${path}`)),
      namesakes.filter(belongsToTests),
    ];
    return choices.find((choice) => choice.length > 0) ?? [];
  }
}

function nameWithoutExtension(path: string): string {
  return posix.parse(path).name;
}

export class TestFinder {
  readonly #byKey = new Map<string, Map<string, TestDeclaration[]>>();
  readonly #tests = new Map<string, TestDeclaration[]>();

  constructor(
    private readonly files: PlannedFileFinder,
    sources: readonly Code[],
  ) {
    for (const { path, tests: declarations } of sources) {
      const byKey = new Map<string, TestDeclaration[]>();
      const tests = declarations.filter(({ kind }) => kind === 'test');
      for (const test of tests) {
        for (const key of uniq(keysOf(test))) append(byKey, key, test);
        // Naming a suite names its tests.
        for (const key of uniq(test.titles.slice(0, -1).flatMap(namesOf))) append(byKey, `suite:${key}`, test);
      }
      this.#tests.set(path, tests);
      this.#byKey.set(path, byKey);
    }
  }

  /** `missing` holds a clause for each thing that the row plans and the code lacks. */
  find(planned: PlannedTest): { found: MatchedTest[]; missing: string[]; mayBeRenamed?: boolean } {
    const paths = planned.files.flatMap((file) => this.files.find(file));
    const lookUp = (name: string): MatchedTest[] => {
      const key = wholeId.test(name) ? name : nameKey(name.replace(/^\S+\.\w+::/, ''));
      const under = (wanted: string): MatchedTest[] =>
        paths.flatMap((path) => (this.#byKey.get(path)?.get(wanted) ?? []).map((test) => ({ path, test })));
      const own = under(key);
      return own.length > 0 ? own : under(`suite:${key}`);
    };
    const whole = planned.names.length === 0 ? [] : lookUp(planned.title);
    const found = whole.length > 0 ? whole : planned.names.flatMap(lookUp);
    // A manual check needs no code, though it may have some.
    if (planned.type === 'manual' || whole.length > 0) return { found, missing: [] };

    if (planned.files.length === 0 || planned.names.length === 0) {
      const lacking = planned.files.length === 0 ? 'test file' : 'test';
      return {
        found,
        missing: planned.criteria.length > 0 ? [`the plan's row at line ${planned.line} names no ${lacking}`] : [],
      };
    }
    if (paths.length === 0) return { found, missing: planned.files.map((file) => `there is no test file \`${file}\``) };
    const absent = planned.names.filter((name) => lookUp(name).length === 0);
    const declared = paths.flatMap((path) => this.#tests.get(path) ?? []);
    const closest = absent.map((name) => closestTo(name, declared));
    const missing = absent.map((name, index) => {
      const hint = closest[index] === undefined ? '' : ` (is it \`${closest[index]}\`?)`;
      return `\`${planned.files.join('`, `')}\` has no test \`${name}\`${hint}`;
    });
    return { found, missing, mayBeRenamed: closest.some(Boolean) };
  }
}

/** A test goes by its own name, or by that after the names of any of the suites around it. */
function keysOf({ name, titles }: TestDeclaration): string[] {
  return [...namesOf(name), ...titles.map((_, index) => nameKey(titles.slice(index).join(' ')))];
}

/** "TC-05 (AC-2): accepts P" also goes by `TC-05` and by "accepts P", and `test_tc_05_x` by `TC-05`. */
function namesOf(title: string): string[] {
  const inName = /^test_?([a-z]{1,5})_?(\d{1,4}[a-z]?)(?:_|$)/i.exec(title);
  const ids = inName ? [`${inName[1]?.toUpperCase() ?? ''}-${inName[2] ?? ''}`] : (title.match(anyId) ?? []);
  return [nameKey(title), ...(ids.length > 0 ? [...ids, nameKey(title.replace(anyId, ' '))] : [])];
}

/** The test that shares most of its words with a planned name. It is only ever a hint, never evidence. */
function closestTo(name: string, tests: readonly TestDeclaration[]): string | undefined {
  const wordSet = (text: string): string[] => uniq(tokenise(text)).filter((word) => !/^(?:test|should)$/.test(word));
  const planned = wordSet(name);
  const likeness = (test: TestDeclaration): number => jaccard(planned, wordSet(test.name));
  const best = maxBy(tests, likeness);
  return best && likeness(best) >= 0.5 ? best.name : undefined;
}

/** A name without its spelling: `test_refuses_empty`, `testRefusesEmpty` and "refuses empty" are the same. */
function nameKey(name: string): string {
  // Word breaks differ too, as in `OAuth` and `oauth`. Only those between numbers matter.
  return (
    tokenise(name)
      .join(' ')
      .replace(/^test |(?<!\d) | (?!\d)/g, '') || name
  );
}
