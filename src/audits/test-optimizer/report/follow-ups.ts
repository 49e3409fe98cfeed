import { code, fileLink, strong, type Phrase } from '../../../report/document.js';
import type { FollowUp } from '../files/formats.js';

export function followUpItem({ id, text, path, line }: FollowUp): Phrase {
  return [
    strong('Follow-up'),
    ', not a commit (',
    code(id),
    `): ${text}`,
    ...(path ? [' ', fileLink(path, line)] : []),
  ];
}
