import { describe, expect, test } from '@jest/globals';
import { pullRequestEvent, pushEvent, scheduleEvent, type WorkflowEvent } from './events.js';
import { GitHubStandIn } from './github/stand-in.js';
import { runAction, type RunOptions } from './runner.js';
import type { TempRepo } from './temp-repo.js';

type StepOptions = Omit<RunOptions, 'github' | 'event'>;

export interface Scenario {
  /** A repository whose default branch has something to report, and nothing that fails the step. */
  create(): TempRepo;
  /** Commits, on a branch, a change that gives a warning or an error with a file. */
  worsen(repo: TempRepo): void;
  /** Where a push to the default branch commits the report. */
  reportPath: string;
  /** Any earlier steps that the action needs, such as one that stores state. */
  prepare?(github: GitHubStandIn, repo: TempRepo): Promise<unknown>;
  onPullRequest?: StepOptions;
  onPush?: StepOptions;
}

/** What every action owes its users, whichever audit it runs. */
export function describeActionCases(action: string, scenario: Scenario) {
  const run = async (github: GitHubStandIn, event: WorkflowEvent, options: StepOptions = {}) => {
    const step = await runAction(action, {
      github,
      event,
      ...options,
      inputs: { 'fail-on': 'never', ...options.inputs },
    });
    expect({ exitCode: step.exitCode, log: step.stdout + step.stderr }).toMatchObject({ exitCode: 0 });
    expect(step.stdout + step.summary).not.toContain(github.token);
    return step;
  };
  const start = async () => {
    const repo = scenario.create();
    const github = await GitHubStandIn.start(repo);
    await scenario.prepare?.(github, repo);
    return { repo, github, earlierChecks: github.checkRuns.length };
  };
  const propose = async (fork = false) => {
    const { repo, github, earlierChecks } = await start();
    repo.git('switch', '--quiet', '--create', 'topic');
    scenario.worsen(repo);
    const pull = github.openPullRequest('topic', { fork, author: 'contributor' });
    return { github, pull, earlierChecks, event: pullRequestEvent(github, pull) };
  };
  const reportCommits = (github: GitHubStandIn) =>
    github.requests.filter(
      ({ graphql, body }) =>
        graphql?.includes('createCommitOnBranch') && JSON.stringify(body).includes(scenario.reportPath),
    );

  describe(`the ${action} action`, () => {
    test('leaves one comment and one check run on a pull request, and a second run adds no comment', async () => {
      const { github, pull, event, earlierChecks } = await propose();
      const { outputs, summary } = await run(github, event, scenario.onPullRequest);
      expect(Number(outputs.findings)).toBeGreaterThan(0);
      expect(github.comments).toHaveLength(1);
      expect(github.comments[0].body).toContain(summary.split('\n').slice(0, 3).join('\n'));
      expect(github.checkRuns.slice(earlierChecks)).toMatchObject([
        { headSha: pull.headSha, conclusion: outputs.conclusion },
      ]);
      expect(github.checkRuns.at(-1).annotations.length).toBeGreaterThan(0);

      await run(github, event, scenario.onPullRequest);
      expect(github.comments).toHaveLength(1);
      expect(github.remote.head('topic')).toBe(event.payload.pull_request.head.sha);
    });

    test("falls back to workflow annotations with a fork's read-only token, and warns once", async () => {
      const { github, event, earlierChecks } = await propose(true);
      const { annotations, summary } = await run(github, event, scenario.onPullRequest);
      expect(github.comments).toEqual([]);
      expect(github.checkRuns).toHaveLength(earlierChecks);
      expect(annotations.filter(({ message }) => message.includes('checks: write'))).toHaveLength(1);
      expect(annotations.some(({ file }) => file)).toBe(true);
      expect(summary).not.toBe('');
    });

    test('makes no duplicate after a secondary rate limit, or a 502 that follows a successful POST', async () => {
      const { github, event, earlierChecks } = await propose();
      const faults = [
        github.faults.secondaryRateLimit({ route: 'GET /issues/{issue_number}/comments' }, { retryAfter: 1 }),
        github.faults.statusAfterEffect({ route: 'POST /issues/{issue_number}/comments' }),
        github.faults.statusAfterEffect({ route: 'POST /check-runs' }),
      ];
      await run(github, event, scenario.onPullRequest);
      expect(faults.map(({ hits }) => hits)).toEqual([1, 1, 1]);
      expect(github.comments).toHaveLength(1);
      expect(github.checkRuns).toHaveLength(earlierChecks + 1);
    });

    test('commits the report on a push to the default branch, and later runs commit nothing', async () => {
      const { github } = await start();
      const pushed = pushEvent(github);
      await run(github, pushed, scenario.onPush);
      expect(String(github.remote.file(scenario.reportPath, 'main'))).toMatch(/^<!-- Written by Hindsight/);
      const head = github.remote.head('main');

      await run(github, pushed, scenario.onPush);
      await run(github, scheduleEvent(github), scenario.onPush);
      expect(github.remote.head('main')).toBe(head);
      expect(reportCommits(github)).toHaveLength(1);
    });

    test('reads the head again after a lost race, and keeps the other commit', async () => {
      const { github } = await start();
      const event = pushEvent(github);
      const isReport = ({ body }) => JSON.stringify(body).includes(scenario.reportPath);
      github.faults.before({ graphql: 'createCommitOnBranch', when: isReport }, () =>
        github.remote.commit('main', 'Win the race', { 'rival.txt': 'first' }),
      );
      await run(github, event, scenario.onPush);
      expect(reportCommits(github)).toHaveLength(2);
      expect(String(github.remote.file('rival.txt', 'main'))).toBe('first');
      expect(github.remote.file(scenario.reportPath, 'main')).toBeDefined();
    });

    test('names report-branch when the branch is protected', async () => {
      const { github } = await start();
      github.protect('main', 'ruleset');
      const event = pushEvent(github);
      const { annotations } = await run(github, event, scenario.onPush);
      expect(annotations).toContainEqual(
        expect.objectContaining({ level: 'warning', message: expect.stringContaining('report-branch') }),
      );
      expect(github.remote.head('main')).toBe(event.sha);
    });
  });
}
