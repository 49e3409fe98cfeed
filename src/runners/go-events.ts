/* Reads the events of `go test -json`, and turns them back into the output that people know. */
import { sum, uniq } from 'es-toolkit';
import { z } from 'zod';
import { addTo, getOrAdd } from '../core/collections.js';
import { listPaths } from '../sources/files/file-tree.js';
import { toStorableFailure } from '../sources/junit/failures.js';
import { keptName } from '../sources/junit/kept-text.js';
import { LanguageRules } from '../sources/junit/language-rules.js';
import { PathIndex } from '../sources/junit/path-index.js';
import type { Project } from '../sources/junit/reports.js';
import { notFromJunit, testIdOf } from '../sources/junit/test-case.js';
import type { RunCase, RunResults } from './driver.js';

const goEvent = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  /** In place of `Package`, in the events of the build. */
  ImportPath: z.string().optional(),
  FailedBuild: z.string().optional(),
  Test: z.string().default(''),
  Output: z.string().default(''),
  Elapsed: z.number().default(0),
});

/** A test, or the package itself under the empty name. */
interface GoTest {
  name: string;
  action: string;
  ms: number;
  output: string;
}

const keptOutput = 64 * 1024;
const framing = /^\s*(?:=== [A-Z]+|--- [A-Z]+:) .*\n?/gm;

export class GoEvents {
  readonly #packages = new Map<string, { entries: GoTest[]; latest: Map<string, GoTest> }>();
  readonly #buildOutput = new Map<string, string>();

  /** `shows` is what the user's own flags ask for. */
  constructor(private readonly shows: 'failures' | 'all' | 'json') {}

  /** Gives the text to show for one line of output. */
  take(line: string): string {
    const event = parseEvent(line);
    if (!event) {
      // Before Go 1.24, a package that cannot be built may have only this line of plain text.
      const [, unbuilt] = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/.exec(line) ?? [];
      if (unbuilt !== undefined) Object.assign(this.#entryOf(unbuilt, '', false), { action: 'fail', output: line });
      return `${line}\n`;
    }
    const { Action: action, Package: name, Test: test, Output: output } = event;
    let shown = output;
    if (name === undefined) {
      const built = event.ImportPath ?? '';
      this.#buildOutput.set(built, (this.#buildOutput.get(built) ?? '') + output);
    } else {
      const entry = this.#entryOf(name, test, action === 'run');
      if (entry.output.length < keptOutput) entry.output += this.#buildOutput.get(event.FailedBuild ?? '\0') ?? output;
      if (['pass', 'fail', 'skip'].includes(action)) Object.assign(entry, { action, ms: 1000 * event.Elapsed });
      if (this.shows === 'failures') shown = this.#briefly(name, entry, action, output);
      if (action === 'pass' && test !== '') entry.output = '';
    }
    return this.shows === 'json' ? `${line}\n` : shown;
  }

  #entryOf(name: string, test: string, isNew: boolean): GoTest {
    const found = getOrAdd(this.#packages, name, () => ({ entries: [], latest: new Map<string, GoTest>() }));
    let entry = isNew ? undefined : found.latest.get(test);
    if (!entry) {
      entry = { name: test, action: 'run', ms: 0, output: '' };
      found.entries.push(entry);
      found.latest.set(test, entry);
    }
    return entry;
  }

  #briefly(name: string, entry: GoTest, action: string, output: string): string {
    const withoutStart = ({ output: text }: GoTest): string => text.replace(/^=== [A-Z]+ .*\n/gm, '');
    if (entry.name !== '') return action === 'fail' ? withoutStart(entry) : '';
    if (action !== 'fail') return output === 'PASS\n' ? '' : output;
    return (this.#packages.get(name)?.entries ?? []).filter(isUnfinished).map(withoutStart).join('');
  }

  async results({ root, workTree }: Project): Promise<RunResults | undefined> {
    if (this.#packages.size === 0) return undefined;
    const paths = await listPaths(workTree);
    const index = new PathIndex(root, paths);
    const rules = new LanguageRules(index, workTree);
    // `TestMain` has the last word on its package.
    const results: RunResults = { cases: [], setupMs: new Map(), problems: [], finalCheck: 'unit' };

    for (const [unit, { entries, latest }] of this.#packages) {
      const whole = latest.get('');
      const tests = entries.filter(({ name }) => name !== '' && !name.startsWith('Benchmark'));
      const caseOf = ({ name, ms, output }: GoTest, outcome: RunCase['outcome'], file?: string): RunCase => ({
        unit,
        titles: name === '' ? [] : name.split('/'),
        id: '',
        process: undefined,
        name: keptName(name || unit),
        ...notFromJunit,
        group: unit,
        outcome,
        // A test's time holds that of its subtests.
        durationMs: name.includes('/') ? undefined : ms,
        file,
        line: undefined,
        failure:
          outcome === 'failed'
            ? toStorableFailure({ message: '', type: '', text: output }, { index, report: '', file })
            : undefined,
      });
      const cases: RunCase[] = [];
      for (const test of tests) {
        const [file, rival] = await rules.go(unit, test.name.split('/', 1).join(''));
        cases.push(caseOf(test, outcomeOf(test, tests), rival === undefined ? file : undefined));
      }
      const ids = uniq(cases.map(testIdOf));
      const setupMs = Math.max(0, (whole?.ms ?? 0) - sum(cases.map(({ durationMs = 0 }) => durationMs)));
      for (const id of ids) addTo(results.setupMs, id, setupMs / ids.length);

      const failed = cases.some(({ outcome }) => outcome === 'failed');
      if (whole?.action === 'fail' && !failed) cases.push(caseOf(whole, 'failed'));
      const panicked = failed && entries.some(({ output }) => /^(?:panic|fatal error): /m.test(output));
      if (panicked || tests.some(isUnfinished) || (whole?.action ?? 'run') === 'run') {
        results.problems.push(`The tests of \`${unit}\` crashed, or were stopped before their end.`);
      }
      if (failed) results.seed ??= /^-test\.shuffle (\d+)/m.exec(whole?.output ?? '')?.[1];
      for (const testCase of cases) results.cases.push(testCase);
    }
    return results;
  }
}

function parseEvent(line: string): z.output<typeof goEvent> | undefined {
  try {
    return goEvent.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function isUnfinished({ name, action }: GoTest): boolean {
  return name !== '' && action === 'run';
}

function outcomeOf({ name, action, output }: GoTest, all: readonly GoTest[]): RunCase['outcome'] {
  if (action === 'pass') return 'passed';
  if (action === 'skip') return 'skipped';
  // A test fails with its subtests. That is no second failure, unless it has something of its own to say.
  const hasFailedSubtest = all.some((other) => other.action === 'fail' && other.name.startsWith(`${name}/`));
  return hasFailedSubtest && output.replace(framing, '').trim() === '' ? 'passed' : 'failed';
}
