import { borrowedSubjectVerdict } from './borrowed-subject.js';
import { declaredVerdict } from './declared-kind.js';
import { freeFormVerdict } from './free-form.js';
import { splitLines } from './message-parts.js';
import { strictVerdict } from './strict-rules.js';
import { corrective, notCorrective, type Verdict } from './verdict.js';

export type { Verdict };

export interface ClassifierOptions {
  mode: 'auto' | 'strict';
  /** Tried on the whole message, before any built-in rule. */
  correctivePatterns?: RegExp[];
  /** Tried first of all. */
  notCorrectivePatterns?: RegExp[];
}

/** Tells from a commit message whether the commit corrects earlier work, and why. */
export function createClassifier(options: ClassifierOptions): (message: string) => Verdict {
  const { mode, correctivePatterns = [], notCorrectivePatterns = [] } = options;
  return (rawMessage) => {
    const message = (rawMessage.includes('\r') ? rawMessage.replace(/\r\n?/g, '\n') : rawMessage).trim();

    const excluding = firstMatching(notCorrectivePatterns, message);
    if (excluding) return notCorrective(`matches the not-corrective pattern /${excluding.source}/`);
    const including = firstMatching(correctivePatterns, message);
    if (including) return corrective(`matches the corrective pattern /${including.source}/`);
    if (message === '') return notCorrective('the message is empty');

    const parts = splitLines(message);
    const strict = strictVerdict(parts.subject, message);
    if (strict) return strict;
    if (mode === 'strict') return notCorrective('no strict rule matches');
    return declaredVerdict(parts.subject) ?? borrowedSubjectVerdict(parts) ?? freeFormVerdict(parts);
  };
}

function firstMatching(patterns: RegExp[], message: string): RegExp | undefined {
  // Unlike test(), search() keeps no position between calls when a pattern has the g flag.
  return patterns.find((pattern) => message.search(pattern) >= 0);
}
