export interface Verdict {
  corrective: boolean;
  /** Short plain words that quote the evidence. */
  reason: string;
}

const longestQuote = 60;

export function corrective(reason: string): Verdict {
  return { corrective: true, reason };
}

export function notCorrective(reason: string): Verdict {
  return { corrective: false, reason };
}

/** Words of a message, on one line and short enough for a reason. */
export function quoteMessage(words: string): string {
  const line = words
    .trim()
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/[.,;]$/, '');
  if (line.length <= longestQuote) return `"${line}"`;
  const lastGap = line.lastIndexOf(' ', longestQuote);
  const start = lastGap > 0 ? line.slice(0, lastGap) : Array.from(line).slice(0, longestQuote).join('');
  return `"${start}…"`;
}
