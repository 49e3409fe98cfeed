import { isatty } from 'node:tty';
import { withFullFailureText } from '../../report/failure-text.js';
import { inertPaths, logText, withoutLogCommands } from '../../report/inert-text.js';
import { renderJson } from '../../report/json.js';
import { documentWithNotes, type Report } from '../../report/report.js';
import { renderSarif } from '../../report/sarif.js';
import { renderTerminal } from '../../report/terminal.js';
import { htmlPage } from '../html-page.js';
import type { OpenedProject } from './open-project.js';

export const formats = ['terminal', 'markdown', 'json', 'sarif', 'html'] as const;
export type Format = (typeof formats)[number];

export async function render(
  report: Report,
  format: Format,
  unfold: boolean,
  links: OpenedProject['links'],
  commit?: string,
): Promise<string> {
  switch (format) {
    case 'html':
      return htmlPage(report, { ...links, files: commit === undefined ? { relativeTo: '' } : { atCommit: commit } });
    case 'json':
      return renderJson(withFullFailureText(report));
    case 'sarif':
      return renderSarif(report, links.prefix);
    case 'markdown': {
      const { renderMarkdown } = await import('../../report/markdown.js');
      return logText(
        renderMarkdown(documentWithNotes(report), { links: { ...links, files: { relativeTo: 'README.md' } } }),
      );
    }
    case 'terminal':
      return report.plainOutput === undefined ? forTerminal(report, unfold) : inertPaths(report.plainOutput);
  }
}

function forTerminal(report: Report, unfold: boolean): string {
  // In a pipe `stdout.isTTY` is undefined, which picocolors reads as "colour if CI is set".
  const isTTY = isatty(process.stdout.fd);
  const width = (isTTY && process.stdout.columns) || undefined;
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isTTY && TERM !== 'dumb');
  const text = renderTerminal(documentWithNotes(report), { colour, width, unfold });
  // A pipe may be a runner's log.
  return withoutLogCommands(text);
}
