/* What a change claims, and what backs each claim up. */
import { posix } from 'node:path';
import { intersection, memoize, uniq } from 'es-toolkit';
import { append, groupBy, topScoring } from '../../core/collections.js';
import type { ClaimedTask } from '../../project/plans/claimed-tasks.js';
import { namedPaths, type FileFinder } from '../../project/plans/task-files.js';
import { taskKey, mentionReader } from '../../project/plans/task-ids.js';
import { isProductCode, isTestFile, testSubjectOf } from '../../project/roles.js';
import { idGrammar, type IdGrammar } from '../../project/specs/ids.js';
import type { ChangeFacts, RecordedResult, TracedCriterion, TracedTest } from '../../report/change-facts.js';
import type { ChangeClaims, Claim, Proof } from '../../report/claims.js';

/** The evidence for a claim. */
interface ClaimEvidence {
  /** Test files. */
  files: string[];
  /** The tests in them that the change adds or alters, and that are about the claim. */
  changed: TracedTest[];
  /** The outcomes of its other tests. */
  reported: ('passed' | 'failed')[];
  likely: string[];
  /** The files that implement it. */
  code: string[];
}

interface ClaimedFiles {
  head: FileFinder;
  changed: ReadonlySet<string>;
  missing: ReadonlyMap<ClaimedTask, string[]>;
}

/** A glob in a task may stand for a whole suite, which says nothing of the task. */
const mostFilesOfOneName = 5;

/** Tasks, then criteria. A change that has neither claims its new tests. */
export function claimsOf(
  tasks: readonly ClaimedTask[],
  facts: ChangeFacts,
  { head, changed, missing }: ClaimedFiles,
): ChangeClaims {
  const evidence = new EvidenceFinder(facts);
  const claims = [
    ...tasks.map((task): Claim => {
      const criteria = evidence.criteriaOf(task);
      const { action, written, title, plan: path, line } = task;
      const named = filesOf(task, head);
      const files = named.map((file) => ({ path: file, changed: changed.has(file) }));
      const own = { task: written || title, criteria: criteria.map(({ id }) => id), files, missing: missing.get(task) };
      return {
        kind: 'task',
        action,
        title,
        path,
        line,
        ...own,
        ...evidence.judge(evidence.ofTask(task, criteria, named)),
      };
    }),
    ...(facts.criteria ?? []).flatMap((criterion): Claim | [] => {
      const { action, id, wording: title, path, line } = criterion;
      if (!action) return [];
      const proof = evidence.judge(evidence.ofCriteria([criterion]));
      return { kind: 'criterion', action, title, path, line, task: null, criteria: [id], ...proof };
    }),
  ];
  const linked = new Set(claims.flatMap(({ tests, proof }) => (proof === 'likely-test' ? [] : tests)));
  const tests = (facts.tests ?? []).flatMap((test): Claim | [] => {
    const { name: title, path, line, isNew } = test;
    if (!isNew || linked.has(path)) return [];
    const proof = evidence.judge({ files: [path], changed: [test], reported: [], likely: [], code: [] });
    return { kind: 'test', action: 'added', title, path, line, task: null, criteria: [], ...proof };
  });
  const mutants = tallyOf(facts.mutants ?? []);
  return claims.length > 0 ? { claims, otherTests: tests, mutants } : { claims: tests, otherTests: [], mutants };
}

function tallyOf(mutants: NonNullable<ChangeFacts['mutants']>): Claim['mutants'] {
  const killed = mutants.filter(({ isKilled }) => isKilled).length;
  return mutants.length > 0 ? { killed, tried: mutants.length } : undefined;
}

/** The files that a task names, where it is clear which it means. */
function filesOf({ source }: ClaimedTask, head: FileFinder): string[] {
  return uniq(
    namedPaths(source).flatMap(({ path }) => {
      const found = head.find(path);
      return found.length <= (path.includes('*') ? mostFilesOfOneName : 1) ? found : [];
    }),
  );
}

