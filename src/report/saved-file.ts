import { fingerprint } from '../core/plain-data.js';
import type { LinkBase } from './links.js';
import { renderMarkdown } from './markdown.js';
import type { SavedDocument } from './report.js';

const verdictsMarker = /^<!-- Written by Hindsight\. Edits will be overwritten\. Verdicts: (\w+) -->/;

/** The file's text. Its first line lets a later run tell whether any verdict has changed. */
export function renderSavedFile({ path, document, verdicts }: SavedDocument, links: Omit<LinkBase, 'files'>): string {
  const marker = `<!-- Written by Hindsight. Edits will be overwritten. Verdicts: ${fingerprint(verdicts.toSorted())} -->`;
  const markdown = renderMarkdown(document, { links: { ...links, files: { relativeTo: path } }, titleDepth: 1 });
  // A commit of ours must not fail the project's own format checks, whatever their settings.
  return `${marker}\n<!-- markdownlint-disable -->\n\n<!-- prettier-ignore-start -->\n\n${markdown}\n<!-- prettier-ignore-end -->\n`;
}

export function haveSameVerdicts(oldText: string, newText: string): boolean {
  return verdictsMarker.exec(oldText)?.[1] === verdictsMarker.exec(newText)?.[1];
}

/** Audits that read Markdown use this to pass over Hindsight's own reports. */
export function isSavedReport(text: string): boolean {
  return verdictsMarker.test(text);
}
