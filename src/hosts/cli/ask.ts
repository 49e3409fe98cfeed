import { createInterface } from 'node:readline';
import { printableLines } from '../../report/inert-text.js';

/** Asks on standard error, so that the report can still be piped. Ctrl-D gives undefined. */
export function askInTerminal(question: string): Promise<string | undefined> {
  // The first escape clears the line of progress.
  process.stderr.write(`\r\u001b[K${printableLines(question)}`);
  if (process.stdin.readableEnded) return Promise.resolve(undefined);
  const lines = createInterface({ input: process.stdin, terminal: false });
  return new Promise((resolve) => {
    lines.once('line', (line) => {
      resolve(line);
      lines.close();
    });
    lines.once('close', () => {
      resolve(undefined);
    });
  });
}
