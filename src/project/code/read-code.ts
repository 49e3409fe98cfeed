import { findDefinitions } from './definitions.js';
import type { Definition, TestDeclaration } from './model.js';
import { withSyntax } from './parse.js';
import type { SourceText } from './source-text.js';
import { findTests } from './tests.js';

/** A source file's tests and definitions as plain data. `readChecks` gives the assertions, and `withSyntax` the tree. */
export interface Code {
  path: string;
  /** With its comments and strings. */
  source: SourceText;
  /** With its suites. */
  tests: TestDeclaration[];
  definitions: Definition[];
}

export function readCode(path: string, text: string): Promise<Code> {
  return withSyntax(path, text, (file) => ({
    path,
    source: file.source,
    tests: findTests(file),
    definitions: findDefinitions(file),
  }));
}
