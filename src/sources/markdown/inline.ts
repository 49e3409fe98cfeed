/* What a reader sees of inline Markdown. */
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

const blockConstructs =
  'blockQuote codeFenced codeIndented definition headingAtx htmlFlow list setextUnderline thematicBreak'.split(' ');
/** Any other tag is more likely a placeholder or a type, as in `List<Item>`. */
const markupTag =
  /^<(?:!|\/?(?:a|b|br|code|del|details|div|em|i|img|kbd|li|ol|p|s|span|strong|su[bp]|summary|u|ul)\b)/i;
/** People mean these as markup even where CommonMark does not, as in `**重要：**内容`. Beside a slash, stars are a glob. */
const pairedMarks = /(?<![*/])\*\*(?![*/])|(?<!~)~~(?!~)/g;

const codeSpan = /(?<!`)`([^`\s][^`]*)`(?!`)/;
const simpleLinkOrEmphasis =
  /(?<!!)\[([\w ./-]*[a-z\d])\]\([\w./#:-]*\)|(?<=\s)\*([a-z\d][a-z\d -]*)(?<=\w)\*(?=[\s.,:;])/gi;
const otherMarkup = /[*`\\]|~~|_(?![a-z\d])|\]\(|<(?!\s)|&#?\w+;/i;

/** On one line, with no markup, comments or link addresses. */
export function plainText(source: string): string {
  const line = source.replace(/\\?\n/g, ' ');
  // Word processors and language models put typographic hyphens into ids.
  return (simpleText(line) ?? parsedText(line))
    .replace(/[\u2010\u2011]/g, '-')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

/** A shortcut for the usual markup, since the parser is some fifty times slower. A property test holds the two equal. */
function simpleText(line: string): string | undefined {
  let text = '';
  for (const [index, part] of line.split(codeSpan).entries()) {
    const isCode = index % 2 === 1;
    const linked = isCode || !/[[*]/.test(part) ? part : part.replace(simpleLinkOrEmphasis, '$1$2');
    if (!isCode && otherMarkup.test(linked.replace(pairedMarks, ' '))) return undefined;
    text += isCode ? part : linked.replace(pairedMarks, '');
  }
  return text;
}

export function parsedText(line: string): string {
  return leavesOf(line)
    .map((node) => {
      if (node.type === 'text') return node.value.replace(pairedMarks, '');
      if (node.type === 'html') return markupTag.test(node.value) ? ' ' : node.value;
      return node.type === 'inlineCode' ? node.value : node.type === 'image' ? (node.alt ?? '') : '';
    })
    .join('');
}

export function codeSpansIn(source: string): string[] {
  const leaves = source.includes('`') ? leavesOf(source.replaceAll('\n', ' ')) : [];
  return leaves.flatMap((node) => (node.type === 'inlineCode' ? node.value : []));
}

/** The parser is quadratic in a line's marks, so a very long line is parsed in parts. */
function leavesOf(line: string): Nodes[] {
  const leaves = (node: Nodes): Nodes[] => ('children' in node ? node.children.flatMap(leaves) : [node]);
  return (line.match(/.{1,2000}(?:\s|$)|.{1,2000}/gs) ?? []).flatMap((part) => [
    ...leaves(fromMarkdown(part, { extensions: [{ disable: { null: blockConstructs } }] })),
    { type: 'text', value: part.endsWith(' ') ? ' ' : '' },
  ]);
}
