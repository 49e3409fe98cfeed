/* What a fix's subject says of the fault, as opposed to who found it and when. */
import { uniq } from 'es-toolkit';
import { parseConventional, withoutLabels } from '../../../project/commits/conventional.js';
import { keywordsOf, stopWords, tokenise } from '../../../project/words.js';

/** Such as "Phase 4 T140 polish round 2 — ". */
const bookkeeping = /^(?:phase|step|round|batch|t-?\d)[^—]{0,70} — /i;
const phaseLabel = /^phase [\d.]+ (?:#\d+ |P\d(?:-[a-z])? )?/i;
/** Such as "review follow-up (what was wrong)". */
const reviewRound = /^[^()]{0,30}\b(?:review|codex|copilot|coderabbit)\b[^()]{0,30}\((.+)\)$/i;
const pullNumbers = /(?: \([#!]\w+\))+$/;
const processWords = new Set(
  (
    'fix fixes fixed bug bugs issue issues error errors address addressed addressing apply resolve resolved review reviews reviewer ' +
    'feedback comment comments finding findings suggestion suggestions nit nits step phase task pr code ' +
    'minor major misc more remaining cleanup polish blocker blockers codex copilot coderabbit gemini claude test tests failing'
  ).split(' '),
);
/** Fixes that satisfy a tool tell a planner nothing about the product. */
const housekeeping = /\b(?:lint(?:ing|er)?|eslint|ruff|mypy|prettier|formatt(?:er|ing)|typos?|CI|type[- ]?check)\b/i;
/** Too common in any project to be the subject of a note. */
const everydayTerms =
  /^(?:API|CLI|CI|DB|GO|NO|ID|OK|PR|UI|UX|URL|HTTP|JSON|CSS|HTML|E2E|TODO|WIP|N?FR|SC|AC|US|WP|[A-Z]{1,2}\d+[A-Z]?)$/;

/** In the code of most fixes, whatever they are about. */
const languageWords = /^(?:async|await|class|default|else|export|function|import|new|raise|throw|try|type|value)s?$/i;

/** The subject without its type and bookkeeping. Empty where it names no fault, as in "address review feedback". */
export function faultIn(subject: string): string {
  const text = (parseConventional(subject)?.description ?? withoutLabels(subject))
    .replace(pullNumbers, '')
    .replace(bookkeeping, '')
    .replace(phaseLabel, '')
    .replace(reviewRound, '$1');
  const specificWords = tokenise(text.replace(/\bfollow[- ]?ups?\b|\bround \d/gi, '')).filter(
    (word) => !processWords.has(word) && !stopWords.has(word) && !/^[a-z]?\d*$/.test(word),
  );
  return specificWords.length >= 2 && !housekeeping.test(text) ? text : '';
}

/** Acronyms and identifiers, such as CSRF and api_key. */
export function technicalTerms(subject: string): string[] {
  const terms =
    faultIn(subject).match(/\b(?:[A-Z][A-Z\d]{2,}|[a-z]+(?:_[a-z]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+)\b/g) ?? [];
  return uniq(terms).filter((term) => !everydayTerms.test(term) && !processWords.has(term.toLowerCase()));
}

/** The words of a subject that may also be names in the code. */
export function namesIn(subject: string): string[] {
  return uniq(faultIn(subject).match(/\b[A-Za-z]\w{2,}/g) ?? []).filter(
    (word) => keywordsOf(word).length > 0 && !processWords.has(word.toLowerCase()) && !languageWords.test(word),
  );
}

/** Of a subject that lists several faults, as in "a + b", those that have the term. */
export function faultsWith(term: string, subject: string): string {
  const faults = faultIn(subject).split(/ \+ |; /);
  return faults.filter((fault) => fault.includes(term)).join(' + ');
}
