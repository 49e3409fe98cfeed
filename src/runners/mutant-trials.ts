/* Runs of the tests in one scratch copy, with and without a fault, and what each shows. */
import { applyMutation } from '../project/code/mutations/find-mutations.js';
import { decodeText } from '../sources/files/text.js';
import type { ScratchCopy } from '../sources/commands/scratch-copy.js';
import { isNoticed, type MutantOutcome } from './mutant-outcome.js';
import { runSelection, type FileRun, type FileSelection } from './scratch-run.js';
import { lineIn } from '../project/code/changed-lines.js';
import type { CandidateMutant } from '../project/code/mutations/choose.js';

/** The texts that stand in for the project's files during one run. */
export type Overlay = ReadonlyMap<string, string>;

const outOfTime: MutantOutcome = { status: 'not-run', reason: '`time-limit` left too little time' };

/** A mutant may take this long, and twice as long as the tests without it, before it counts as hanging. */
const graceMs = 5000;

export class MutantTrials {
  readonly #controls = new Map<string, FileRun | undefined>();
  readonly #whenBroken = new Map<string, MutantOutcome>();

  constructor(
    private readonly copy: ScratchCopy,
    private readonly command: string,
    /** The files that will be mutated, as they are on disk. */
    private readonly originals: ReadonlyMap<string, Buffer>,
    private readonly deadline: number,
  ) {
    // The run without a fault must see the same encoding as the mutants.
    for (const [path, content] of originals) this.#write(path, decodeText(content));
  }

  /** On a pull request the disk has the merge with the base, where the lines may have moved or changed. */
  overlayOf({ path, text, line, start, original, replacement }: CandidateMutant): Overlay | undefined {
    const content = this.originals.get(path);
    const onDisk = content && decodeText(content);
    const lineOnDisk = onDisk && lineIn(onDisk, text, line);
    if (!lineOnDisk) return undefined;
    const startOf = (within: string, number: number): number =>
      within.split('\n', number - 1).reduce((offset, { length }) => offset + length + 1, 0);
    const at = startOf(onDisk, lineOnDisk) + start - startOf(text, line);
    if (!onDisk.startsWith(original, at)) return undefined;
    return new Map([[path, applyMutation(onDisk, { start: at, end: at + original.length, replacement })]]);
  }

  /** Whether these tests notice a fault. They must pass without it first. */
  async judge(tests: FileSelection, fault: Overlay | undefined): Promise<MutantOutcome> {
    if (!fault) return { status: 'not-run', reason: 'the checkout has other code on that line' };
    const control = await this.control(tests);
    if (!control) return outOfTime;
    const objection = objectionTo(control);
    if (objection) return { status: 'not-run', ...objection };
    const run = await this.withFault({ ...tests, bails: true }, fault, control);
    if (!run) return outOfTime;
    if (run.ending === 'timed-out') {
      // A machine that has become busy must not pass for a hang.
      this.#controls.delete(keyOf(tests));
      const again = await this.control(tests);
      return again && again.wallMs < 1.2 * control.wallMs + graceMs / 5
        ? { status: 'timeout' }
        : this.judge(tests, fault);
    }
    // A part of the tests may fall short of a coverage threshold, with or without the fault.
    const fails = firstFailure(run) !== undefined || (run.ending !== 'succeeded' && control.ending === 'succeeded');
    if (!fails && (run.cases || !control.cases)) return { status: 'survived' };
    return { status: run.hasBuildError && !control.hasBuildError ? 'invalid' : 'killed' };
  }

  /** Tests that use a built or installed copy of a file miss every fault in it, even a syntax error. */
  async doubtThatTheyLoad(tests: FileSelection, path: string): Promise<MutantOutcome | undefined> {
    const text = decodeText(this.originals.get(path) ?? Buffer.alloc(0));
    const outcome = this.#whenBroken.get(path) ?? (await this.judge(tests, new Map([[path, `${text}\n)]}\n`]])));
    this.#whenBroken.set(path, outcome);
    if (outcome.status !== 'survived') return isNoticed(outcome) ? undefined : outcome;
    const reason = `no test loads \`${path}\`. If the tests use a built copy of it, \`test-command\` must build it`;
    return { status: 'not-run', reason };
  }

  /** The run without a fault. It is undefined if it takes so long that no mutant could follow. */
  async control(tests: FileSelection, overlay: Overlay = new Map()): Promise<FileRun | undefined> {
    const key = keyOf(tests, ...overlay.keys());
    if (!this.#controls.has(key)) {
      const run = this.#remainingMs > 0 ? await this.#run(tests, overlay, this.#remainingMs / 2) : undefined;
      this.#controls.set(key, run?.ending === 'timed-out' ? undefined : run);
    }
    return this.#controls.get(key);
  }

  /** Undefined where the time limit keeps it from starting, or cuts it short. */
  async withFault(tests: FileSelection, overlay: Overlay, control: FileRun): Promise<FileRun | undefined> {
    const [neededMs, remainingMs] = [2 * control.wallMs + graceMs, this.#remainingMs];
    if (remainingMs < control.wallMs) return undefined;
    const run = await this.#run(tests, overlay, Math.min(neededMs, remainingMs));
    return run.ending === 'timed-out' && remainingMs < neededMs ? undefined : run;
  }

  get #remainingMs(): number {
    return this.deadline - performance.now();
  }

  async #run(tests: FileSelection, overlay: Overlay, limitMs: number): Promise<FileRun> {
    for (const [path, text] of overlay) this.#write(path, text);
    const run = await runSelection(this.copy, this.command, tests, performance.now() + limitMs);
    for (const path of overlay.keys()) {
      const original = this.originals.get(path);
      if (original) this.#write(path, decodeText(original));
      else this.copy.replace(path);
    }
    return run;
  }

  #write(path: string, text: string): void {
    const hasCrlf = this.originals.get(path)?.includes('\r\n');
    this.copy.replace(path, Buffer.from(hasCrlf ? text.replaceAll('\n', '\r\n') : text));
  }
}

function keyOf(tests: FileSelection, ...replaced: string[]): string {
  return JSON.stringify([tests, replaced]);
}

function firstFailure({ cases }: FileRun): string | undefined {
  const failed = cases?.find(({ outcome }) => outcome === 'failed');
  return failed && `${failed.name}: ${failed.failure?.message ?? ''}`;
}

/** Why a run without a fault is nothing to compare a mutant with. */
function objectionTo(control: FileRun): Omit<MutantOutcome, 'status'> | undefined {
  const hasPassed = control.cases?.some(({ outcome }) => outcome !== 'skipped');
  const failure = firstFailure(control) ?? (control.ending === 'succeeded' || hasPassed ? undefined : control.error);
  if (failure !== undefined) return { reason: 'the tests fail without any fault', failure };
  return hasPassed === false ? { reason: 'the command ran no test' } : undefined;
}
