/* A value that is a plain word looks like the rest of its message. Only its place in the sentence gives it away. */

export const word = String.raw`(?:\p{L}[^\s,;"()<>[\]{}]{0,200}?)(?=[.:]?(?:[\s,;)]|$))`;
const credential = String.raw`pass(?:word|wd|phrase|code)|secret|(?<!unexpected )token|credentials?|(?:api|access|private|license)[ _-]?key|bearer|authorization: basic`;
const comparison = String.raw`to (?:strictly |deeply |deep )?equal|but:? (?:was|found|received)`;

const places = [
  String.raw`(?<=\b(?:${comparison}) )${word}`,
  String.raw`(?<=\b(?:${credential})(?: (?:is|was|provided|given|used):?)? )${word}`,
  String.raw`(?<=\b(?:pass|pw|auth): )${word}`,
  // The options of a command line, as in `mysql -pVALUE` and `curl -u name:VALUE`.
  String.raw`(?<=\s(?:-[puaw] |--[\w-]{0,30}(?:pass|secret|token|key|auth|user)[\w-]{0,30} ))${word}`,
  String.raw`(?<=\s-p)(?=\p{L}{4})${word}`,
].map((source) => new RegExp(source, 'giu'));

const scalars = 'null nil none undefined true false nan infinity';
const smallWords = `a an the no not and or but if is are was were be been has have had do does did must may can cannot could should
  will would to of in on at as by for from with without that which too already still only never`;
/** What messages say of a credential. Without these, different errors would look like one. */
const remarks = `authentication authorization token key header field file path name value type length format hash reset change
  policy check validation verification refresh request store manager error failure mismatch timeout invalid incorrect
  wrong empty blank unknown absent missing weak short long failed expired expires required rejected revoked refused denied
  provided given used supplied changed malformed exceeded needs contains matches exists`;
const prose = new Set(`${scalars} ${smallWords} ${remarks}`.split(/\s+/));

export function isProse(value: string): boolean {
  return prose.has(value.toLowerCase()) || /n['’]t$|Error$|Exception$/.test(value);
}

/** Replaces the word that a comparison or a credential's name introduces. */
export function withoutPlainValues(line: string, gap: string): string {
  return places.reduce((text, place) => text.replace(place, (value) => (isProse(value) ? value : gap)), line);
}
