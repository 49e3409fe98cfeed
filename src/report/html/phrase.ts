import { redactFailure } from '../../core/failure-text.js';
import { inlinesOf, joinStrings, type Inline, type Phrase, type Tone } from '../document.js';
import { printableLines } from '../inert-text.js';
import { urlOf, type LinkBase } from '../links.js';
import { element, type Content } from './markup.js';

export function phraseContent(phrase: Phrase, links: LinkBase): Content {
  return joinStrings(inlinesOf(phrase)).map((inline) => inlineContent(inline, links));
}

/** The tone of the phrase's first status. */
export function toneOf(phrase: Phrase): Tone | undefined {
  return inlinesOf(phrase).find(isStatus)?.tone;
}

export function isStatus(inline: Inline | undefined): inline is Extract<Inline, { kind: 'status' }> {
  return typeof inline === 'object' && inline.kind === 'status';
}

/** The page may be opened anywhere, so only a web address can be followed from it. */
export function webLink(url: string | undefined, label: Content): Content {
  return url !== undefined && /^https?:\/\//.test(url) ? element('a', { href: url }, label) : label;
}

function inlineContent(inline: Inline, links: LinkBase): Content {
  if (typeof inline === 'string') return withCodeSpans(inline);
  switch (inline.kind) {
    case 'code':
      return inline.text !== '' && element('code', {}, inline.text);
    case 'failure':
      return inline.text !== '' && element('code', {}, redactFailure(printableLines(inline.text)));
    case 'strong':
      return element('strong', {}, withCodeSpans(inline.text));
    case 'status':
      return element('span', { class: `status ${inline.tone}` }, withCodeSpans(inline.text));
    case 'link':
      return webLink(urlOf(inline.target, links), inlineContent(inline.label, links));
  }
}

function withCodeSpans(text: string): Content {
  if (!text.includes('`')) return text;
  // Masked before it is split, since a secret may hold a backtick.
  return printableLines(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? element('code', {}, part) : part));
}
