import { isApiFailure } from '../../../github/api-failure.js';
import type { GitHub } from '../../../github/client.js';
import { keepComment, maxCommentBytes } from '../../../github/comments.js';
import { reaches } from '../../../report/findings.js';
import { commentMarker, markdownOf, type Publication } from './publication.js';

export async function publishComment(github: GitHub, publication: Publication): Promise<void> {
  const { occasion, inputs, report, log } = publication;
  if (!occasion.pullRequest) return;
  const marker = commentMarker(publication);
  const outcome = await keepComment(github, {
    pullRequest: occasion.pullRequest.number,
    marker,
    text: markdownOf(publication, maxCommentBytes - marker.length - 2),
    create: inputs.comment === 'always' || (inputs.comment === 'on-findings' && reaches(report.findings, 'warning')),
  }).catch((error: unknown) => {
    // Someone who wants no comment need not grant the permission to look for an old one.
    if (inputs.comment === 'never' && isApiFailure(error, 'permission')) return 'none';
    throw error;
  });
  if (outcome !== 'none') log.info(`Pull request comment: ${outcome}.`);
}
