export interface MessageParts {
  subject: string;
  body: string;
}

/** A first line longer than this holds more than a subject. */
const longSubject = 120;
const longestSubject = 240;
/** What is left of a line break once newlines are flattened: a wide gap, a bullet, or the end of a sentence. */
const lostBreak = /(?<=\S)(?: {2}|\\n| (?=[*-] )|\. )/g;
const shortestSubject = 12;
const signature = /(?:signed-off|co-authored|reviewed|acked|tested|helped)-by:/iy;

/** Splits at the first line break. */
export function splitLines(message: string): MessageParts {
  const lineEnd = message.indexOf('\n');
  return splitAt(message, lineEnd < 0 ? message.length : lineEnd);
}

/** Finds the subject again in a first line that runs on into the body. */
export function withShortSubject(parts: MessageParts): MessageParts {
  if (parts.subject.length <= longSubject) return parts;
  const head = parts.subject.slice(0, longestSubject);
  lostBreak.lastIndex = shortestSubject;
  const { subject, body } = splitAt(parts.subject, lostBreak.exec(head)?.index ?? head.length);
  return { subject, body: body + parts.body };
}

/** The body without the closing lines that only name people, whose names can be any word. */
export function withoutSignatures(body: string): string {
  let end = body.length;
  while (end > 0) {
    const lineStart = body.lastIndexOf('\n', end - 1);
    signature.lastIndex = lineStart + 1;
    if (lineStart < 0 || !signature.test(body)) break;
    end = lineStart;
  }
  return body.slice(0, end);
}

function splitAt(text: string, index: number): MessageParts {
  return { subject: text.slice(0, index).trimEnd(), body: text.slice(index) };
}
