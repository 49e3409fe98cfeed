/** Messages about the run itself. Hosts make them inert, so they may quote untrusted text. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  /** Cheap to call often: the host decides how much of it to show. */
  progress(message: string): void;
  /** Shows what the user's test command prints, unchanged, as if they had run it themselves. */
  relay?(text: string, stream: 'stdout' | 'stderr'): void;
}
