/* Tells where a comment says of an id that it is not tested here. */

const testFile = String.raw`\S{0,120}(?:tests?/|(?:test|spec)\S{0,80}\.[a-z])`;
const disclaimer = new RegExp(
  [
    String.raw`(?:\bnot|n't|\bnever)(?: yet| be| directly)? (?:tested|covered|exercised|(?:verified|asserted) (?:here|yet|(?:in|by) th))`,
    String.raw`(?:\bnot|n't) (?:test|cover|exercise)\b`,
    String.raw`\b(?:tested|covered|verified|exercised) (?:elsewhere|separately|later|manually|(?:in|by) (?:the |an? )?(?:e2e|integration|another|other))`,
    String.raw`\b(?:(?:tested|covered|verified|exercised) (?:in|by)|lives? in|moved to) ${testFile}`,
    String.raw`\b(?:tests?|cases?|suites?) (?:was|were|ha(?:s|ve) been) (?:removed|deleted)\b`,
    String.raw`\b(?:existing|sibling|companion) ${testFile}\S* (?:suite |already )*covers\b`,
    String.raw`\b(?:is|are) (?:deferred|untested)\b|\b(?:deferred|untested|no tests?(?: yet)?)(?::| for\b)`,
    String.raw`\bout of (?:\S{1,30}'s )?scope(?=[:,.)]| for\b| here\b|$)|\bwill be (?:tested|covered)\b`,
  ].join('|'),
  'i',
);
const note = /\b(?:TODO|FIXME)\b|drift:exempt/;
const commentedOut = /^[\s/#*]*(?:(?:it|test|describe)(?:\.\w+)?\(['"`]|def test\w*\(|func Test\w*\()/;
/** In "AC-3: refuses a claim that is not covered", the words belong to the criterion. */
const subordinates = /\b(?:when|if|unless|that|which|who|whose|while|until)\b/i;
/** A line break and the next line's comment mark, in the middle of a sentence. */
const wrap = /\n[ \t/#*:]{0,40}(?=[a-z(`])/g;
const longestSentence = 400;

/** Gives a test of whether the id at an offset in this comment is disclaimed. */
export function disclaimersIn(comment: string): (offset: number) => boolean {
  // With the same offsets as the comment.
  const text = comment.replace(wrap, (gap) => ' '.repeat(gap.length));
  const singleSpaced = (words: string): string => words.replace(/ {2,}/g, ' ');

  return (offset) => {
    const start = Math.max(0, offset - longestSentence);
    const above = text.slice(start, offset).split('\n');
    const before = singleSpaced(above.at(-1)?.split('. ').at(-1) ?? '');
    const after = singleSpaced(text.slice(offset, offset + longestSentence).split(/\n|[.;] /, 1)[0] ?? '');
    const line = comment.slice(start, offset).split('\n').at(-1) ?? '';
    if (commentedOut.test(line) || note.test(before) || note.test(after) || headsList(above.slice(0, -1))) return true;

    const clause = before.slice(before.lastIndexOf('; ') + 1);
    const found = (clause + after).search(disclaimer);
    return found !== -1 && !subordinates.test((clause + after).slice(clause.length, Math.max(clause.length, found)));
  };
}

/** Whether these lines end in a list under words such as "Not covered here:". */
function headsList(lines: readonly string[]): boolean {
  const opening = lines.findLast((line) => /:\s*$/.test(line) || !/\w/.test(line)) ?? '';
  return disclaimer.test(opening) || note.test(opening);
}
