/* What a push fixed and what it brought. A comment remembers its findings, so this needs no stored state. */
import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { asCode, enumerate, shorten } from '../core/wording.js';
import { commitLink, joinPhrases, paragraph, status, type Block, type Phrase } from './document.js';
import type { Finding } from './findings.js';
import { printableLine } from './inert-text.js';
import { isIntermittent } from './rules.js';

const pushSchema = z.object({
  commit: z.string().regex(/^[\da-f]{7,64}$/),
  findings: z.array(z.tuple([z.string(), z.string(), z.string()])),
  /** There were more than a comment has room for. */
  isCut: z.boolean(),
});
const hiddenSchema = z.object({ latest: pushSchema, earlier: pushSchema.optional() });

/** The fingerprint, rule and path of each error and warning at one commit. */
export type Push = z.output<typeof pushSchema>;

const hiddenPattern = /<!-- findings ([\w-]+) -->\s*$/;
/** Two pushes take at most a quarter of a comment. */
const mostBytesOfPush = 6000;
const mostNamed = 3;

/** The last push that the comment reported on before `head`, so that a second run on one commit writes the same text. */
export function earlierPush(comment: string, head: string): Push | undefined {
  try {
    const json = Buffer.from(hiddenPattern.exec(comment)?.[1] ?? '', 'base64url').toString();
    const { latest, earlier } = hiddenSchema.parse(JSON.parse(json));
    return latest.commit === head ? earlier : latest;
  } catch {
    // An older release wrote the comment, or someone edited it.
    return undefined;
  }
}

/** The comment's last line. `isWhole` is false where a finding may be missing for want of evidence. */
export function hiddenFindings(
  findings: readonly Finding[],
  { head, earlier, isWhole }: { head: string; earlier: Push | undefined; isWhole: boolean },
): string {
  const own = findings.flatMap(({ level, fingerprint = '', rule, path = '' }): Push['findings'] =>
    level === 'notice' ? [] : [[fingerprint, rule, shorten(printableLine(path), 100)]],
  );
  const present = new Set(own.map(([fingerprint]) => fingerprint));
  const all = [...own, ...(isWhole ? [] : (earlier?.findings.filter(([key]) => !present.has(key)) ?? []))];
  let bytes = 0;
  const kept = all.filter((entry) => (bytes += Buffer.byteLength(JSON.stringify(entry))) <= mostBytesOfPush);
  const latest: Push = { commit: head, findings: kept, isCut: kept.length < all.length };
  return `<!-- findings ${Buffer.from(JSON.stringify({ latest, earlier })).toString('base64url')} -->`;
}

export function newSince(earlier: Push | undefined, findings: readonly Finding[]): Set<Finding> {
  if (!earlier || earlier.isCut) return new Set();
  const known = new Set(earlier.findings.map(([fingerprint]) => fingerprint));
  return new Set(findings.filter(({ level, fingerprint = '' }) => level !== 'notice' && !known.has(fingerprint)));
}

/** An accepted warning is not fixed, and neither is one that became a notice. */
export function progressBlocks(
  earlier: Push | undefined,
  { findings, accepted, isWhole }: { findings: readonly Finding[]; accepted: readonly Finding[]; isWhole: boolean },
): Block[] {
  if (!earlier) return [];
  const present = new Set([...findings, ...accepted].map(({ fingerprint }) => fingerprint));
  const fixed = earlier.findings.filter(([key, rule]) => isWhole && !present.has(key) && !isIntermittent(rule));
  const fresh = [...newSince(earlier, findings)].map(({ rule, path = '' }) => ['', rule, path]);
  const parts: Phrase[] = [];
  if (fixed.length > 0) parts.push([status('good', `${fixed.length} fixed`), ` (${namesOf(fixed)})`]);
  if (fresh.length > 0) parts.push([status('caution', `${fresh.length} new`), ` (${namesOf(fresh)})`]);
  if (parts.length === 0) return [];
  return [paragraph(['Since ', commitLink(earlier.commit), ': ', ...joinPhrases(parts, ' and '), '.'])];
}

function namesOf(entries: readonly (readonly string[])[]): string {
  const names = entries.map(([, rule = '', path]) => `\`${rule}\`${path ? ` in ${asCode(path)}` : ''}`);
  return enumerate(uniq(names), mostNamed);
}
