/** How a language writes what a mutation puts in. A language that is not listed here is taken to be like C. */
export interface Dialect {
  /** A condition with a fixed value. */
  fixed(value: boolean, condition: string): string;
  /** What stands in the place of a statement that is dropped. */
  without(statement: string): string;
  /** A value that any function may return. */
  nothing?: string;
  /** A function's last expression is its value. */
  returnsLast?: boolean;
}

const likeC: Dialect = { fixed: (value) => String(value), without: () => '{}' };

/** The compiler refuses a name that is unused, or is declared or narrowed by a condition that is gone. */
const compiled: Dialect = {
  ...likeC,
  fixed: (value, condition) => (value ? `(true || (${condition}))` : `(false && (${condition}))`),
};

const unreached = (statement: string): string => `if false { ${statement} }`;
const typescript: Dialect = { ...likeC, nothing: 'null as never' };

const dialects: Record<string, Dialect> = {
  javascript: { ...likeC, nothing: 'null' },
  typescript,
  tsx: typescript,
  python: { fixed: (value) => (value ? 'True' : 'False'), without: () => 'pass', nothing: 'None' },
  ruby: { ...likeC, without: () => 'nil', nothing: 'nil', returnsLast: true },
  php: { ...likeC, nothing: 'null' },
  go: { ...compiled, without: unreached },
  rust: { ...compiled, without: unreached, returnsLast: true },
  java: compiled,
  kotlin: { ...compiled, without: () => 'Unit' },
  'c-sharp': { ...compiled, nothing: 'default' },
};

export function dialectOf(grammar: string): Dialect {
  return dialects[grammar] ?? likeC;
}
