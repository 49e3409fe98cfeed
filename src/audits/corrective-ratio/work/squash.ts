import { parseConventional } from '../../../project/commits/conventional.js';
import { correctionPhrases } from '../../../project/commits/declared-kind.js';
import { subjectOf } from '../../../sources/history/commits.js';

export interface SquashBody {
  /** The messages of the commits that it lists. Empty where it lists none. */
  messages: string[];
  /** The text before the list. */
  description: string;
}

const gitSquashOpening = 'Squashed commit of the following:\n';
const trailer = /^(?:[A-Za-z]+(?:-[A-Za-z]+)+: |-{5,}$)/;
const release =
  /^(?:(?:chore|build|ci)(?:\([^)]*\))?: )?(?:release v?\d|release \S+ v?\d|v?\d+\.\d+\.\d|version packages)|^(?:chore|build|ci)\(release\)|^release:/i;

/** The 88 of "Add the cart (#88)", of Azure DevOps's "Merged PR 88: Add the cart", and of Bitbucket's two forms. */
export function pullNumberOf(subject: string): number | undefined {
  const digits =
    (subject.endsWith(')') ? /\((?:pull request )?[#!](\d{1,9})\)$/.exec(subject)?.[1] : undefined) ??
    /^(?:Merged PR |Pull request #)(\d{1,9}):/.exec(subject)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** A release quotes a changelog, whose lines are not its own work. */
export function isRelease(subject: string): boolean {
  return release.test(subject);
}

export function isMergeMessage(message: string): boolean {
  return /^Merge (?:(?:remote-tracking )?branch|pull request|tag|commit|[0-9a-f]{7,40}|\S+ into) /.test(message);
}

/** What a squash's own text declares and none of its commits does: which task it corrects, and why that was needed. */
export function declarationsBeside(message: string, commits: readonly string[]): string[] {
  const declarations = [...correctionPhrases(message), ...(message.match(/^root-cause:.*/gim) ?? [])];
  // Git indents the messages that it lists.
  const isListed = (text: string): boolean =>
    commits.some((commit) => commit.includes(text.replaceAll('\n    ', '\n')));
  return declarations.filter((text) => !isListed(text));
}

/** Reads the commits that a squash lists: in git's own form, or as GitHub's `*` lines, told from a list in prose. */
export function readSquashBody(message: string): SquashBody {
  const subject = subjectOf(message);
  const below = message.slice(subject.length).trim();
  // Bitbucket puts the pull request's title between its own subject and the list.
  const body = subject.startsWith('Merged in ') ? below.replace(/^[^*].*\s*/, '') : below;
  if (message.includes(gitSquashOpening)) return readGitSquash(message, subject);
  if (!/\n[*-] /.test(message) || isRelease(subject)) return { messages: [], description: body };

  const lines = body.split('\n');
  const fromPullRequest = pullNumberOf(subject) !== undefined;
  const starts = message.includes('\n* ')
    ? commitLines(lines, fromPullRequest)
    : fromPullRequest
      ? dashedCommitLines(lines)
      : [];
  return {
    messages: starts.map((start, index) =>
      lines
        .slice(start, starts[index + 1])
        .join('\n')
        .slice(2)
        .trim(),
    ),
    description: lines.slice(0, starts[0]).join('\n').trim(),
  };
}

/** `git merge --squash` quotes `git log`: newest first, each message indented below its header. */
function readGitSquash(message: string, subject: string): SquashBody {
  const start = message.indexOf(gitSquashOpening);
  const entries = message
    .slice(start)
    .split(/^commit [0-9a-f]{40,64}\b.*$/m)
    .slice(1);
  const messageIn = (entry: string): string =>
    entry
      .split('\n')
      .filter((line) => line === '' || line.startsWith('    '))
      .map((line) => line.slice(4))
      .join('\n')
      .trim();
  return {
    messages: entries
      .filter((entry) => !/^Merge: /m.test(entry))
      .map(messageIn)
      .reverse(),
    description: message.slice(subject.length, start).trim(),
  };
}

function commitLines(lines: readonly string[], fromPullRequest: boolean): number[] {
  const isBullet = (line: string | undefined): boolean => line?.startsWith('* ') ?? false;
  const runs: number[][] = [];
  for (const [index, line] of lines.entries()) {
    if (!isBullet(line)) continue;
    if (isBullet(lines[index - 1])) runs.at(-1)?.push(index);
    else runs.push([index]);
  }
  const mostlySubjects = (run: readonly number[]): boolean =>
    run.filter((index) => looksLikeSubject(lines[index])).length * 2 >= run.length;
  const opensWithList = isBullet(lines[0]);
  const all = runs.flat();
  // GitHub sets each commit's subject apart with blank lines.
  const standsApart = ([index = 0, ...others]: readonly number[]): boolean =>
    others.length === 0 && !lines[index - 1] && !lines[index + 1];
  const apart = runs.filter(standsApart).flat();
  const isIntroduced = lines.slice(0, apart[0]).join('\n').trimEnd().endsWith(':');
  const listsCommits = apart.length > 1 && !isIntroduced;
  if (!fromPullRequest) {
    if (all.length > 1 && mostlySubjects(all)) return all;
    // Without a number to show that it is a squash, points that are sentences, or that wrap, are prose.
    const isProse = (run: readonly number[]): boolean =>
      run.length === 1 && (!standsApart(run) || /[.:;,]$/.test(lines[run[0] ?? 0] ?? ''));
    return listsCommits && !runs.some(isProse) ? apart : [];
  }

  const isOnlyList = runs.length === 1 && lines.every((line) => line === '' || isBullet(line) || trailer.test(line));
  return runs
    .filter((run) => isOnlyList || mostlySubjects(run) || ((opensWithList || listsCommits) && standsApart(run)))
    .flat();
}

/** Dashes mostly mark prose, so the body must open with them and each must be followed by a subject. */
function dashedCommitLines(lines: readonly string[]): number[] {
  const points = lines.flatMap((line, index) => (line.startsWith('- ') ? index : []));
  return points[0] === 0 && points.length > 1 && points.every((index) => looksLikeSubject(lines[index])) ? points : [];
}

function looksLikeSubject(line = ''): boolean {
  const text = line.slice(2);
  return parseConventional(text) !== undefined || isMergeMessage(text) || /^(?:Revert "|fixup! )/.test(text);
}