class EvidenceFinder {
  readonly #grammar: IdGrammar;
  readonly #criteria: Map<string, TracedCriterion[]>;
  readonly #testsByFile: Map<string, TracedTest[]>;
  readonly #results: Map<string, RecordedResult>;
  readonly #filesBySubject;
  readonly #testsByLine = memoize((path: string) => {
    const byLine = new Map<number, TracedTest[]>();
    for (const test of this.#testsIn(path))
      for (const [first, last] of test.spans) for (let line = first; line <= last; line++) append(byLine, line, test);
    return byLine;
  });
  readonly #testsByTask = memoize((prefix: string) => {
    const [byTask, mentionsIn] = [new Map<string, TracedTest[]>(), mentionReader([prefix])];
    for (const test of this.facts.tests ?? [])
      for (const { first } of mentionsIn(test.name)) append(byTask, taskKey(first), test);
    return byTask;
  });

  constructor(private readonly facts: ChangeFacts) {
    this.#grammar = idGrammar(facts.idPrefixes);
    this.#criteria = groupBy(facts.criteria ?? [], ({ key }) => key);
    this.#testsByFile = groupBy(facts.tests ?? [], ({ path }) => path);
    this.#filesBySubject = groupBy(this.#testsByFile.keys(), testSubjectOf);
    this.#results = new Map(facts.results?.map((result) => [result.path, result]));
  }

  /** The ids that it cites: of a spec in its plan's folder or, for a plan with no spec beside it, of any one spec. */
  criteriaOf({ plan, source }: ClaimedTask): TracedCriterion[] {
    const isBeside = ({ path }: TracedCriterion): boolean => path.startsWith(`${posix.dirname(plan)}/`);
    return uniq(this.#grammar.find(source).map(({ key }) => key)).flatMap((key) => {
      const all = this.#criteria.get(key) ?? [];
      const own = posix.basename(plan).toLowerCase() === 'tasks.md' ? all.filter(isBeside) : all;
      return own.length === 1 ? own : [];
    });
  }

  ofCriteria(criteria: readonly TracedCriterion[]): ClaimEvidence {
    const references = criteria.flatMap((criterion) => criterion.references);
    const changed = references.flatMap(({ path, line }) => this.#testsByLine(path).get(line) ?? []);
    return {
      files: references.map(({ path }) => path),
      changed,
      reported: references.flatMap(({ outcome }) => outcome ?? []),
      likely: criteria.flatMap(({ likelyTest }) => likelyTest?.path ?? []),
      code: [],
    };
  }

  /** The tests of its criteria, those that it names, those that name it, and the changed tests of its code. */
  ofTask(task: ClaimedTask, criteria: readonly TracedCriterion[], named: readonly string[]): ClaimEvidence {
    const code = named.filter(isProductCode);
    const files = uniq([...named.filter(isTestFile), ...code.flatMap((path) => this.#changedTestsOf(path))]);
    const citing = (task.id && this.#testsByTask(task.id.prefix).get(taskKey(task.id))) ?? [];
    const traced = this.ofCriteria(criteria);
    return {
      ...traced,
      files: [...files, ...citing.map(({ path }) => path), ...traced.files],
      changed: [...files.flatMap((path) => this.#testsIn(path)), ...citing, ...traced.changed],
      code,
    };
  }

  judge(backing: ClaimEvidence): Pick<Claim, 'tests' | 'proof' | 'counts' | 'mutants'> {
    const [files, changed] = [uniq(backing.files), uniq(backing.changed)];
    const results = files.flatMap((path) => this.#results.get(path) ?? []);
    const having = (outcome: TracedTest['outcome']): number => changed.filter((one) => one.outcome === outcome).length;
    const mutants = tallyOf((this.facts.mutants ?? []).filter(({ path }) => backing.code.includes(path)));
    // A stored result is a whole file's, so its failure may be another test's, and a skipped test has not passed.
    const hasFilePassed = results.length === files.length && results.every(({ hasFailed }) => !hasFailed);
    const hasRun = changed.length === 0 || changed.some(({ isSkipped }) => !isSkipped);
    const proofs: [Proof, boolean][] = [
      ['failing', having('failed') > 0 || backing.reported.includes('failed')],
      ['red-then-green', having('red-then-green') > 0],
      ['mutants-killed', mutants !== undefined && mutants.killed === mutants.tried],
      [
        'passed',
        having('passed') > 0 || backing.reported.includes('passed') || (files.length > 0 && hasFilePassed && hasRun),
      ],
      ['likely-test', files.length === 0 && backing.likely.length > 0],
    ];
    return {
      tests: files.length > 0 ? files : uniq(backing.likely),
      proof: proofs.find(([, holds]) => holds)?.[0] ?? 'none',
      counts: {
        new: changed.filter(({ isNew }) => isNew).length,
        edited: changed.filter(({ isNew }) => !isNew).length,
        redThenGreen: having('red-then-green'),
      },
      mutants,
    };
  }

  #testsIn(path: string): TracedTest[] {
    return this.#testsByFile.get(path) ?? [];
  }

  /** The changed test files that are named after it. Of several, those that share the most folders with it. */
  #changedTestsOf(source: string): string[] {
    const subject = testSubjectOf(source);
    const foldersOf = (path: string): string[] => path.split('/').slice(0, -1);
    const namesakes = this.#filesBySubject.get(subject) ?? [];
    const isRoute = /^(?:page|route|layout)$/.test(subject);
    return topScoring(
      namesakes.filter((path) => !isRoute || foldersOf(path).at(-1) === foldersOf(source).at(-1)),
      (path) => intersection(foldersOf(path), foldersOf(source)).length,
    );
  }
}
