/* Business code that a commit adds with no test before or beside it. */
import { uniq } from 'es-toolkit';
import { addTo } from '../../../core/collections.js';
import { enumerateAsCode, shortSha } from '../../../core/wording.js';
import type { Edit } from '../../../project/code/edit.js';
import { countInlineTests } from '../../../project/code/languages/rust.js';
import type { Definition } from '../../../project/code/model.js';
import type { Code } from '../../../project/code/read-code.js';
import { sliceLines, type SourceText } from '../../../project/code/source-text.js';
import type { Classifier } from '../../../project/commits/classifier.js';
import { belongsToTests, isProductCode, isTestFile, testSubjectOf } from '../../../project/roles.js';
import { causeOf, type Finding } from '../../../report/findings.js';
import { subjectOf } from '../../../sources/history/commits.js';
import { parseEdits, type ParsedEdit, type CommitEdits } from './versions.js';

interface Addition {
  path: string;
  line: number;
  /** Of the functions that it defines. */
  names: string[];
}

const keepsBehaviour =
  /^(?:refactor|chore|docs?|style|build|ci|perf|tests?|types?|deps|release)\b[^:]{0,40}:|\b(?:refactor\w*|revert\w*|renam\w+|extract\w*|simplif\w+|clean ?up|inline[sd]?|lint\w*|typing|type hints?|annotations?|imports?|builds?|docs|mypy|typos?|optimi[sz]\w+|speed ?up|perf|performance|faster|deprecat\w+|remove[sd]?|drop|move[sd]?|bump|release)\b/i;
const declaresFeature = /^(?:feat|feature)(?:\((?!types?|build|deps|ci|docs?|lint)[^()]*\))?!?:/i;
const suggestsBehaviour =
  /^(?:[^:]{1,30}: )?(?:add|implement|introduce|support|allow|permit|handle|detect|prevent|validate)(?:e?[sd])?\b(?! back)/i;
