import { describeFailure } from '../../../core/errors.js';
import { enumerate } from '../../../core/wording.js';
import { isApiFailure } from '../../../github/api-failure.js';
import type { GitHub } from '../../../github/client.js';
import { PullRequestsNotAllowed } from '../../../github/pull-requests.js';
import { annotateThroughRunner, publishCheck } from './check.js';
import { publishComment } from './comment.js';
import { publishCommit } from './commit.js';
import { publishIssues } from './issues.js';
import type { Publication } from './publication.js';
import { publishSuggestions } from './suggestions.js';

interface Publisher {
  what: string;
  permissions: string[];
  publish: (github: GitHub, publication: Publication) => Promise<void>;
}

/** Sends the report to GitHub. No failure here fails the job or stops another publisher. */
export async function publishToGitHub(publication: Publication): Promise<void> {
  const { github, inputs, trigger, log } = publication;
  const refused: Publisher[] = [];
  const attempt = async (publisher: Publisher): Promise<boolean> => {
    if (!github) return false;
    try {
      await publisher.publish(github, publication);
      return true;
    } catch (error) {
      if (isApiFailure(error, 'permission')) refused.push(publisher);
      else if (error instanceof PullRequestsNotAllowed)
        log.warn(`The report was committed to its branch. ${error.message}`);
      else log.warn(`Hindsight could not publish ${publisher.what}. ${describeFailure(error)}`);
      return false;
    }
  };

  const checked =
    inputs['check-run'] && (await attempt({ what: 'the check run', permissions: ['checks'], publish: publishCheck }));
  await attempt({ what: 'the comment', permissions: ['pull-requests'], publish: publishComment });
  await attempt({ what: 'the suggested changes', permissions: ['pull-requests'], publish: publishSuggestions });
  await attempt({ what: 'the issues', permissions: ['issues'], publish: publishIssues });
  const toCommit = inputs['report-pull-request'] ? ['contents', 'pull-requests'] : ['contents'];
  await attempt({
    what: "the report's commit",
    permissions: toCommit,
    publish: (client) => publishCommit(client, publication, checked),
  });

  // Before the annotations, because the runner shows only a step's first ten warnings.
  if (refused.length > 0) log.warn(explainRefusal(refused, trigger.fromFork ?? false));
  if (!checked) annotateThroughRunner(publication);
}

function explainRefusal(refused: readonly Publisher[], fromFork: boolean): string {
  const permissions = new Set(
    refused.flatMap((publisher) => publisher.permissions.map((scope) => `\`${scope}: write\``)),
  );
  const remedy = fromFork
    ? 'On `pull_request`, a fork gets a read-only token; `workflow_run` can publish for it.'
    : "Add that to the job's `permissions`.";
  return `Hindsight could not publish ${enumerate(refused.map(({ what }) => what))}: the token lacks ${enumerate([...permissions])}. ${remedy} The job summary has the report.`;
}
