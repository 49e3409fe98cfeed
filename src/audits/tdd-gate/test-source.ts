import { splitSource, type SourceText } from '../../project/code/source-text.js';
import { findDeclarations, type TestDeclaration } from '../../project/code/declarations.js';

export interface DeclaredTest extends TestDeclaration {
  /** The names of the suites around it, outermost first, and then its own. */
  titles: string[];
}

export interface TestSource {
  path: string;
  source: SourceText;
  /** With its suites. */
  declarations: DeclaredTest[];
}

export function readTestSource(path: string, text: string): TestSource {
  const source = splitSource(path, text);
  const declarations: DeclaredTest[] = [];
  for (const declaration of findDeclarations(path, source)) {
    const around = declarations[declaration.parent ?? -1]?.titles ?? [];
    declarations.push({ ...declaration, titles: [...around, declaration.name] });
  }
  return { path, source, declarations };
}
