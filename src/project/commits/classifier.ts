import { tidyMessage } from '../../sources/history/commits.js';
import { declaredVerdict, strictVerdict } from './declared-kind.js';
import { freeFormVerdict } from './free-form.js';
import { generatedSubjectVerdict } from './generated-subject.js';
import { splitLines } from './message-parts.js';
import type { CommitRules } from './rules.js';
import { corrective, notCorrective, type Verdict } from './verdict.js';

export type Classifier = (message: string) => Verdict;

/** Tells from a commit message whether the commit corrects earlier work, and why. The user's patterns come first. */
export function createClassifier(rules: Partial<CommitRules> = {}): Classifier {
  const findExcluding = patternFinder(rules['not-corrective-patterns']);
  const findIncluding = patternFinder(rules['corrective-patterns']);
  return (rawMessage) => {
    const message = tidyMessage(rawMessage);
    const excluding = findExcluding(message);
    if (excluding) return notCorrective(`matches the not-corrective pattern /${excluding.source}/`);
    const including = findIncluding(message);
    if (including) return corrective(`matches the corrective pattern /${including.source}/`);
    if (message === '') return notCorrective('the message is empty');

    const parts = splitLines(message);
    const strict = strictVerdict(parts.subject, message);
    if (strict) return strict;
    if (rules.classifier === 'strict') return notCorrective('no strict rule matches');
    return declaredVerdict(parts.subject) ?? generatedSubjectVerdict(parts) ?? freeFormVerdict(parts);
  };
}

export function patternFinder(sources: readonly string[] = []): (message: string) => RegExp | undefined {
  const patterns = sources.map((source) => new RegExp(source, 'i'));
  return (message) => patterns.find((pattern) => pattern.test(message));
}
