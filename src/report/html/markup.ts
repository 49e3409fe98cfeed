import { escapeHtml, printableLine, printableLines } from '../inert-text.js';

/** Finished HTML. A plain string is always text, so nothing becomes markup by being forgotten. */
export interface Markup {
  html: string;
}

export type Content = Markup | string | false | undefined | readonly Content[];

type Attributes = Record<string, string | number | boolean | undefined>;

const voidElements = new Set(['input', 'meta', 'link']);

/** An attribute that is `false` or undefined is left out. */
export function element(name: string, attributes: Attributes, ...content: Content[]): Markup {
  let html = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) {
    if (value === true) html += ` ${key}`;
    else if (value !== false && value !== undefined) html += ` ${key}="${escapeHtml(printableLine(String(value)))}"`;
  }
  return { html: voidElements.has(name) ? `${html}>` : `${html}>${serialise(content)}</${name}>` };
}

function serialise(content: Content): string {
  if (!content) return '';
  if (typeof content === 'string') return escapeHtml(printableLines(content));
  return 'html' in content ? content.html : content.map(serialise).join('');
}
