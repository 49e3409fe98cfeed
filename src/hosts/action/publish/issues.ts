import { fingerprint } from '../../../core/plain-data.js';
import { shorten } from '../../../core/wording.js';
import type { GitHub } from '../../../github/client.js';
import { maxCommentBytes } from '../../../github/comments.js';
import { keepIssues } from '../../../github/issues.js';
import { printableLine } from '../../../report/inert-text.js';
import { renderMarkdown, renderPhrase } from '../../../report/markdown.js';
import type { Publication } from './publication.js';

const longestTitle = 250;
const roomForMarker = 200;

export async function publishIssues(github: GitHub, { report, links: atHead, log }: Publication): Promise<void> {
  if (!report.issues) return;
  const { label, items, whenGone } = report.issues;
  // An issue outlives the commit, and must not be edited only because the head has moved.
  const links = { ...atHead, files: { atCommit: 'HEAD' } };
  const { opened, updated, closed, waiting } = await keepIssues(github, {
    label,
    scope: fingerprint([label, links.prefix]),
    goneText: renderPhrase(whenGone, links),
    issues: items.map(({ subject, document, isResolved, lastSeen }) => ({
      key: fingerprint(subject),
      title: shorten(printableLine(document.title), longestTitle),
      text: renderMarkdown(document, { links, maxBytes: maxCommentBytes - roomForMarker }),
      isResolved,
      lastSeen,
    })),
  });
  const rest = waiting > 0 ? `, ${waiting} left to another run` : '';
  log.info(`Issues: ${opened} opened, ${updated} updated, ${closed} closed${rest}.`);
}
