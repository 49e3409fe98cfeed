/** A changed file, before and after. The side on which it does not exist is empty. */
export interface Edit {
  path: string;
  /** Where the change renames it. */
  previousPath?: string;
  before: string;
  after: string;
}
