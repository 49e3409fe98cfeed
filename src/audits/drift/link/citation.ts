/* The comment that ties a test to a criterion. */
import { positionPrefix } from '../../../project/specs/ids.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import { requirementOf, type SpecEntry } from '../features.js';

const commentMarks: [files: RegExp, mark: string][] = [
  [/\.(?:[cm]?[jt]sx?|go|java|kts?|scala|groovy|swift|mm|php|cs|fs|rs|c|cc|cpp|cxx|h|hh|hpp|dart|zig)$/i, '//'],
  [/\.(?:py|rb|exs?|feature|sh|bash|bats|ps1|pl|t|r|jl)$/i, '#'],
  [/\.(?:lua|sql|hs|elm)$/i, '--'],
  [/\.clj[sc]?$/i, ';;'],
  [/\.erl$/i, '%'],
  [/\.vb$/i, "'"],
];

/** What opens a line comment in this file. Undefined for a language that is not known. */
export function commentMarkOf(path: string): string | undefined {
  return commentMarks.find(([files]) => files.test(path))?.[1];
}

/** It names the spec by its path, so that it can mean no other. */
export function citationOf(entry: SpecEntry): string {
  const { spec, id, prefix } = entry;
  if (prefix !== titlePrefix)
    return safeInComment(`Covers: ${spec} ${prefix === positionPrefix ? `Requirement ${id}` : id}`);
  // Scenarios of different requirements may share a title.
  const requirement = requirementOf(entry)?.id;
  return safeInComment(`Covers: ${requirement === undefined ? id : `${requirement} > ${id}`} (${spec})`);
}

/**
 * Takes out what means something even in a comment: a line end, Java's `\u`, PHP's `?>` and Python's `coding:`.
 * Titles are compared without their punctuation, so they still match.
 */
function safeInComment(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\\]|\?(?=>)|(?<=coding)[:=]/gu, ' ');
}
