import { redactFailure } from '../../core/failure-text.js';
import { inlinesOf, isEmpty, list, plainText, type Block, type Phrase } from '../document.js';
import { printableLines } from '../inert-text.js';
import type { LinkBase } from '../links.js';
import { chartMarkup } from './chart.js';
import { element, type Content, type Markup } from './markup.js';
import { phraseContent } from './phrase.js';
import { listAsTable, mostUnpaged, tableMarkup } from './table.js';

interface BlockContext {
  links: LinkBase;
  /** Of the nearest heading or fold. It names tables for a screen reader. */
  title: string;
  /** The anchors of the blocks that the page's contents list. */
  ids: ReadonlyMap<Block, string>;
  depth: number;
}

export function blocksContent(blocks: readonly Block[], context: BlockContext): Content {
  let { title } = context;
  return blocks.map((block) => {
    if (isEmpty(block)) return undefined;
    const own = titleOf(block);
    if (block.kind !== 'details') title = own ?? title;
    return blockContent(block, { ...context, title: own ?? title });
  });
}

export function titleOf(block: Block): string | undefined {
  if (block.kind === 'details') return block.summary;
  return block.kind === 'heading' ? plainText(block.text) : undefined;
}

function blockContent(block: Block, context: BlockContext): Content {
  const { links, title, ids, depth } = context;
  const id = ids.get(block);
  switch (block.kind) {
    case 'heading':
      return element(depth === 0 ? 'h2' : 'h3', { id }, phraseContent(block.text, links));
    case 'paragraph':
      return element(isLabel(block.text) ? 'h3' : 'p', {}, phraseContent(block.text, links));
    case 'list': {
      if (block.items.length > mostUnpaged) return tableMarkup(listAsTable(block), title, links);
      const items = block.items.map((item, index) =>
        element('li', {}, phraseContent(item, links), blocksContent([list(block.subItems?.[index] ?? [])], context)),
      );
      return element(block.style === 'numbers' ? 'ol' : 'ul', { class: block.style }, items);
    }
    case 'table':
      return tableMarkup(block, title, links);
    case 'listing':
      return listing(block.language === 'diff' ? markedDiff(block.text) : block.text);
    case 'failure-output':
      return listing(redactFailure(printableLines(block.text)));
    case 'chart':
      return chartMarkup(block, links);
    case 'abridged':
      return blocksContent(block.whole, context);
    case 'details':
      return element(
        'details',
        { id, class: 'fold', open: hasChart(block) },
        element('summary', {}, phraseContent(block.summary, links)),
        blocksContent(block.blocks, { ...context, depth: depth + 1 }),
      );
  }
}

/** In the suite's report, an audit's own headings are paragraphs in bold. */
function isLabel(phrase: Phrase): boolean {
  const kinds = inlinesOf(phrase).map((inline) => (typeof inline === 'string' ? 'text' : inline.kind));
  return kinds[0] === 'strong' && kinds.every((kind) => kind === 'strong' || kind === 'link');
}

/** Charts are what the page is opened for, so no fold hides one. */
export function hasChart(block: Block): boolean {
  return block.kind === 'details' ? block.blocks.some(hasChart) : block.kind === 'chart' && !isEmpty(block);
}

function listing(content: Content): Markup {
  return element('pre', {}, element('code', {}, content));
}

function markedDiff(text: string): Content {
  return printableLines(text)
    .split(/(?<=\n)/)
    .map((line) => (/^[+-]/.test(line) ? element(line.startsWith('+') ? 'ins' : 'del', {}, line) : line));
}
