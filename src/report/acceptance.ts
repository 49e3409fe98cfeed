/* Accepting a warning, with a reason: in the code, in a commit message or in the pull request's description. */
import { memoize, uniq } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { andMore, count, shorten, withoutHtmlComments } from '../core/wording.js';
import { code, details, joinPhrases, list, paragraph, strong, type Block, type Inline } from './document.js';
import { placeOf, type Finding } from './findings.js';
import { rankOf } from './rules.js';

export interface Accepted extends Finding {
  reason: string;
  source: 'code' | 'commit' | 'description';
}

/** A `Hindsight-Accept` line. A path may hold spaces, so only a finding can tell where it ends. */
export interface AcceptLine {
  rule: string;
  pathAndReason: string;
  source: Accepted['source'];
}

export interface Acceptances {
  trailers: readonly AcceptLine[];
  /** Undefined for a file that was not read. */
  linesOf(path: string): readonly string[] | undefined;
  /** The project's folder in the repository. */
  prefix: string;
}

const placeholder = '<reason>';
/** Stands for the path of a finding that has none. */
const noPath = '.';
const trailer = /^[ \t]*(?:[-*+][ \t]+)?`?Hindsight-Accept:[ \t]*([\w-]+)[ \t]+(.*)$/gim;
const comment = /(?:\/\/|\/\*|\{\/\*|<!--|--|[#*;%'])[ \t]*hindsight:accept[ \t]+(\w+(?:-\w+)*)(.*)/;
const groupsInLine = 3;

export function trailersIn(text: string, source: AcceptLine['source']): AcceptLine[] {
  // A pull request's template may explain the line in an HTML comment.
  const shown = source === 'description' ? withoutHtmlComments(text) : text;
  return [...shown.matchAll(trailer)].map(([line, rule = '', rest = '']) => ({
    rule,
    pathAndReason: /^[^H]*`H/i.test(line) ? rest.trim().replace(/`$/, '') : rest.trim(),
    source,
  }));
}

/** Takes the accepted warnings out of the findings. Where an attempt to accept one fails, its finding says why. */
export function applyAcceptances(
  findings: readonly Finding[],
  acceptances: Acceptances,
): { findings: Finding[]; accepted: Accepted[] } {
  const trailersOn = trailerFinder(acceptances);
  const accepted: Accepted[] = [];
  const open = findings.flatMap((finding): Finding | [] => {
    if (finding.level === 'notice') return finding;
    const attempts = [...commentsOn(finding, acceptances.linesOf(finding.path ?? '') ?? []), ...trailersOn(finding)];
    if (attempts.length === 0) return finding;
    if (finding.level === 'error') return { ...finding, notAccepted: 'An error cannot be accepted.' };
    const valid = attempts.find(({ reason }) => isReason(reason));
    if (!valid) return { ...finding, notAccepted: 'It is not accepted yet, because no reason is given.' };
    accepted.push({ ...finding, ...valid, reason: shorten(valid.reason.replace(/^[\s:,–—-]+/, '').trim(), 300) });
    return [];
  });
  return { findings: open, accepted };
}

type AcceptAttempt = Pick<Accepted, 'reason' | 'source'>;

/** Those on its line, and those directly above that have a line to themselves. */
function commentsOn({ rule, line = 1 }: Finding, lines: readonly string[]): AcceptAttempt[] {
  const attempts: AcceptAttempt[] = [];
  for (let index = line - 1; index >= 0; index--) {
    const text = lines[index] ?? '';
    const match = text.includes('hindsight:accept') ? comment.exec(text) : null;
    if (index < line - 1 && (!match || /[^\s/*#;%]/.test(text.slice(0, match.index)))) break;
    if (match?.[1] === rule) attempts.push({ reason: match[2]?.split(/-->|\*\//)[0] ?? '', source: 'code' });
  }
  return attempts;
}

/** A line as it was before a comment on it accepted a warning. */
export function withoutAcceptComment(line: string): string {
  return line.includes('hindsight:accept') ? line.replace(comment, '').trimEnd() : line;
}

/** Looks the lines up by their first word, since a large change may have one for each of its files. */
function trailerFinder({ trailers, prefix }: Acceptances): (finding: Finding) => AcceptAttempt[] {
  const firstWord = (text: string): string => /[^\s`":]+/.exec(text)?.[0] ?? '';
  const byWord = groupBy(trailers.entries(), ([, { rule, pathAndReason }]) => `${rule} ${firstWord(pathAndReason)}`);
  const attemptsOn = memoize(
    ({ rule, path }: Finding): AcceptAttempt[] => {
      const names = path === undefined ? [noPath] : [path, `./${path}`, prefix + path];
      const words = uniq(
        names
          .flatMap((name) => Array.from(name.matchAll(/\/|$/g), ({ index }) => name.slice(0, index + 1)))
          .map(firstWord),
      );
      return words
        .flatMap((word) => byWord.get(`${rule} ${word}`) ?? [])
        .sort(([a], [b]) => a - b)
        .flatMap(([, line]) => attemptBy(line, names) ?? []);
    },
    { getCacheKey: ({ rule, path }) => `${rule} ${path ?? ''}` },
  );
  return (finding) => (trailers.length > 0 ? attemptsOn(finding) : []);
}

