import { declaredVerdict } from './declared-kind.js';
import { freeFormVerdict } from './free-form.js';
import { splitLines, type MessageParts } from './message-parts.js';
import { corrective, quoteMessage, type Verdict } from './verdict.js';
import { COSMETIC } from './vocabulary.js';

const SQUASH = /^squash! /i;
const QUOTED_CHANGE = /^(?:(?:reapply|merge) "){1,9}/i;
const MERGE =
  /^merge (?:pull request #\d{1,9} (?:in \S{1,200} )?from|(?:remote(?:-tracking)? )?branch(?:es)?|tag) '?([^\s']{1,200})'?/i;
const FIX_BRANCH = /\b(?:(?:bug|hot)?fix(?:es)?|bugs?|revert)\b/i;

/** The verdict where a tool wrote the subject from another commit's or a branch's name, so that its words mislead. */
export function generatedSubjectVerdict({ subject, body }: MessageParts): Verdict | undefined {
  if (SQUASH.test(subject)) return verdictOn(body);

  // The commit is what the change that it brings in was.
  const quoted = QUOTED_CHANGE.exec(subject);
  if (quoted) return verdictOn(subject.slice(quoted[0].length));

  const [merge, branch] = MERGE.exec(subject) ?? [];
  if (merge === undefined || branch === undefined) return undefined;
  // Anything but a target or a remote after the branch is a body whose newlines were flattened.
  const description = subject.slice(merge.length).replace(/^(?: (?:of|into) \S{1,200}){1,2}/, '') + body;
  const branchWords = branch.replace(/[^a-z]/gi, ' ');
  return FIX_BRANCH.test(branchWords) &&
    !COSMETIC.test(branchWords) &&
    !COSMETIC.test(splitLines(description.trim()).subject)
    ? corrective(`merges the branch ${quoteMessage(branch)}`)
    : verdictOn(description);
}

function verdictOn(message: string): Verdict {
  const parts = splitLines(message.trim());
  return declaredVerdict(parts.subject) ?? freeFormVerdict(parts);
}
