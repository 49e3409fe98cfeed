import { createHash } from 'node:crypto';
import { shortSha } from '../../core/wording.js';
import { code, details, inForm, isEmpty, plainText, status, table } from '../document.js';
import type { Block } from '../document.js';
import { gravestFirst, linkTo, redactedMessageOf, tones, type Finding } from '../findings.js';
import { urlOf, type LinkBase } from '../links.js';
import { documentWithNotes, type Report } from '../report.js';
import { blocksContent, hasChart, titleOf } from './blocks.js';
import { element, type Content, type Markup } from './markup.js';
import { phraseContent, toneOf, webLink } from './phrase.js';

/** The text of the files in browser/. */
export interface PageAssets {
  script: string;
  style: string;
}

const fewestSectionsListed = 3;

/** The report as one file that needs no other. The same report gives the same bytes. */
export function renderHtml(report: Report, links: LinkBase, assets: PageAssets): string {
  const { title, verdict, nextStep, blocks: own } = documentWithNotes(report);
  const blocks = inForm([...own, allFindings(report.findings)], 'whole').filter((block) => !isEmpty(block));
  const sections = blocks.filter((block) => titleOf(block) !== undefined);
  const ids = new Map(sections.map((block, index) => [block, `section-${index + 1}`]));
  const main = element(
    'main',
    { id: 'report' },
    element('h1', {}, title),
    element(
      'div',
      { class: `verdict ${toneOf(verdict) ?? 'muted'}` },
      element('p', {}, phraseContent(verdict, links)),
      nextStep !== undefined && element('p', {}, phraseContent(nextStep, links)),
    ),
    blocksContent(blocks, { links, title: plainText(title), ids, depth: 0 }),
  );
  const body = element(
    'body',
    {},
    element('a', { class: 'skip', href: '#report' }, 'Skip to the report'),
    banner(links),
    element('div', { class: 'layout' }, ids.size >= fewestSectionsListed && contents(ids, links), main),
  );
  const name = [title, repositoryName(links)].filter(Boolean).join(' · ');
  return `<!doctype html>\n${element('html', { lang: 'en' }, head(name, assets), body).html}\n`;
}

function head(title: string, assets: PageAssets): Markup {
  // A browser hashes the text after it has made every line end in LF.
  const [script = '', style = ''] = [assets.script, assets.style].map((text) => text.replaceAll('\r\n', '\n'));
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return element(
    'head',
    {},
    element('meta', { charset: 'utf-8' }),
    element('meta', { 'http-equiv': 'Content-Security-Policy', content: policy }),
    // The policy does not cover a browser's looking up of links' hosts, nor what it tells them.
    element('meta', { 'http-equiv': 'x-dns-prefetch-control', content: 'off' }),
    element('meta', { name: 'referrer', content: 'no-referrer' }),
    element('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    // Without an icon, a browser asks the server for one.
    element('link', { rel: 'icon', href: 'data:,' }),
    element('title', {}, title),
    element('style', {}, { html: style }),
    element('script', {}, { html: script }),
  );
}

function repositoryName({ repositoryUrl }: LinkBase): string | undefined {
  return repositoryUrl?.split('/').slice(-2).join('/');
}

function banner(links: LinkBase): Markup {
  const sha = 'atCommit' in links.files ? links.files.atCommit : undefined;
  const themes = ['System', 'Light', 'Dark'].map((name) => element('option', { value: name.toLowerCase() }, name));
  return element(
    'header',
    {},
    element('strong', {}, 'Hindsight'),
    webLink(links.repositoryUrl, repositoryName(links)),
    links.prefix !== '' && element('code', {}, links.prefix),
    sha !== undefined && webLink(urlOf({ kind: 'commit', sha }, links), element('code', {}, shortSha(sha))),
    element('label', { class: 'controls' }, 'Theme', element('select', { id: 'theme' }, themes)),
  );
}

/** A title's part after a colon sums up its section, and is too long for a list. */
function contents(ids: ReadonlyMap<Block, string>, links: LinkBase): Content {
  const entries = [...ids].map(([block, id]) =>
    element(
      'a',
      { href: `#${id}`, class: (block.kind === 'heading' || hasChart(block)) && 'major' },
      phraseContent(titleOf(block)?.split(': ', 1) ?? '', links),
    ),
  );
  return element('nav', { 'aria-label': 'Contents' }, entries);
}

/** A document shows the findings that matter most, and never their rules. */
function allFindings(findings: readonly Finding[]): Block {
  const rows = gravestFirst(findings).map((finding) => {
    const { level, rule } = finding;
    return [status(tones[level], level), code(rule), linkTo(finding) ?? '', redactedMessageOf(finding)];
  });
  return details(`All findings (${findings.length})`, [table(['Level', 'Rule', 'Place', 'Message'], rows)]);
}
