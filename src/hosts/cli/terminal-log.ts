import type { Log } from '../../core/log.js';
import { shorten } from '../../core/wording.js';
import { logText, printableLine } from '../../report/inert-text.js';

const quietStartMs = 500;
const redrawMs = 100;
const pipedProgressMs = 5000;

export interface TerminalLog extends Log {
  /** Takes the progress line off the screen, before the report is printed. */
  clear(): void;
}

/** Progress is one line that redraws in a terminal, and an occasional line in a pipe. Quick work shows none. */
export function terminalLog(stream: NodeJS.WriteStream): TerminalLog {
  const redraws = stream.isTTY && process.env.TERM !== 'dumb';
  let nextProgressAt = Date.now() + (redraws ? quietStartMs : pipedProgressMs);
  let drawn = false;

  const clear = (): void => {
    if (drawn) stream.write('\r\u001b[K');
    drawn = false;
  };
  const print = (text: string): void => {
    clear();
    stream.write(`${logText(text)}\n`);
  };
  return {
    clear,
    info: print,
    warn: (message) => {
      print(`warning: ${message}`);
    },
    progress: (message) => {
      if (Date.now() < nextProgressAt) return;
      nextProgressAt = Date.now() + (redraws ? redrawMs : pipedProgressMs);
      if (redraws) stream.write(`\r\u001b[K${shorten(printableLine(message), Math.max(20, stream.columns - 1))}`);
      else print(printableLine(message));
      drawn = redraws;
    },
  };
}
