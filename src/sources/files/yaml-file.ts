import { Composer, CST, Document, isMap, isNode, isScalar, Lexer, LineCounter, Parser, visit } from 'yaml';
import { messageOf, UsageError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { maxAliases, maxNesting, nestingError, refuseDeepData, refuseOversized } from './limits.js';
import { withoutCodeFence, withPlainSpaces } from './text.js';

export interface YamlFile {
  data: unknown;
  /** The line of the value at this key path, or of the nearest thing that holds it. */
  lineOf(keys: readonly PropertyKey[]): number;
}

/**
 * Parses YAML, and so also JSON. A syntax error is a {@link UsageError} that names the line. The
 * `failsafe` schema keeps every value as text, so that a SHA such as 12e4567 does not become a number.
 */
export function parseYamlFile(path: string, text: string, schema: 'core' | 'failsafe' = 'core'): YamlFile {
  refuseOversized(path, text.length);
  const lineCounter = new LineCounter();
  const placeOf = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`;
  // The library's own check for repeated keys is quadratic.
  const composer = new Composer({ schema, merge: true, logLevel: 'silent', uniqueKeys: false });
  const tokens = tokensWithinLimits(withPlainSpaces(withoutCodeFence(text)), path, lineCounter);
  const [document = new Document(), ...others] = composer.compose(tokens, true, text.length);
  const second = others.find(({ contents }) => !isScalar(contents) || contents.source !== '');
  const [mistake] = [
    ...document.errors.map(({ pos, message }) => ({ offset: pos[0], message })),
    ...repeatedKeys(document),
    ...(second ? [{ offset: second.range[0], message: 'A second document starts here' }] : []),
  ];
  if (mistake) throw new UsageError(`${placeOf(mistake.offset)}: ${mistake.message}.`, 'Fix the syntax on that line.');

  const lineOf = (keys: readonly PropertyKey[]): number => {
    if (keys.length === 0) return 1;
    const holder: unknown = document.getIn(keys.slice(0, -1), true);
    const node: unknown = isMap(holder)
      ? holder.items.find(({ key }) => isScalar(key) && String(key.value) === String(keys.at(-1)))?.key
      : document.getIn(keys, true);
    return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : lineOf(keys.slice(0, -1));
  };
  return { data: dataOf(path, document), lineOf };
}

/**
 * Checks the limits while parsing. `parseDocument` cannot stop early: it needs gigabytes for a few megabytes of `[`,
 * and so would crash on a file that we must refuse with a message.
 */
function* tokensWithinLimits(text: string, path: string, lineCounter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  const place = (): string => `${path}:${lineCounter.lineStarts.length}`;
  let [aliases, previous] = [0, ''];
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the value being read.
    if (parser.stack.length > maxNesting.data + 2) throw nestingError(place(), maxNesting.data);
    if (previous !== CST.SCALAR && lexeme.startsWith('*') && ++aliases > maxAliases) throw aliasError(place());
    previous = lexeme;
  }
  yield* parser.end();
}

function repeatedKeys(document: Document): { offset: number; message: string }[] {
  const repeated: { offset: number; message: string }[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value))
          repeated.push({ offset: key.range?.[0] ?? 0, message: `The key "${String(key.value)}" is there twice` });
        seen.add(key.value);
      }
    },
  });
  return repeated;
}

function dataOf(path: string, document: Document): unknown {
  let data: unknown;
  try {
    // The anchor counts as one use.
    data = document.toJS({ maxAliasCount: maxAliases + 1 });
  } catch (error) {
    if (/excessive alias/i.test(messageOf(error))) throw aliasError(path);
    throw new UsageError(`${path}: ${messageOf(error)}.`, 'Check its anchors and aliases.');
  }
  refuseDeepData(path, data);
  return data;
}

function aliasError(place: string): UsageError {
  return new UsageError(
    `${place} expands more than the limit of ${count(maxAliases, 'alias', 'aliases')}.`,
    'Write the values out.',
  );
}
