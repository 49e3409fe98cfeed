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

  /** Notes a temporary failure to read what only refines a report. An earlier report may well be the better one. */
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
