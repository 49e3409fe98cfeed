import { declaredVerdict } from './declared-kind.js';
import { freeFormVerdict } from './free-form.js';
import { splitLines, type MessageParts } from './message-parts.js';
import { corrective, quoteMessage, type Verdict } from './verdict.js';
import { cosmeticPattern } from './vocabulary.js';

const squashPattern = /^squash! /i;
const quotedChange = /^(?:(?:reapply|merge) "){1,9}/i;
const mergePattern =
  /^merge(?: pull request #\d{1,9} (?:in \S{1,200} )?from| (?:remote(?:-tracking)? )?branch(?:es)?| tag|d in(?= \S{1,200} \(pull request #)) '?([^\s']{1,200})'?(?: \(pull request #\d{1,9}\))?/i;
const fixBranch = /\b(?:(?:bug|hot)?fix(?:es)?|bugs?|revert)\b/i;

/** The verdict where a tool wrote the subject from another commit's or a branch's name, so that its words mislead. */
export function generatedSubjectVerdict({ subject, body }: MessageParts): Verdict | undefined {
  if (squashPattern.test(subject)) return verdictOn(body);

  // The commit is what the change that it brings in was.
  const quoted = quotedChange.exec(subject);
  if (quoted) return verdictOn(subject.slice(quoted[0].length));

  const [merge, branch] = mergePattern.exec(subject) ?? [];
  if (merge === undefined || branch === undefined) return undefined;
  // Anything but a target or a remote after the branch is a body whose newlines were flattened.
  const description = subject.slice(merge.length).replace(/^(?: (?:of|into) \S{1,200}){1,2}/, '') + body;
  const branchWords = branch.replace(/[^a-z]/gi, ' ');
  return fixBranch.test(branchWords) &&
    !cosmeticPattern.test(branchWords) &&
    !cosmeticPattern.test(splitLines(description.trim()).subject)
    ? corrective(`merges the branch ${quoteMessage(branch)}`)
    : verdictOn(description);
}

function verdictOn(message: string): Verdict {
  const parts = splitLines(message.trim());
  return declaredVerdict(parts.subject) ?? freeFormVerdict(parts);
}
