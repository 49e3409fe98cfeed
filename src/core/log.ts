/** Messages about the run itself. Hosts make them inert, so they may quote untrusted text. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  /** Cheap to call often: the host decides how much of it to show. */
  progress(message: string): void;
  /** Shows what the user's test command prints, unchanged, as if they had run it themselves. */
  relay?(text: string, stream: 'stdout' | 'stderr'): void;
}

/** Collects what a run skipped, assumed or cut short. The host adds it to the report's notes. */
export class Caveats {
  readonly #notes = new Set<string>();
  #partial = false;
  #degraded = false;

  note(text: string): void {
    this.#notes.add(text);
  }

  /** Notes that evidence was left out, so that the report may be wrong and must not be committed. */
  leftOut(text: string): void {
    this.#partial = true;
    this.note(text);
  }

  /** Notes a passing failure to read what only refines a report. An earlier report may well be the better one. */
  degrade(text: string): void {
    this.#degraded = true;
    this.note(text);
  }

  get degraded(): boolean {
    return this.#degraded;
  }

  get notes(): string[] {
    return [...this.#notes];
  }

  get partial(): boolean {
    return this.#partial;
  }
}
