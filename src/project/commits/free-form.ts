import { withoutLabels } from './conventional.js';
import { withoutSignatures, withShortSubject, type MessageParts } from './message-parts.js';
import { findSigns, type Sign } from './signs.js';
import { corrective, notCorrective, quoteMessage, type Verdict } from './verdict.js';
import {
  anySign,
  cosmeticPattern,
  failurePattern,
  foreignCosmetic,
  foreignRepair,
  guardPattern,
  newTestsPattern,
  otherWorkPattern,
  proseArea,
  releasePattern,
  remedy,
  repairSign,
} from './vocabulary.js';

/** Areas ("net: tcp: ") and ticket openings ("Fixed #12 -- ", "Bug 345 - ") that come before what a subject says. */
const preamble = /^(?:[^\s:]{1,40}(?: [^\s:]{1,20})?:\s|(?:fix(?:e[sd])?|bug) #?\d{1,9}[\s:,.-]{1,6}){1,4}/i;
const pullRequestNumber = /\(#\d{1,9}\)$/;
const prevention = /\b(?:avoid|prevent)/i;
const fewestSigns = 2;
const mostQuotedSigns = 3;
/** Any long explanation mentions some trouble, so each stretch of this many characters needs one more sign. */
const charactersPerSign = 800;
const stemLength = 4;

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
  const release = releasePattern.exec(text);
  if (release) return notCorrective(`a release or version bump: ${quoteMessage(release[0])}`);
  const prose = proseArea.exec(line) ?? proseArea.exec(text);
  if (prose) return notCorrective(`a documentation change: ${quoteMessage(prose[0])}`);

  const summary = text.replace(preamble, '');
  const subject: SubjectAnalysis = {
    summary,
    signs: findSigns(text, anySign),
    otherWork: otherWorkPattern.exec(summary)?.[0],
    cosmetic: (cosmeticPattern.exec(text) ?? foreignCosmetic.exec(text))?.[0],
  };
  // Fixes made on the way to a feature do not turn its squashed pull request into a correction.
  const squashedFeature = subject.otherWork !== undefined && pullRequestNumber.test(line) && body.startsWith('\n\n* ');
  return subjectVerdict(subject) ?? bodyVerdict(subject, squashedFeature ? '' : withoutSignatures(body));
}

function subjectVerdict({ summary, signs, otherWork, cosmetic }: SubjectAnalysis): Verdict | undefined {
  const newTests = newTestsPattern.exec(summary);
  const repair = signs.find(
    ({ kind }) => kind === 'claim' || (kind === 'trailer' && !cosmetic) || (kind === 'repair' && !newTests),
  );
  if (repair) return corrective(`subject says ${quoteMessage(repair.phrase)}`);
  if (newTests) return notCorrective(`subject starts with ${quoteMessage(newTests[0])}`);

  // "Add crash screen" is a feature and "wrong comment" is cosmetic; "add a lock to avoid a crash" is neither.
  const defect = signs.find(({ kind, word }) => kind === 'defect' && (!cosmetic || failurePattern.test(word)));
  if (defect && (!otherWork || prevention.test(summary)))
    return corrective(`subject names a defect: ${quoteMessage(defect.word)}`);
  if (otherWork || cosmetic) return undefined;

  const words =
    signs.find(({ kind }) => kind === 'ticket')?.phrase ?? (remedy.exec(summary) ?? foreignRepair.exec(summary))?.[0];
  return words === undefined ? undefined : corrective(`subject says ${quoteMessage(words)}`);
}

function bodyVerdict(subject: SubjectAnalysis, body: string): Verdict {
  const { otherWork, cosmetic } = subject;
  // Against a subject that says otherwise, only an outright statement counts.
  const signs = findSigns(body, otherWork || cosmetic ? repairSign : anySign);
  const trailer = signs.find(({ kind }) => kind === 'trailer');
  if (trailer && !cosmetic) return corrective(`body says ${quoteMessage(trailer.word)}`);
  const claim = signs.find(({ kind, phrase }) => kind === 'claim' && (!cosmetic || failurePattern.test(phrase)));
  if (claim) return corrective(`body says ${quoteMessage(claim.phrase)}`);
  if (cosmetic) return notCorrective(`a cosmetic change: ${quoteMessage(cosmetic)}`);
  if (otherWork) return notCorrective(`subject starts with ${quoteMessage(otherWork)}`);

  const evidence = describedDefect(subject, signs, body.length);
  if (!evidence) return notCorrective('no sign of a correction');
  return corrective(`describes a defect: ${evidence.map(quoteMessage).join(', ')}`);
}

/** Only four letters, so that forms such as "fails" and "failure" count as one sign. */
function roughStem(word: string): string {
  return word
    .toLowerCase()
    .replace(/(?:e?s|ed|ing)$/, '')
    .slice(0, stemLength);
}

/** The words that together describe a defect, where no single one would do. */
function describedDefect(subject: SubjectAnalysis, bodySigns: Sign[], bodyLength: number): string[] | undefined {
  if (bodySigns.length === 0) return undefined;
  const signs = [...subject.signs, ...bodySigns];
  const ticket = signs.find(({ kind }) => kind === 'ticket');
  const hints = signs.filter((sign) => sign.kind !== 'ticket' || sign === ticket);
  const guard = guardPattern.exec(subject.summary)?.[0];
  const named = signs.find(({ kind }) => kind === 'defect')?.word;
  const words = [named, guard, ...hints.map(({ word }) => word)].filter((word) => word !== undefined);
  const distinct = [...new Map(words.map((word) => [roughStem(word), word])).values()];
  const needed = fewestSigns + Math.floor(bodyLength / charactersPerSign);
  return distinct.length >= needed ? distinct.slice(0, mostQuotedSigns) : undefined;
}
