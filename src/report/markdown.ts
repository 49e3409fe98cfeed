import type { List, PhrasingContent, Root, RootContent, Table, TableRow } from 'mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import { redactFailure } from '../core/failure-text.js';
import {
  inlinesOf,
  isEmpty,
  joinStrings,
  type Block,
  type Document,
  type Inline,
  type Phrase,
  type Tone,
} from './document.js';
import { htmlText, markdownCode, markdownText, printableLines } from './inert-text.js';
import { urlOf, type LinkBase } from './links.js';
import { mermaidChart } from './mermaid.js';
import { makeSafeForSites } from './site-markdown.js';
import { fitToBytes } from './trim.js';

export interface MarkdownOptions {
  links: LinkBase;
  /** The destination's size limit, in bytes of UTF-8. */
  maxBytes?: number;
  /** 1 for a file of its own; 2 inside a comment, check run or summary. */
  titleDepth?: 1 | 2;
}

const toneMarks: Record<Tone, string> = { good: '🟢', caution: '🟡', bad: '🔴', muted: '⚪' };

export function renderMarkdown(document: Document, { links, maxBytes, titleDepth = 2 }: MarkdownOptions): string {
  const render = ({ title, verdict, nextStep, blocks }: Document): string => {
    const children: RootContent[] = [
      { type: 'heading', depth: titleDepth, children: phrasing(title, links) },
      { type: 'paragraph', children: phrasing(verdict, links) },
      ...(nextStep === undefined ? [] : [{ type: 'paragraph' as const, children: phrasing(nextStep, links) }]),
      ...blockNodes(blocks, links, titleDepth === 1 ? 2 : 3),
    ];
    const root: Root = { type: 'root', children };
    if ('savedAt' in links.files) makeSafeForSites(root);
    return toMarkdown(root, { bullet: '-', extensions: [gfmToMarkdown({ tablePipeAlign: false })] });
  };
  return maxBytes === undefined ? render(document) : fitToBytes(document, maxBytes, render);
}

export function renderPhrase(phrase: Phrase, links: LinkBase): string {
  const children: RootContent[] = [{ type: 'paragraph', children: phrasing(phrase, links) }];
  return toMarkdown({ type: 'root', children }, { extensions: [gfmToMarkdown()] }).trimEnd();
}

function blockNodes(blocks: readonly Block[], links: LinkBase, depth: 2 | 3 | 4): RootContent[] {
  return blocks
    .filter((block) => !isEmpty(block))
    .flatMap((block): RootContent | RootContent[] => {
      switch (block.kind) {
        case 'heading':
          return { type: 'heading', depth, children: phrasing(block.text, links) };
        case 'paragraph':
          return { type: 'paragraph', children: phrasing(block.text, links) };
        case 'list':
          return listNode(block, links);
        case 'table':
          return tableNode(block, links);
        case 'listing':
          return { type: 'code', lang: block.language, value: printableLines(block.text) };
        case 'failure-output':
          return { type: 'code', lang: 'text', value: redactFailure(printableLines(block.text)) };
        case 'chart':
          return { type: 'code', lang: 'mermaid', value: mermaidChart(block) };
        case 'abridged':
          return blockNodes(block.blocks, links, depth);
        case 'details':
          return [
            { type: 'html', value: `<details><summary>${htmlText(block.summary)}</summary>` },
            ...blockNodes(block.blocks, links, 4),
            { type: 'html', value: '</details>' },
          ];
      }
    });
}

function listNode({ items, style, subItems }: Extract<Block, { kind: 'list' }>, links: LinkBase): List {
  return {
    type: 'list',
    ordered: style === 'numbers',
    spread: false,
    children: items.map((item, index) => ({
      type: 'listItem',
      spread: false,
      checked: style === 'checkboxes' ? false : null,
      children: [
        { type: 'paragraph', children: phrasing(item, links) },
        ...(subItems?.[index]?.length ? [listNode({ kind: 'list', items: subItems[index] }, links)] : []),
      ],
    })),
  };
}

function tableNode({ columns, rows }: Extract<Block, { kind: 'table' }>, links: LinkBase): Table {
  const rowNode = (cells: readonly Phrase[]): TableRow => ({
    type: 'tableRow',
    children: cells.map((cell) => ({ type: 'tableCell', children: phrasing(cell, links) })),
  });
  return {
    type: 'table',
    align: columns.map(({ numeric }) => (numeric ? 'right' : null)),
    children: [rowNode(columns.map(({ title }) => title)), ...rows.map(rowNode)],
  };
}

function phrasing(phrase: Phrase, links: LinkBase): PhrasingContent[] {
  return mergeNeighbours(joinStrings(inlinesOf(phrase)).flatMap((inline) => inlineNodes(inline, links)));
}

/** Two code spans that touch would be read as one with other delimiters, and let their content out. */
function mergeNeighbours(nodes: readonly PhrasingContent[]): PhrasingContent[] {
  const merged: PhrasingContent[] = [];
  for (const node of nodes) {
    const last = merged.at(-1);
    if (node.type === 'text' && node.value === '') continue;
    if (node.type === 'text' && last?.type === 'text') last.value += node.value;
    else if (node.type === 'inlineCode' && last?.type === 'inlineCode') last.value += ` ${node.value}`;
    else merged.push(node);
  }
  return merged;
}

function inlineNodes(inline: Inline, links: LinkBase): PhrasingContent[] {
  if (typeof inline === 'string') return markdownText(inline);
  switch (inline.kind) {
    case 'code':
      return [markdownCode(inline.text)];
    case 'failure':
      return inline.text === '' ? [] : [markdownCode(redactFailure(printableLines(inline.text)))];
    case 'strong': {
      const children = phrasing(inline.text, links);
      return children.length === 0 ? [] : [{ type: 'strong', children }];
    }
    case 'status':
      return [{ type: 'text', value: `${toneMarks[inline.tone]}\u00a0` }, ...markdownText(inline.text)];
    case 'link': {
      const url = urlOf(inline.target, links);
      const children = phrasing(inline.label, links);
      return url === undefined ? children : [{ type: 'link', url, children }];
    }
  }
}
