import { UsageError } from '../core/errors.js';
import { fingerprint } from '../core/plain-data.js';
import { enumerate } from '../core/wording.js';
import type { LinkBase } from './links.js';
import { renderMarkdown } from './markdown.js';
import type { SavedDocument } from './report.js';

const verdictsMarker = /^<!-- Written by Hindsight\. Edits will be overwritten\. Verdicts: (\w+) -->/;

/** The file's text. Its first line lets a later run tell whether any verdict has changed. */
export function renderSavedFile({ path, document, verdicts }: SavedDocument, links: Omit<LinkBase, 'files'>): string {
  const marker = `<!-- Written by Hindsight. Edits will be overwritten. Verdicts: ${fingerprint(verdicts.toSorted())} -->`;
  const markdown = renderMarkdown(document, { links: { ...links, files: { savedAt: path } }, titleDepth: 1 });
  // A commit of ours must not fail the project's own format checks, whatever their settings.
  return `${marker}\n<!-- markdownlint-disable -->\n\n<!-- prettier-ignore-start -->\n\n${markdown}\n<!-- prettier-ignore-end -->\n`;
}

export function haveSameVerdicts(oldText: string, newText: string): boolean {
  return verdictsMarker.exec(oldText)?.[1] === verdictsMarker.exec(newText)?.[1];
}

/** What someone else wrote at a report's path must never be replaced. An empty file has nothing to lose. */
export function isForeignFile(text: string): boolean {
  return text.trim() !== '' && !isSavedReport(text.trimStart());
}

export function foreignFileRefusal(paths: readonly string[]): UsageError {
  return new UsageError(
    `Hindsight did not write ${enumerate(paths)}, and will not replace what is there.`,
    "Move it, or set `report-path` in the audit's section of the config file to save the report elsewhere.",
  );
}

/** Audits that read Markdown use this to pass over Hindsight's own reports. */
export function isSavedReport(text: string): boolean {
  return verdictsMarker.test(text);
}
