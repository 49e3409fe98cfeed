import { countWhile, mostCommon } from '../core/collections.js';
import { findDefinitions } from '../project/code/definitions.js';
import { byPosition, innermostOf, ownPiecesOf, parentsOf, type Definition, type Range } from '../project/code/model.js';
import { withSyntax, type ParsedFile } from '../project/code/parse.js';
import type { SourceText, Span } from '../project/code/source-text.js';
import { rangeOf, type SyntaxTree } from '../project/code/syntax-tree.js';
import { functionKey } from './measurement.js';

/** A named function, and then those around it, which must have run for it to exist. None for a file's top level. */
export type Scope = { name: string; keys: string[] }[];

/** The code that runs only when a function is called. Its signature, decorators and docstring belong to what is around it. */
interface Body extends Range {
  scope: Scope;
}

/** Comments that a compiler or a runner obeys. */
const directive = /^\/\/(?:go:|export |\s*\+build)|@(?:ts-|jsx|jest-|vitest-)|#include|coding[:=]|^#!|^\/\/\/ </;
/** Nothing outside the file can see such a function, so adding one changes only its callers. */
const privateFunction = /^(?:(?:async )?function\b[\s*]*|const |func (?!init\b)|(?:async )?def (?=_[^_]))([\w$]+)/;

/** The scopes of `before` whose code is different in `after`. Comments and blank lines make no difference. */
export async function editedScopes(path: string, before: string, after: string): Promise<Scope[]> {
  const oldWords = new Set(before.match(/[\w$]+/g));
  const old = await withSyntax(path, before, (file) => codeOfScopes(file, () => false));
  const current = await withSyntax(path, after, (file) => codeOfScopes(file, (name) => !oldWords.has(name)));
  if (!old || !current) return before === after ? [] : [[]];
  return [...old].filter(([id, { code }]) => current.get(id)?.code !== code).map(([, { scope }]) => scope);
}

/** The scope of each line, counted from 1. A line that starts a function counts as that function's. */
export function scopesOfLines(path: string, text: string, lines: readonly number[]): Promise<Scope[]> {
  return withSyntax(path, text, (file) => {
    const { code, lineStarts } = file.source;
    const bodies = bodiesIn(file) ?? [];
    const bodyAt = innermostOf(bodies);
    return lines.map((line) => {
      const start = lineStarts[line - 1] ?? code.length;
      const last = start + code.slice(start, lineStarts[line]).replace(/[\s;,]+$/, '').length - 1;
      return bodies[bodyAt(Math.max(start, last)) ?? -1]?.scope ?? [];
    });
  });
}

function codeOfScopes(
  file: ParsedFile,
  isNew: (name: string) => boolean,
): Map<string, { scope: Scope; code: string }> | undefined {
  const { source, tree } = file;
  const bodies = bodiesIn(file);
  if (!bodies || !tree) return undefined;
  const topLevel = new Set(bodies.flatMap(({ scope }) => (scope.length === 1 ? scope.map(({ name }) => name) : [])));
  const additions = tree.root.namedChildren.map(rangeOf).filter(({ start }) => {
    const name = privateFunction.exec(source.code.slice(start, start + 200))?.[1];
    return name !== undefined && topLevel.has(name) && isNew(name);
  });
  const whole: Body = { start: 0, end: source.text.length, scope: [] };
  const parts: (Range & { scope?: Scope })[] = [whole, ...[...additions, ...bodies].sort(byPosition)];

  const pieces = ownPiecesOf(parts);
  const scopes = new Map<string, { scope: Scope; code: string }>();
  for (const [index, { scope }] of parts.entries()) {
    if (!scope) continue;
    const id = scope.map(({ name }) => name).join(' ');
    scopes.set(id, { scope, code: (scopes.get(id)?.code ?? '') + significantCode(source, pieces[index] ?? []) });
  }
  return scopes;
}

/** Keeps indentation and line breaks, which have a meaning in Python and Go. */
function significantCode({ text, code, spans }: SourceText, pieces: readonly Range[]): string {
  const lines = pieces
    .map(({ start, end }) => code.slice(start, end))
    .join('')
    .split('\n');
  const spansIn = ({ start, end }: Range): Span[] =>
    spans.slice(
      countWhile(spans, (span) => span.start < start),
      countWhile(spans, (span) => span.start < end),
    );
  const literals = pieces.flatMap(spansIn).flatMap(({ kind, start, end }) => {
    const written = text.slice(start, end).replaceAll('\r\n', '\n');
    return kind === 'string' || directive.test(written) ? written : [];
  });
  return JSON.stringify([lines.map((line) => line.trimEnd().replace(/(?<=\S) +/g, ' ')).filter(Boolean), literals]);
}

/** Undefined where the file could not be parsed whole. */
function bodiesIn(file: ParsedFile): Body[] | undefined {
  const { path, tree } = file;
  if (!tree || tree.root.hasError) return undefined;
  const definitions = findDefinitions(file);
  const occurrences = new Map(mostCommon(definitions.map(({ name }) => functionKey(path, name))));
  const found = definitions.flatMap((definition) => {
    const body = definition.kind === 'function' ? bodyOf(tree, definition) : undefined;
    const owner = definitions[definition.parent ?? -1]?.name;
    const name = definition.name === 'constructor' && owner !== undefined ? owner : definition.name;
    const key = functionKey(path, name);
    // A function that is a value may have no name at run time, and must not be taken for its namesake.
    if (!body || key === '' || (body.isValue && (occurrences.get(key) ?? 0) > 1)) return [];
    const keys = path.endsWith('.py') && owner !== undefined ? [key, `${owner}.${name}`] : [key];
    return {
      start: body.start,
      end: body.end,
      own: { name: definition.isMember && owner ? `${owner}.${definition.name}` : name, keys },
    };
  });
  const bodies: Body[] = [];
  const parents = parentsOf(found.sort(byPosition));
  for (const [index, { own, ...range }] of found.entries())
    bodies.push({ ...range, scope: [own, ...(bodies[parents[index] ?? -1]?.scope ?? [])] });
  return bodies;
}

function bodyOf(tree: SyntaxTree, { offset, end }: Definition): (Range & { isValue: boolean }) | undefined {
  const node = tree.nodeAt({ start: offset, end });
  const own = node.childForFieldName('body');
  const body = own ?? node.lastNamedChild?.childForFieldName('body');
  if (!body) return undefined;
  const first = body.firstNamedChild;
  const hasDocstring = tree.language.hasDocstrings && first && tree.is('strings', first.firstNamedChild);
  return { start: hasDocstring ? first.endIndex : body.startIndex, end: body.endIndex, isValue: !own };
}