const branch = /\b(?:if|elif|for|while|case|throw|raise|catch|except)\b(?! [\w.]*TYPE_CHECKING)/g;
const operation = /[(=.[+*/?-]|&&|\|\|/g;
const inert =
  /^(?:(?:import|from|(?:export )?(?:type|interface))\b|@|<|(?:console|log|logger|_LOGGER)\.|print\()|\brequire\(|version|^[\w-]+=[{"]/i;
const testKit = /(^|\/)(test-?(kit|utils?|helpers?|support)|conformance)\//i;
const doctest = /^[ \t]*>>> /gm;

/**
 * `standing` holds the base's test files that are named after a changed source file, by path. Tests in a later commit
 * may reach the code without naming it, so any of them makes the finding a notice.
 */
export async function findUntestedCode(
  commits: readonly CommitEdits[],
  standing: ReadonlyMap<string, string>,
  classify: Classifier,
): Promise<Finding[]> {
  const tested = new Set<string>();
  // Of the tests so far. The words are those of the standing tests too.
  const subjects = new Set<string>();
  const normalisedTests: string[] = [];
  const words = new WordCounts();
  for (const text of standing.values()) words.add(text);
  const findings: Finding[] = [];

  for (const [index, { commit, edits, paths }] of commits.entries()) {
    for (const { path, after } of edits.filter((edit) => belongsToTests(edit.path))) {
      subjects.add(testSubjectOf(path));
      normalisedTests.push(after.replace(/[-_]/g, '').toLowerCase());
      words.add(after);
    }
    if (paths.some((path) => belongsToTests(path) || testKit.test(path)) || edits.some(addsInlineTest)) {
      for (const path of paths) tested.add(path);
      continue;
    }
    const subject = subjectOf(commit.message);
    // A body that mentions tests nearly always says which of the existing ones covers the commit.
    if (keepsBehaviour.test(subject) || /\b(?:un)?test/i.test(commit.message.slice(subject.length))) continue;

    const untested = additionsOf(
      await parseEdits(edits.filter(({ path }) => isProductCode(path))),
      subject,
      classify(commit.message).corrective,
    );
    const isTested = ({ path, names }: Addition): boolean => {
      const topic = testSubjectOf(path);
      return (
        subjects.has(topic) ||
        names.some((name) => words.of(name) > 0) ||
        normalisedTests.some((text) => text.includes(topic))
      );
    };
    // A test of any part will do: the rest is often the wiring of that part.
    const candidates = untested.filter(({ path }) => !tested.has(path));
    const first = candidates.find(({ names }) => names.length > 0) ?? candidates[0];
    if (!first || untested.some(isTested)) continue;
    const names = uniq(untested.flatMap((addition) => addition.names));
    const what = names.length > 0 ? `adds ${enumerateAsCode(names, 3)}` : 'changes behaviour';
    const later = commits.slice(index + 1).flatMap((step) => step.edits.filter(({ path }) => belongsToTests(path)));
    const followed = later.some(
      ({ path, after }) =>
        testSubjectOf(path) === testSubjectOf(first.path) || names.some((name) => after.includes(name)),
    );
    findings.push({
      rule: 'code-before-test',
      level: followed || later.some(({ path }) => isTestFile(path)) ? 'notice' : 'warning',
      message: `Commit ${shortSha(commit.sha)} ${what} with no test before or beside it${followed ? '; tests came in a later commit' : ''}.`,
      path: first.path,
      line: first.line,
      commit: commit.sha,
      subject,
      causes: [causeOf('untested-code', first.path)],
    });
  }
  return findings;
}

function addsInlineTest({ before, after }: Edit): boolean {
  return countInlineTests(after) > countInlineTests(before) || growth(doctest, before, after) > 0;
}

function growth(pattern: RegExp, before: string, after: string): number {
  return (after.match(pattern)?.length ?? 0) - (before.match(pattern)?.length ?? 0);
}

/**
 * The less a commit's subject says that behaviour changes, the more its code must show it. Code that only moves, or
 * replaces other code, shows nothing.
 */
function additionsOf(files: readonly ParsedEdit[], subject: string, isFix: boolean): Addition[] {
  const before = files.map((file) => file.before.source.code).join('\n');
  const after = files.map((file) => file.after.source.code).join('\n');
  const oldFunctions = files.flatMap((file) => functionsOf(file.before));
  const knownNames = new Set(oldFunctions.map(({ name }) => name));
  const knownLines = new Set(files.flatMap((file) => logicOf(file.before.source)).map(({ code }) => code));
  const keptLines = new Set(files.flatMap((file) => logicOf(file.after.source)).map(({ code }) => code));

  const additions = files.flatMap(({ after: file }) => {
    const { path, source } = file;
    const added = functionsOf(file).filter(({ name }) => !knownNames.has(name));
    const line = (added[0] ?? logicOf(source).find(({ code }) => !knownLines.has(code)))?.line;
    return line === undefined ? [] : { path, line, names: uniq(added.map(({ name }) => name)) };
  });
  const definesMore = files.flatMap((file) => functionsOf(file.after)).length > oldFunctions.length;
  const branchesMore = growth(branch, before, after) > 0;
  if (declaresFeature.test(subject)) {
    // New types and new names leave the operations as they were.
    const [was, is] = [[...knownLines].join('\n'), [...keptLines].join('\n')];
    const hasNewNumber = uniq(is.match(/\b\d+/g) ?? []).some((number) => !was.includes(number));
    return definesMore || branchesMore || hasNewNumber || growth(operation, was, is) > 0 ? additions : [];
  }
  if (isFix) {
    // A function that the fix itself calls may only give a name to what was there.
    const words = new WordCounts().add(after);
    const isForOthers = (name: string): boolean => words.of(name) === 1;
    return branchesMore || (definesMore && additions.some(({ names }) => names.some(isForOthers))) ? additions : [];
  }
  if (suggestsBehaviour.test(subject)) return definesMore || branchesMore ? additions : [];

  const gained = [...keptLines].filter((code) => !knownLines.has(code)).length;
  const lost = [...knownLines].filter((code) => !keptLines.has(code)).length;
  if (!definesMore || gained < 3 * lost) return [];
  return additions.filter(({ names }) => names.some((name) => !name.startsWith('_')));
}

/** The lines that do something, without their comments, strings and layout. */
function logicOf(source: SourceText): { code: string; line: number }[] {
  return source.lineStarts
    .map((_, index) => ({ code: sliceLines(source, 'code', index + 1).trim(), line: index + 1 }))
    .filter(({ code }) => /[(=]|\breturn\b/.test(code) && !inert.test(code))
    .map(({ code, line }) => ({ code: code.replace(/[\s;,]/g, ''), line }));
}

/** A constructor, or a callback in an object of options, is no new behaviour by itself. */
function functionsOf({ definitions, source }: Code): Definition[] {
  return definitions.filter(
    ({ kind, name, offset, isMember }) =>
      kind === 'function' && name !== 'constructor' && !(isMember && source.code[offset + name.length] === ':'),
  );
}

/** How often each name stands as a whole word in some texts. Searching them for each name would take quadratic time. */
class WordCounts {
  readonly #counts = new Map<string, number>();

  add(text: string): this {
    for (const word of text.match(/[\p{L}\w]+/gu) ?? []) addTo(this.#counts, word);
    return this;
  }

  /** Signs around a name, as in `valid?` or `$find`, are no part of the word. */
  of(name: string): number {
    return this.#counts.get(name.replace(/^[$#]+|[?!=$]+$/g, '')) ?? 0;
  }
}
