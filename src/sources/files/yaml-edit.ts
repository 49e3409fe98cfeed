/* The library would print the whole document anew, and change the user's spacing, quotes and line ends. */
import { isEqual } from 'es-toolkit';
import { isCollection, isMap, isNode, isPair, isScalar, isSeq, parseDocument, stringify, type Node } from 'yaml';
import { UsageError } from '../../core/errors.js';
import { isFields } from '../../core/plain-data.js';
import { withPlainSpaces } from './text.js';
import { parseYamlFile } from './yaml-file.js';

type Key = string | number;

interface Splice {
  from: number;
  to: number;
  text: string;
}

/**
 * Adds a value, or replaces a scalar, and changes nothing else in the text. An index one past a list's end appends.
 * Undefined where that cannot be done safely, as behind an alias.
 */
export function setYamlValue(text: string, keys: readonly Key[], value: unknown): string | undefined {
  const source = forParser(text);
  const splice = spliceFor(source, parseDocument(source).contents, undefined, keys, value);
  if (!splice) return undefined;
  const lineEnd = /\r\n|[\r\n]/.exec(text)?.[0] ?? '\n';
  const edited = text.slice(0, splice.from) + splice.text.replace(/\r?\n/g, lineEnd) + text.slice(splice.to);
  const dataOf = (yaml: string): unknown => parseYamlFile('', forParser(yaml)).data;
  try {
    return isEqual(dataOf(edited), withValue(dataOf(text), keys, value)) ? edited : undefined;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** Corrects the mistakes that our reader accepts, without moving any offset. */
function forParser(text: string): string {
  return withPlainSpaces(text)
    .replace(/\r(?!\n)/g, '\n')
    .replace(/^```/gm, '###');
}

function withValue(data: unknown, [key, ...rest]: readonly Key[], value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'string') {
    const fields = isFields(data) ? data : {};
    return { ...fields, [key]: withValue(fields[key], rest, value) };
  }
  const items: unknown[] = Array.isArray(data) ? data : [];
  return items.toSpliced(key, 1, withValue(items[key], rest, value));
}

/** `holder` is the collection that holds `node`. */
function spliceFor(
  source: string,
  node: unknown,
  holder: Node | undefined,
  keys: readonly Key[],
  value: unknown,
): Splice | undefined {
  const [key, ...rest] = keys;
  const missing = withValue(undefined, keys, value);
  if (!isNode(node)) return holder ? undefined : blockAfter(source, source.length, 0, missing);
  const [from = 0, to = 0] = node.range ?? [];
  const inFlow = isCollection(holder) && holder.flow === true;

  const isEmpty = isScalar(node) ? node.value === null : isCollection(node) && node.items.length === 0;
  if (key !== undefined && isEmpty && !inFlow && !source.slice(from, to).includes('#')) {
    const start = source.slice(0, from).replace(/[ \t]+$/, '').length;
    const block = blockAfter(source, to, holder ? columnOf(source, holder) + 2 : 0, missing);
    // `[]` or `null` gives way, and a comment after it stays.
    const text = source.slice(to, block.from) + block.text;
    return from === to ? block : { from: start, to: block.to, text: holder ? text : text.trimStart() };
  }
  if (isScalar(node)) {
    const text = inFlow || key !== undefined ? JSON.stringify(missing) : blockText(missing);
    return { from, to: from + source.slice(from, to).trimEnd().length, text };
  }
  if (!isCollection(node) || key === undefined) return undefined;
  if (node.has(key)) return spliceFor(source, node.get(key, true), node, rest, value);

  if (!node.flow) return blockAfter(source, endOf(node), columnOf(source, node), missing);
  const last = node.items.at(-1);
  const at = last === undefined ? from + 1 : endOf(last);
  return { from: at, to: at, text: (last === undefined ? '' : ', ') + JSON.stringify(missing).slice(1, -1) };
}

/** Where the last value ends, before any comment. */
function endOf(node: unknown): number {
  if (isPair(node))
    return endOf(
      isScalar(node.value) && node.value.source === '' && !node.value.type?.startsWith('QUOTE')
        ? node.key
        : (node.value ?? node.key),
    );
  if ((isMap(node) || isSeq(node)) && !node.flow) return endOf(node.items.at(-1));
  return isNode(node) ? (node.range?.[1] ?? 0) : 0;
}

function columnOf(source: string, node: Node): number {
  const start = node.range?.[0] ?? 0;
  return start - (source.lastIndexOf('\n', start) + 1);
}

/** Inserts lines below the one that ends at or after `offset`. */
function blockAfter(source: string, offset: number, column: number, value: unknown): Splice {
  const lineEnd = source.indexOf('\n', offset - 1);
  const at = lineEnd < 0 ? source.length : lineEnd + 1;
  const lines = blockText(value).replace(/^/gm, ' '.repeat(column));
  return { from: at, to: at, text: `${lineEnd < 0 && source !== '' ? '\n' : ''}${lines}\n` };
}

function blockText(value: unknown): string {
  return stringify(value, { lineWidth: 0, blockQuote: false }).trimEnd();
}
