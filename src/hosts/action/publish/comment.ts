import { isOwnMessage } from '../../../core/identity.js';
import { isApiFailure } from '../../../github/api-failure.js';
import { branchHead } from '../../../github/branches.js';
import type { GitHub } from '../../../github/client.js';
import { keepComment, maxCommentBytes } from '../../../github/comments.js';
import { rangePages } from '../../../github/history-queries.js';
import { readPullHead } from '../../../github/open-pull-request.js';
import { reaches } from '../../../report/findings.js';
import { earlierPush, hiddenFindings } from '../../../report/progress.js';
import { isWhole, type Report } from '../../../report/report.js';
import { isWorseFromOtherJob, originOf } from './origin.js';
import { commentMarker, markdownOf, type Publication } from './publication.js';

/** It follows the marker. */
const stampPattern = /^.*\s+<!-- from ([\w ]+) -->/;

export async function publishComment(github: GitHub, publication: Publication): Promise<void> {
  const { trigger, inputs, report, log } = publication;
  if (!trigger.pullRequest) return;
  const { number } = trigger.pullRequest;
  const marker = commentMarker(publication);
  const origin = originOf(publication);
  const stamp = `<!-- from ${origin} -->\n\n`;
  const outcome = await keepComment(github, {
    pullRequest: number,
    marker,
    text: (present = '') => stamp + textAfter(present, publication, maxCommentBytes - marker.length - 2 - stamp.length),
    create: inputs.comment === 'always' || (inputs.comment === 'on-findings' && isWorthSaying(report)),
    yields: async (present = '') =>
      isWorseFromOtherJob(stampPattern.exec(present)?.[1] ?? '', origin) || hasNewerCommit(github, number, publication),
  }).catch((error: unknown) => {
    // Someone who wants no comment need not grant the permission to look for an old one.
    if (inputs.comment === 'never' && isApiFailure(error, 'permission')) return 'none';
    throw error;
  });
  if (outcome === 'yielded')
    log.info('The comment was left to the run of a newer commit, or to a job with worse findings.');
  else if (outcome !== 'none') log.info(`Pull request comment: ${outcome}.`);
}

/** An author can accept a warning alone, so the reviewer has to be told. */
function isWorthSaying({ findings, accepted = [] }: Report): boolean {
  return reaches(findings, 'warning') || accepted.length > 0;
}

function textAfter(present: string, publication: Publication, maxBytes: number): string {
  const { report, trigger } = publication;
  const earlier = earlierPush(present, trigger.head);
  const memory = `\n${hiddenFindings(report.findings, { head: trigger.head, earlier, isWhole: isWhole(report) })}`;
  return markdownOf({ ...publication, report: { ...report, earlier } }, maxBytes - memory.length) + memory;
}

/** Hindsight's own commits do not count, because they start no run. */
async function hasNewerCommit(github: GitHub, number: number, { runner, trigger }: Publication): Promise<boolean> {
  // Just after a push, the pull request may still show the head before it.
  const tip =
    runner.eventName === 'push' && trigger.branch !== undefined
      ? await branchHead(github, trigger.branch)
      : await readPullHead(github, number);
  if (tip === undefined || tip === trigger.head) return false;
  let buildsOnHead = false;
  for await (const commits of rangePages(github, trigger.head, tip)) {
    if (commits.some(({ message }) => !isOwnMessage(message))) return true;
    buildsOnHead ||= commits.some(({ parents }) => parents.includes(trigger.head));
  }
  return !buildsOnHead;
}
