import type { Node } from 'web-tree-sitter';
import type { Definition, Mark } from './model.js';
import type { SourceText } from './source-text.js';

type NodeKind = 'strings' | 'calls' | 'lambdas' | 'annotations' | 'classes' | 'functions' | 'variables' | 'handlers';

/** All that is particular to one language and its test frameworks. */
export interface Language {
  /** The NAME of the asset grammars/tree-sitter-NAME.wasm. */
  grammar: string;
  files: RegExp;
  /** The grammar's node types of each kind, separated by spaces. */
  nodes: Partial<Record<NodeKind, string>>;
  /** The callees that declare a test or a suite by its title, and those of them that may have only a body. */
  titled?: { test: RegExp; suite: RegExp; untitled?: RegExp };
  /** Whether a function is a test. `annotated` tries a pattern on the last name of each of its annotations. */
  isTest(definition: Definition, facts: TestFacts): boolean;
  /**
   * Tried on a test's or suite's call and on each annotation, written with no spaces, `"` for a string and `fn` for a
   * function: `it(",{skip:true},fn)`, `@Fact(Skip=")`. The first that matches counts.
   */
  marks: Partial<Record<Mark['kind'], RegExp>>;
  /** How a statement starts that skips the test in whose body it stands. */
  skipStatement?: RegExp;
  isFileSkipped?(source: SourceText): boolean;
  /** The callees of assertions. */
  assertion: RegExp;
  /** Those whose last argument is the matcher. */
  takesMatcher?: RegExp;
  /** The names of the calls and annotations that take a list of a test's cases, and of those that are one case. */
  table?: { list?: RegExp; row?: RegExp; inBody?(test: Node): Node[] };
  hasDocstrings?: boolean;
  /** For speed: the text at the same offsets, without the code in functions that `matters` rejects. */
  abridge?(source: SourceText, matters: (code: string) => boolean): string;
}

interface TestFacts {
  annotated: (name: RegExp) => boolean;
  /** The comments directly above it. */
  comments: string;
  fileHasTitledTests: boolean;
}
