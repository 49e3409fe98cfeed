import { withoutLabels } from './conventional.js';
import { withoutSignatures, withShortSubject, type MessageParts } from './message-parts.js';
import { findSigns, type Sign } from './signs.js';
import { corrective, notCorrective, quoteMessage, type Verdict } from './verdict.js';
import {
  ANY_SIGN,
  COSMETIC,
  FAILURE,
  FOREIGN_COSMETIC,
  FOREIGN_REPAIR,
  GUARD,
  NEW_TESTS,
  OTHER_WORK,
  PROSE_AREA,
  RELEASE,
  REMEDY,
  REPAIR_SIGN,
} from './vocabulary.js';

/** Areas ("net: tcp: ") and ticket openings ("Fixed #12 -- ", "Bug 345 - ") that come before what a subject says. */
const PREAMBLE = /^(?:[^\s:]{1,40}(?: [^\s:]{1,20})?:\s|(?:fix(?:e[sd])?|bug) #?\d{1,9}[\s:,.-]{1,6}){1,4}/i;
const PULL_REQUEST_NUMBER = /\(#\d{1,9}\)$/;
const PREVENTION = /\b(?:avoid|prevent)/i;
const FEWEST_SIGNS = 2;
const MOST_QUOTED_SIGNS = 3;
/** Any long explanation mentions some trouble, so each stretch of this many characters needs one more sign. */
const CHARACTERS_PER_SIGN = 800;
const STEM_LENGTH = 4;

/** What a subject says about its commit. */
interface SubjectAnalysis {
  /** Without labels and areas. */
  summary: string;
  signs: Sign[];
  /** The verb that announces work of another kind. */
  otherWork: string | undefined;
  cosmetic: string | undefined;
}

/** Judges a message by its language: the subject first, then the body. */
export function freeFormVerdict(parts: MessageParts): Verdict {
  const { subject: line, body } = withShortSubject(parts);
  const text = withoutLabels(line);
  const release = RELEASE.exec(text);
  if (release) return notCorrective(`a release or version bump: ${quoteMessage(release[0])}`);
  const prose = PROSE_AREA.exec(line) ?? PROSE_AREA.exec(text);
  if (prose) return notCorrective(`a documentation change: ${quoteMessage(prose[0])}`);

  const summary = text.replace(PREAMBLE, '');
  const subject: SubjectAnalysis = {
    summary,
    signs: findSigns(text, ANY_SIGN),
    otherWork: OTHER_WORK.exec(summary)?.[0],
    cosmetic: (COSMETIC.exec(text) ?? FOREIGN_COSMETIC.exec(text))?.[0],
  };
  // Fixes made on the way to a feature do not turn its squashed pull request into a correction.
  const squashedFeature =
    subject.otherWork !== undefined && PULL_REQUEST_NUMBER.test(line) && body.startsWith('\n\n* ');
  return subjectVerdict(subject) ?? bodyVerdict(subject, squashedFeature ? '' : withoutSignatures(body));
}

function subjectVerdict({ summary, signs, otherWork, cosmetic }: SubjectAnalysis): Verdict | undefined {
  const newTests = NEW_TESTS.exec(summary);
  const repair = signs.find(
    ({ kind }) => kind === 'claim' || (kind === 'trailer' && !cosmetic) || (kind === 'repair' && !newTests),
  );
  if (repair) return corrective(`subject says ${quoteMessage(repair.phrase)}`);
  if (newTests) return notCorrective(`subject starts with ${quoteMessage(newTests[0])}`);

  // "Add crash screen" is a feature and "wrong comment" is cosmetic; "add a lock to avoid a crash" is neither.
  const defect = signs.find(({ kind, word }) => kind === 'defect' && (!cosmetic || FAILURE.test(word)));
  if (defect && (!otherWork || PREVENTION.test(summary)))
    return corrective(`subject names a defect: ${quoteMessage(defect.word)}`);
  if (otherWork || cosmetic) return undefined;

  const words =
    signs.find(({ kind }) => kind === 'ticket')?.phrase ?? (REMEDY.exec(summary) ?? FOREIGN_REPAIR.exec(summary))?.[0];
  return words === undefined ? undefined : corrective(`subject says ${quoteMessage(words)}`);
}

function bodyVerdict(subject: SubjectAnalysis, body: string): Verdict {
  const { otherWork, cosmetic } = subject;
  // Against a subject that says otherwise, only an outright statement counts.
  const signs = findSigns(body, otherWork || cosmetic ? REPAIR_SIGN : ANY_SIGN);
  const trailer = signs.find(({ kind }) => kind === 'trailer');
  if (trailer && !cosmetic) return corrective(`body says ${quoteMessage(trailer.word)}`);
  const claim = signs.find(({ kind, phrase }) => kind === 'claim' && (!cosmetic || FAILURE.test(phrase)));
  if (claim) return corrective(`body says ${quoteMessage(claim.phrase)}`);
  if (cosmetic) return notCorrective(`a cosmetic change: ${quoteMessage(cosmetic)}`);
  if (otherWork) return notCorrective(`subject starts with ${quoteMessage(otherWork)}`);

  const evidence = describedDefect(subject, signs, body.length);
  if (!evidence) return notCorrective('no sign of a correction');
  return corrective(`describes a defect: ${evidence.map(quoteMessage).join(', ')}`);
}

function roughStem(word: string): string {
  return word
    .toLowerCase()
    .replace(/(?:e?s|ed|ing)$/, '')
    .slice(0, STEM_LENGTH);
}

/** The words that together describe a defect, where no single one would do. */
function describedDefect(subject: SubjectAnalysis, bodySigns: Sign[], bodyLength: number): string[] | undefined {
  if (bodySigns.length === 0) return undefined;
  const signs = [...subject.signs, ...bodySigns];
  const ticket = signs.find(({ kind }) => kind === 'ticket');
  const hints = signs.filter((sign) => sign.kind !== 'ticket' || sign === ticket);
  const guard = GUARD.exec(subject.summary)?.[0];
  const named = signs.find(({ kind }) => kind === 'defect')?.word;
  const words = [named, guard, ...hints.map(({ word }) => word)].filter((word) => word !== undefined);
  const distinct = [...new Map(words.map((word) => [roughStem(word), word])).values()];
  const needed = FEWEST_SIGNS + Math.floor(bodyLength / CHARACTERS_PER_SIGN);
  return distinct.length >= needed ? distinct.slice(0, MOST_QUOTED_SIGNS) : undefined;
}
