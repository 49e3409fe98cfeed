import { isFields } from '../core/plain-data.js';
import {
  code,
  commitLink,
  failureText,
  fileLink,
  list,
  plainText,
  status,
  type Block,
  type Inline,
  type Tone,
} from './document.js';

export const levels = ['notice', 'warning', 'error'] as const;
export type Level = (typeof levels)[number];

export const failOnChoices = ['error', 'warning', 'never'] as const;
export type FailOn = (typeof failOnChoices)[number];

export interface Finding {
  /** In kebab case, and stable: people filter on it. */
  rule: string;
  level: Level;
  /** Never a failure's own words: those go in `failure`. */
  message: string;
  /** What the failing test or command said. It is shown after the message, in full only where that is safe. */
  failure?: string;
  /** Relative to the project's root, with forward slashes. */
  path?: string;
  line?: number;
  /** The full SHA, for a finding about a commit. */
  commit?: string;
  /** The exact edit that resolves it. */
  fix?: Fix;
  /** Set by the host. It stays the same when the finding's line moves. */
  fingerprint?: string;
  /** Set by the host: why a line that tries to accept it does not. */
  notAccepted?: string;

  // The rest is not in the JSON.

  /** What tells it from its rule's others in the file, such as a test's name. By default, the text of its line. */
  subject?: string;
  /** From `causeOf`. Findings that share one are one thing to do, whichever audits they come from. */
  causes?: string[];
  /** Set by the host: it reaches its audit's `fail-on`. */
  failsRun?: boolean;
  /** Where the message has taken in the whole failure: the same words, with the failure as code. */
  phrase?: Inline[];
}

interface Causes {
  /** The change weakens or removes this criterion, or its only test. */
  criterion: [id: string];
  /** The change removes or switches off tests in this file. */
  'lost-test': [path: string];
  'failing-test': [path: string];
  'untested-code': [path: string];
  mutant: [path: string, line: number];
  /** The change undoes this fix, or weakens its test. */
  regression: [fixCommit: string];
}

export function causeOf<Kind extends keyof Causes>(kind: Kind, ...parts: Causes[Kind]): string {
  return [kind, ...parts].join('\n');
}

/** Whole lines to put in a file, which need not be the finding's own. */
export interface Fix {
  path: string;
  /** The text goes in above this line. */
  line: number;
  /** With it, the text replaces the lines from `line` to this one. An empty text deletes them. */
  endLine?: number;
  /** Indented, with LF between its lines and none at its end. */
  text: string;
}

export const tones: Record<Level, Tone> = { notice: 'muted', warning: 'caution', error: 'bad' };

export function isFinding(value: unknown): value is Finding {
  return isFields(value) && typeof value.rule === 'string' && typeof value.message === 'string';
}

export function reaches(findings: readonly Finding[], threshold: FailOn): boolean {
  return threshold !== 'never' && findings.some(({ level }) => levels.indexOf(level) >= levels.indexOf(threshold));
}

export function gravestFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => levels.indexOf(b.level) - levels.indexOf(a.level));
}

/** The tone of the gravest finding. */
export function toneOfFindings(findings: readonly Finding[]): Tone {
  const gravest = gravestFirst(findings)[0];
  return gravest ? tones[gravest.level] : 'good';
}

/** The findings as a list for a report's body, gravest first, each linked to its place. */
export function findingList(findings: readonly Finding[]): Block {
  return list(
    gravestFirst(findings).map((finding) => [
      status(tones[finding.level], finding.level),
      ...placeOf(finding),
      ': ',
      ...messagePhrase(finding),
    ]),
  );
}

/** The finding in one string, with the values taken out of its failure. */
export function redactedMessageOf(finding: Finding): string {
  return plainText(messagePhrase(finding));
}

/** Takes the failure into the message. It stays code, since GitHub would not mask a secret that Markdown escapes. */
export function withWholeFailure({ failure, ...finding }: Finding): Finding {
  if (!failure) return finding;
  const phrase = [leadIn(finding.message), code(failure)];
  return { ...finding, message: plainText(phrase), phrase };
}

export function messagePhrase({ message, failure, phrase }: Finding): Inline[] {
  return phrase ?? (failure ? [leadIn(message), failureText(failure)] : [message]);
}

function leadIn(message: string): string {
  return `${message.replace(/[.:]$/, '')}: `;
}

/** To its file, or else its commit. */
export function linkTo({ path, line, commit }: Finding): Inline | undefined {
  if (path !== undefined) return fileLink(path, line);
  return commit === undefined ? undefined : commitLink(commit);
}

/** The same, with a space before it. */
export function placeOf(finding: Finding): Inline[] {
  const place = linkTo(finding);
  return place ? [' ', place] : [];
}
