import { count, shorten } from '../core/wording.js';
import { inForm, paragraph, plainText, type Block, type Document } from './document.js';

// No rendered row is shorter, so longer tables need not be rendered at all to know that they cannot fit.
const smallestRowBytes = 16;
const fewestUsefulRows = 3;

/**
 * Renders the document within a size limit. The longest tables and lists lose their last rows first. If that is not
 * enough, whole blocks go, from the end. The text says how much is missing.
 */
export function fitToBytes(document: Document, maxBytes: number, render: (document: Document) => string): string {
  const blocks = inForm(document.blocks, 'blocks');
  let rowLimit = Math.min(mostRows(blocks), Math.ceil(maxBytes / smallestRowBytes));
  let blockLimit = blocks.length;
  for (;;) {
    const text = render({ ...document, blocks: limitBlocks(blocks, rowLimit, blockLimit) });
    const share = maxBytes / Buffer.byteLength(text);
    if (share >= 1) return text;
    if (rowLimit > fewestUsefulRows) rowLimit = Math.max(fewestUsefulRows, Math.floor(rowLimit * share * 0.95));
    else if (blockLimit > 0) blockLimit = Math.floor(blockLimit * Math.max(share, 0.5) * 0.95);
    else return render({ title: document.title, verdict: shorten(plainText(document.verdict), 200), blocks: [] });
  }
}

function mostRows(blocks: readonly Block[]): number {
  return blocks.reduce(
    (most, block) => Math.max(most, block.kind === 'details' ? mostRows(block.blocks) : rowsIn(block)),
    0,
  );
}

function rowsIn(block: Block): number {
  if (block.kind === 'table') return block.rows.length;
  if (block.kind === 'list') return block.items.length;
  return block.kind === 'listing' || block.kind === 'failure-output' ? block.text.split('\n').length : 0;
}

function limitBlocks(blocks: readonly Block[], rowLimit: number, blockLimit: number): Block[] {
  const kept = blocks.slice(0, blockLimit).flatMap((block) => limitRows(block, rowLimit));
  return blocks.length > blockLimit ? [...kept, leftOut(count(blocks.length - blockLimit, 'more section'))] : kept;
}

function limitRows(block: Block, limit: number): Block[] {
  if (block.kind === 'details') return [{ ...block, blocks: limitBlocks(block.blocks, limit, Infinity) }];
  if (rowsIn(block) <= limit) return [block];
  const notice = leftOut(count(rowsIn(block) - limit, 'more row'));
  if (block.kind === 'table') return [{ ...block, rows: block.rows.slice(0, limit) }, notice];
  if (block.kind === 'list') return [{ ...block, items: block.items.slice(0, limit) }, notice];
  if (block.kind === 'listing' || block.kind === 'failure-output')
    return [{ ...block, text: block.text.split('\n', limit).join('\n') }, notice];
  return [block];
}

function leftOut(amount: string): Block {
  return paragraph(`${amount} did not fit here. The \`report-file\` output has everything.`);
}
