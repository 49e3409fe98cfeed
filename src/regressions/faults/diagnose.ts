import { round, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { chanceOfAtLeastOne } from '../../core/statistics.js';
import { shorten } from '../../core/wording.js';
import { cosmeticPattern } from '../../project/commits/vocabulary.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { Category, CategorySign } from './categories.js';
import { errorStart, readFailure } from './read-failure.js';
import { wordingSigns } from './wording-signs.js';

export interface Fault {
  category: Category;
  /** From 0 to 1: the strength of the evidence, less that of the next best category. */
  confidence: number;
  evidence: string[];
  error: string | undefined;
}

/** Below this, a category is a guess. */
export const leastConfidence = 0.5;

/** A commit's body also tells of background and alternatives. */
const trustInBody = 0.6;
const runnerUpPenalty = 0.2;
const longestError = 300;
const mostLinesSearched = 200;

const cosmeticScope = /^\w+\((?:docs?|documentation|readme|typos?|comments?|lint|format(?:ting)?)\)/i;
const trailer = /^[A-Z][\w-]{1,30}(?:-by|-at|-Id|-to):.*$|^(?:Fixes|Cc|CC|Link|Refs?|Closes):.*$/gm;

/** From a fix's message, the signs in its patch and, where a test caught the fault, what the test said. */
export function diagnoseFix(message: string, patchSigns: readonly CategorySign[], testError?: string): Fault {
  const subject = subjectOf(message);
  const body = message.slice(subject.length).replace(trailer, '');
  const error = testError === undefined ? quotedError(message) : headOf(testError);
  const quotedInSubject = error !== undefined && subject.includes(error);
  const textSigns = [
    ...wordingSigns(subject),
    ...wordingSigns(body, trustInBody),
    ...(quotedInSubject ? [] : wordingSigns(error ?? '')),
  ];
  return { ...likeliestCategory([...textSigns, ...patchSigns]), error };
}

/** Whether a fix is filed under documentation or style, or mentions prose and changes no code. */
export function isCosmetic(message: string, patchSigns: readonly CategorySign[]): boolean {
  const subject = subjectOf(message);
  return cosmeticScope.test(subject) || (patchSigns.length === 0 && cosmeticPattern.test(subject));
}

export function diagnoseError(text: string): Fault {
  const error = headOf(text);
  return { ...likeliestCategory(wordingSigns(error ?? '')), error };
}

/** The line of a commit message that quotes an error, from where the error begins. */
function quotedError(message: string): string | undefined {
  for (const line of message.split('\n', mostLinesSearched)) {
    const start = line.slice(0, longestError).search(errorStart);
    if (start !== -1) return shorten(line.slice(start).trim(), longestError);
  }
  return undefined;
}

/** What a failure says, without its stack. */
function headOf(failure: string): string | undefined {
  return shorten(readFailure(failure).errors[0] ?? '', longestError) || undefined;
}

function likeliestCategory(signs: readonly CategorySign[]): Omit<Fault, 'error'> {
  const [best, runnerUp] = [...groupBy(signs, ({ category }) => category)]
    .map(([category, own]) => ({
      category,
      probability: chanceOfAtLeastOne(own.map(({ strength }) => strength)),
      evidence: uniq(own.map(({ evidence }) => evidence)),
    }))
    .sort((a, b) => b.probability - a.probability);
  if (!best) return { category: 'other', confidence: 0, evidence: [] };
  const confidence = best.probability * (1 - runnerUpPenalty * (runnerUp?.probability ?? 0) ** 3);
  return { category: best.category, confidence: round(confidence, 2), evidence: best.evidence };
}
