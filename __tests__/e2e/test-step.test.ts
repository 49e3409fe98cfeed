import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { hindsightJson } from '../support/bundles.js';
import { pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { scratchFolder, type Files } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import {
  goProject,
  jestProject,
  nodeTestProject,
  pytestProject,
  vitestProject,
  type TestProject,
} from '../support/test-projects.js';

const timeLimit = 300_000;

function repoOf(files: Files) {
  const repo = TempRepo.create();
  repo.commitAll([{ message: 'Start', files }]);
  return repo;
}

type Inputs = Record<string, string | number>;

const hosts = {
  async 'the CLI'(repo: TempRepo, inputs: Inputs, env: NodeJS.ProcessEnv) {
    const flags = Object.entries(inputs).map(([name, value]) => `--${name}=${value}`);
    const { stderr, ...report } = await hindsightJson(repo.dir, ['test', ...flags], { env });
    expect(repo.git('status', '--porcelain')).toBe('');
    return { ...report, output: stderr };
  },
  async 'the action'(repo: TempRepo, inputs: Inputs, env: NodeJS.ProcessEnv) {
    const github = await GitHubStandIn.start(repo);
    const { exitCode, stdout, stderr, outputs } = await runAction('regression-prioritization', {
      github,
      event: pushEvent(github),
      inputs: { mode: 'test', ...inputs },
      env,
    });
    const report = JSON.parse(readFileSync(outputs['json-file'], 'utf8'));
    const { failed, flaky, quarantined } = report.result.cases;
    expect(outputs).toMatchObject({ failed: `${failed}`, flaky: `${flaky}`, quarantined: `${quarantined}` });
    return { ...report, exitCode, output: stdout + stderr };
  },
};

async function run(host: keyof typeof hosts, repo: TempRepo, inputs: Inputs, env: NodeJS.ProcessEnv) {
  const marks = scratchFolder();
  const report = await hosts[host](repo, inputs, { MARKS: marks, ...env });
  const log = existsSync(join(marks, 'log')) ? readFileSync(join(marks, 'log'), 'utf8').trimEnd().split('\n') : [];
  return { ...report, log, found: report.findings.map(({ level, rule, path }) => `${level} ${rule} ${path ?? ''}`) };
}

const projects: [string, TestProject][] = [
  ['Jest', jestProject],
  ['Vitest', vitestProject],
  ['pytest', pytestProject],
  ['Go', goProject],
  ['node:test', nodeTestProject],
];

for (const [name, { isInstalled, command, files, paths, unloadable }] of projects) {
  const inputs = { 'test-command': command, retries: 1 };
  const hostNames = (name === 'node:test' ? ['the CLI'] : Object.keys(hosts)) as (keyof typeof hosts)[];

  (isInstalled ? describe : describe.skip)(`the test step with ${name}`, () => {
    test.each(hostNames)(
      'tells red, flaky, order-dependent and unloadable tests apart, in %s',
      async (host) => {
        const report = await run(host, repoOf({ ...files, ...unloadable }), inputs, { BREAK: '1', FLAKE: '1' });
        expect(report).toMatchObject({ exitCode: 1, result: { cases: { failed: 3, flaky: 1 }, stored: true } });
        expect(report.found.sort()).toEqual(
          [
            `error new-failure ${paths.red}`,
            `error new-failure ${Object.keys(unloadable)[0]}`,
            `error order-dependent ${paths.order}`,
            `warning flaky-test ${paths.flaky}`,
          ].sort(),
        );
        expect(report.output).toMatch(/FAIL|✖/);
      },
      timeLimit,
    );

    test.each(hostNames)(
      'is red when the runner is killed, in %s',
      async (host) => {
        const { exitCode, found, log } = await run(host, repoOf(files), inputs, { KILL: '1' });
        expect([exitCode, found]).toEqual([1, expect.arrayContaining(['error test-run-failed '])]);
        expect(log).toContain('green');
      },
      timeLimit,
    );

    test(
      'runs each test in one shard, though the legs share no state, and is green after a flake',
      async () => {
        const repo = repoOf(files);
        const first = await run('the CLI', repo, { ...inputs, shards: 2, shard: 1 }, { FLAKE: '1' });
        const second = await run('the action', repo, { ...inputs, shards: 2, shard: 2 }, { FLAKE: '1' });
        expect(first).toMatchObject({ exitCode: 0, found: [`warning flaky-test ${paths.flaky}`] });
        expect(second).toMatchObject({ exitCode: 0, found: [], result: { cases: { passed: 2 }, deferred: [] } });
        expect([new Set(first.log), second.log.sort()]).toEqual([new Set(['flaky', 'order']), ['green', 'red']]);
        expect([...first.result.ran, ...second.result.ran].sort()).toEqual(Object.values(paths).sort());
      },
      timeLimit,
    );
  });
}

test(
  'a quarantined case runs and fails nothing, and a file that does not load still fails',
  async () => {
    const { command, files, paths, unloadable } = nodeTestProject;
    const quarantine = [
      { test: paths.red, name: 'breaks' },
      { test: paths.order },
      { test: Object.keys(unloadable)[0] },
    ].map((entry) => ({ ...entry, reason: 'Known', until: '2999-01-01' }));
    const config = { '.github/hindsight.yml': JSON.stringify({ 'regression-prioritization': { quarantine } }) };
    const runWith = (more: object) =>
      run('the CLI', repoOf({ ...files, ...config, ...more }), { 'test-command': command, retries: 0 }, { BREAK: '1' });
    expect(await runWith({})).toMatchObject({ exitCode: 0, result: { cases: { failed: 0, quarantined: 2 } } });
    expect(await runWith(unloadable)).toMatchObject({ exitCode: 1, result: { cases: { failed: 1, quarantined: 2 } } });
  },
  timeLimit,
);
