import { addTo } from '../core/collections.js';
import { fingerprint } from '../core/plain-data.js';
import { withoutAcceptComment } from './acceptance.js';
import type { Finding } from './findings.js';

/** Thousands of findings can be on one generated line. */
const longestLine = 1000;

/**
 * A fingerprint stands for the rule, the file and the subject, which is by default the words of the line. It holds
 * no line number, SHA, count or formatting. Findings that share all three are numbered in the order of their lines.
 */
export function withFingerprints(
  findings: readonly Finding[],
  linesOf: (path: string) => readonly string[] | undefined,
): Finding[] {
  const seen = new Map<string, number>();
  const fingerprints = new Map<Finding, string>();
  for (const finding of findings.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))) {
    const { rule, path = '', line, message } = finding;
    const text = line === undefined ? undefined : linesOf(path)?.[line - 1]?.slice(0, longestLine);
    const words = text === undefined ? undefined : lettersAndDigitsOf(withoutAcceptComment(text));
    const subject = finding.subject ?? words ?? message.replace(/\b[\da-f]{7,}\b|\d+/g, '');
    const key = [rule, path, subject].join('\n');
    addTo(seen, key);
    fingerprints.set(finding, fingerprint([key, seen.get(key)]));
  }
  return findings.map((finding) => ({ ...finding, fingerprint: fingerprints.get(finding) }));
}

function lettersAndDigitsOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
