import type { Nodes } from 'mdast';

const blockContainers = new Set(['root', 'blockquote', 'list', 'listItem', 'table', 'tableRow']);

export function lineOf(node: Nodes): number {
  return node.position?.start.line ?? 1;
}

/** What a reader sees: no markup, comments or link addresses, and white space folded. */
export function textOf(node: Nodes): string {
  return visibleText(node).replace(/\s+/g, ' ').trim();
}

function visibleText(node: Nodes): string {
  if (node.type === 'html' || node.type === 'break') return ' ';
  if ('value' in node) return node.value;
  return 'children' in node ? node.children.map(visibleText).join(blockContainers.has(node.type) ? ' ' : '') : '';
}

/** The node and everything in it, in document order. */
export function descendants(node: Nodes, found: Nodes[] = []): Nodes[] {
  found.push(node);
  if ('children' in node) for (const child of node.children) descendants(child, found);
  return found;
}
