import { isOwnMessage, reportCommitMessage, sourceOfReport } from '../../../core/identity.js';
import { isApiFailure } from '../../../github/api-failure.js';
import {
  branchHead,
  commitFiles,
  ensureBranch,
  isProtection,
  outdatedFiles,
  type BranchCommit,
  type CommitOutcome,
} from '../../../github/branches.js';
import { latestCheckOrigins } from '../../../github/check-runs.js';
import type { GitHub } from '../../../github/client.js';
import { rangePages } from '../../../github/history-queries.js';
import { mergeIntoBranch, ensurePullRequest, openPullRequestsFrom } from '../../../github/pull-requests.js';
import { foreignFileRefusal, haveSameVerdicts, isForeignFile, renderSavedFile } from '../../../report/saved-file.js';
import { checkName, type Publication } from './publication.js';

const usualReportBranch = 'hindsight/report';
/** With more later commits than this, one of them is taken to have had a run. */
const mostCommitsAsked = 10;

/** `hasCheck` says whether this run has published its check run. */
export async function publishCommit(github: GitHub, publication: Publication, hasCheck: boolean): Promise<void> {
  const { report, inputs, trigger, links, log } = publication;
  const { saved = [], partial, degraded } = report;
  const wanted =
    inputs['commit-report'] === 'auto' ? trigger.commits !== 'if-asked' : inputs['commit-report'] === 'true';
  if (!wanted || trigger.commits === 'never' || saved.length === 0) return;

  // A fork's text reaches no branch here, whatever the inputs say.
  const { fromFork } = trigger;
  const branch = inputs['report-branch'] ?? (inputs['report-pull-request'] ? usualReportBranch : trigger.branch);
  if (partial || fromFork || branch === undefined) {
    log.info(
      `The report was not committed: ${partial ? 'it is partial' : 'this event has no branch in this repository'}.`,
    );
    return;
  }

  if (degraded) log.info('GitHub could not be read in full, so this report replaces no earlier one.');
  const foreign = new Set<string>();
  const commit: BranchCommit = {
    branch,
    message: reportCommitMessage(trigger.head),
    files: saved.map((document) => ({ path: links.prefix + document.path, text: renderSavedFile(document, links) })),
    isCurrent(oldText, newText, path) {
      if (isForeignFile(oldText)) foreign.add(path);
      if (foreign.has(path) || degraded) return true;
      return trigger.commits === 'on-new-verdict' ? haveSameVerdicts(oldText, newText) : oldText === newText;
    },
    isOvertaken: async (tip) =>
      !(branch === trigger.branch && tip === trigger.head) && (await isLateRun(github, publication, tip, hasCheck)),
  };
  try {
    log.info(await deliver(github, commit, publication));
    if (foreign.size > 0) log.warn(foreignFileRefusal([...foreign]).message);
  } catch (error) {
    if (!isApiFailure(error) || !isProtection(error)) throw error;
    log.warn(
      `The report was not committed, because the branch ${branch} is protected. Set \`report-branch\` to commit it ` +
        'to another branch, with `report-pull-request: true` for a pull request, or set `commit-report: false`.',
    );
  }
}

/**
 * Whether a later commit has had a run. One that found nothing to commit leaves only its check run, so without check
 * runs any later commit counts. A report's commit also names the commit that it was made from.
 */
async function isLateRun(github: GitHub, publication: Publication, tip: string, hasCheck: boolean): Promise<boolean> {
  const { head, branch } = publication.trigger;
  if (branch === undefined) return false;
  const later: string[] = [];
  for await (const commits of rangePages(github, head, branch)) {
    later.push(...commits.flatMap(({ sha, message }) => (isOwnMessage(message) ? [] : sha)));
    if (later.length > (hasCheck ? mostCommitsAsked : 0)) return true;
  }
  if (later.length === 0) return false;
  for (const commit of later.toReversed())
    if ((await latestCheckOrigins(github, commit, checkName(publication))).length > 0) return true;
  const { data } = await github.rest.git.getCommit({ ...github.repo, commit_sha: tip });
  return later.includes(sourceOfReport(data.message) ?? '');
}

function describe(outcome: CommitOutcome, branch: string): string {
  return {
    committed: `Committed the report to ${branch}.`,
    current: `The report on ${branch} stays as it is.`,
    overtaken: `The report was not committed to ${branch}, because a later commit has a run of its own.`,
  }[outcome];
}

/** Returns what happened, for the log. */
async function deliver(github: GitHub, commit: BranchCommit, { inputs, trigger }: Publication): Promise<string> {
  const { branch } = commit;
  if (branch !== trigger.branch && inputs['report-pull-request'] && trigger.branch !== undefined) {
    return propose(github, commit, trigger.branch, trigger.head);
  }
  if (branch !== trigger.branch) await ensureBranch(github, branch, trigger.head);
  return describe(await commitFiles(github, commit), branch);
}

async function propose(github: GitHub, commit: BranchCommit, base: string, head: string): Promise<string> {
  const isOpen = (await openPullRequestsFrom(github, github.repo.owner, commit.branch)).length > 0;
  if (!isOpen) {
    if ((await outdatedFiles(github, head, commit)).length === 0) return describe('current', base);
    if (await commit.isOvertaken(head)) return describe('overtaken', commit.branch);
    // A branch left over from a squashed pull request would conflict with its own earlier report.
    if (await branchHead(github, commit.branch)) await mergeIntoBranch(github, commit.branch, head);
    else await ensureBranch(github, commit.branch, head);
  }
  await commitFiles(github, commit);
  const body = 'Hindsight keeps this pull request up to date until it is merged.';
  return `The report is in ${await ensurePullRequest(github, { head: commit.branch, base, title: commit.message.headline, body })}`;
}