function attemptBy({ pathAndReason, source }: AcceptLine, names: readonly string[]): AcceptAttempt | undefined {
  const folder = /^\S+\/(?=\s|$)/.exec(pathAndReason)?.[0];
  const spellings = [
    ...names.flatMap((name) => [name, `\`${name}\``, `"${name}"`]),
    ...(folder !== undefined && names.some((name) => name.startsWith(folder)) ? [folder] : []),
  ];
  const named = spellings.find(
    (name) => pathAndReason.startsWith(name) && /^:?(?:\s|$)/.test(pathAndReason.slice(name.length)),
  );
  return named === undefined ? undefined : { reason: pathAndReason.slice(named.length), source };
}

function isReason(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text) && !/^\W*reason\W*$/i.test(text);
}

/** The lines that accept these warnings. Only a change has commits and a description to put one in. */
export function acceptLines(findings: readonly Finding[], isChange: boolean): string[] {
  return uniq(
    findings.flatMap(({ rule, level, path }) => {
      if (level !== 'warning') return [];
      if (isChange) return `Hindsight-Accept: ${rule} ${path ?? noPath} ${placeholder}`;
      return path === undefined ? [] : `hindsight:accept ${rule} ${placeholder}`;
    }),
  );
}

export function whereToAccept(isChange: boolean): string {
  return isChange
    ? "To accept a warning, put its line, with a reason, in a commit message or the pull request's description."
    : 'To accept a warning, put its line, with a reason, in a comment directly above its place.';
}

/** The accepted warnings in one line, gravest first. Those that do not fit are folded away below it. */
export function acceptedBlocks(accepted: readonly Accepted[]): Block[] {
  const sorted = accepted.toSorted((a, b) => rankOf(a.rule) - rankOf(b.rule));
  const alike = groupBy(sorted, ({ rule, path, reason }) => [rule, path, reason].join('\n'));
  const groups = [...alike.values()] as [Accepted, ...Accepted[]][];
  if (groups.length === 0) return [];
  const describe = ([first, ...others]: [Accepted, ...Accepted[]]): Inline[] => [
    code(first.rule),
    ...placeOf(first),
    andMore(others.length),
    ` (${first.reason})`,
  ];
  const rest = groups.slice(groupsInLine);
  const shown = joinPhrases(groups.slice(0, groupsInLine).map(describe), '; ');
  return [
    paragraph([strong('Accepted:'), ' ', ...shown, rest.length > 0 ? `; and ${rest.flat().length} more.` : '.']),
    details(count(rest.flat().length, 'more accepted warning'), [list(rest.map(describe))]),
  ];
}

/** The `accepted` of the JSON. */
export function acceptedResult(accepted: readonly Accepted[]): object[] {
  return accepted.map(({ rule, path = noPath, line, reason, source, fingerprint }) => ({
    rule,
    path,
    line,
    reason,
    source,
    fingerprint,
  }));
}
