import { subjectOf } from '../../sources/history/commits.js';
import { createClassifier } from './classifier.js';
import type { CommitRules } from './rules.js';

const squashOpening = /^.*\(#\d{1,9}\)\n\n\* /;
const fewestCommits = 4;

/**
 * Tells a squashed pull request that holds some fixes but is other work: neither its title, nor its first commit, nor
 * most of its commits are corrective. Those fixes were made on the way to the merge.
 */
export function squashedWorkTester(rules: Partial<CommitRules>): (message: string) => boolean {
  const classify = createClassifier(rules);
  const classifyStrictly = createClassifier({ ...rules, classifier: 'strict' });
  return (message) => {
    const subjects = squashOpening.test(message) ? (message.match(/(?<=^\* ).*/gm) ?? []) : [];
    if (subjects.length < fewestCommits || classifyStrictly(message).corrective) return false;
    const [title, ...commits] = [subjectOf(message), ...subjects].map((subject) => classify(subject).corrective);
    return !title && !commits[0] && commits.filter(Boolean).length * 2 < commits.length;
  };
}
