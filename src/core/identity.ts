/** A test holds this to the version in package.json. */
export const version = '0.1.0';

const subject = 'docs: update the Hindsight report';
const trailer = 'Generated-by: Hindsight';

export const reportCommitMessage = { headline: subject, body: trailer };

/** Goes by the subject: a squash may drop the trailer, or carry it among other people's commits. */
export function isOwnMessage(message: string): boolean {
  return message.startsWith(subject);
}
