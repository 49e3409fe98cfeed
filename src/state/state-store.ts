/** The stored files at one moment. Paths have forward slashes, and begin with a folder of the audit's own. */
export interface StateSnapshot {
  /** The paths under a folder such as `runs/`, sorted. */
  list(folder: string): Promise<string[]>;
  /** A path that is not stored is absent from the result. */
  read(paths: readonly string[]): Promise<Map<string, Buffer>>;
}

export interface StateChange {
  /** A few words on what this stores; on a branch, the commit's message. */
  summary: string;
  write: Map<string, Buffer>;
  remove?: string[];
  /** Forget earlier versions too, so that the store stays small. */
  compact?: boolean;
}

export type StateUpdate = { outcome: 'stored' } | { outcome: 'unchanged' } | { outcome: 'refused'; reason: string };

export interface UpdateOptions {
  /**
   * The change tidies up after this store's last write, as the next writer will after its own. So it may start from
   * what that write left, and be left undone if it loses a race.
   */
  housekeeping?: boolean;
}

/** What is kept between runs, in a folder or on a branch. */
export interface StateStore {
  /** Where it is, for messages. */
  readonly location: string;
  snapshot(): Promise<StateSnapshot>;
  /**
   * Applies the change that `plan` makes of the current files: all of it or none. After losing a race to another
   * writer, it calls `plan` again with the new files. A store that may not be written refuses, and does not throw.
   */
  update(
    plan: (current: StateSnapshot) => Promise<StateChange | undefined>,
    options?: UpdateOptions,
  ): Promise<StateUpdate>;
}
