/** A test holds this to the version in package.json. */
export const version = '0.1.0';

const subject = 'docs: update the Hindsight report';
const trailer = 'Generated-by: Hindsight';

/** `source` is the commit that the report was made from. */
export function reportCommitMessage(source: string): { headline: string; body: string } {
  return { headline: subject, body: `Report-of: ${source}\n${trailer}` };
}

export function sourceOfReport(message: string): string | undefined {
  return isOwnMessage(message) ? /^Report-of: ([\da-f]{40,64})$/m.exec(message)?.[1] : undefined;
}

/** Goes by the subject: a squash may drop the trailer, or carry it among other people's commits. */
export function isOwnMessage(message: string): boolean {
  return message.startsWith(subject);
}
