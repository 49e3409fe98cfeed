import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { hindsight, hindsightJson } from '../support/bundles.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { plannedRepo } from '../support/planned-repo.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const reportPath = 'docs/test-readiness/test-debt.md';
const repo = plannedRepo([10, 0], [6, 3]);

test('prints the table, and writes the report only with --write, the same each time', async () => {
  const clone = repo.clone();
  const { stdout, exitCode } = await hindsight(scratchFolder(), ['corrective-ratio', '--repo', clone.dir]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /Milestone +\| Total commits \| Corrective \| Ratio \| Flag[^]*M2 +\| +6 \| +3 \| +0\.50 \| red/,
  );
  expect(clone.git('status', '--porcelain')).toBe('');

  await hindsight(clone.dir, ['--write', 'corrective-ratio']);
  expect(readFileSync(join(clone.dir, reportPath), 'utf8')).toMatch(/```mermaid[^]*## Planning debt notes/);
  clone.commit('docs: save the report');
  await hindsight(clone.dir, ['corrective-ratio', '--write']);
  expect(clone.git('status', '--porcelain')).toBe('');
});

test('--fail-on gives exit code 1, and the JSON is still printed', async () => {
  expect(await hindsightJson(repo.dir, ['corrective-ratio', '--fail-on', 'warning'])).toMatchObject({
    exitCode: 1,
    version: 1,
    audit: 'corrective-ratio',
    findings: [
      { rule: 'red-milestone', level: 'warning' },
      { rule: 'corrected-task', level: 'notice' },
    ],
    notes: [],
  });
});

test('classify reads JSON Lines from standard input, in order', async () => {
  const input = '\ufeff{"message": "fix(cart): round"}\r\n\r\n{"message": "feat: fix-ups", "id": 2}\r\n';
  const judged = async (...flags) =>
    (await hindsightJson(scratchFolder(), ['classify', ...flags], { input })).result.messages;
  expect(await judged()).toMatchObject([
    { corrective: true, reason: expect.stringContaining('fix') },
    { corrective: false },
  ]);
  expect(await judged('--classifier', 'strict')).toMatchObject([{ corrective: false }, { corrective: false }]);
});

test('a shallow clone of a GitHub repository is read through the API when there is a token', async () => {
  const github = await GitHubStandIn.start(repo);
  const shallow = repo.clone('--depth=1');
  const env = { ...github.environment, GITHUB_TOKEN: github.token };
  shallow.git('remote', 'set-url', 'origin', `${github.serverUrl}/acme/shop.git`);
  expect((await hindsightJson(shallow.dir, ['corrective-ratio'], { env })).result.milestones).toMatchObject([
    { total: 10 },
    { total: 6 },
  ]);

  const asked = github.requests.length;
  shallow.git('remote', 'set-url', 'origin', 'git@elsewhere.test:acme/shop.git');
  expect((await hindsight(shallow.dir, ['corrective-ratio'], { env })).exitCode).toBe(2);
  expect(github.requests).toHaveLength(asked);
});

describe('bad input gives exit code 2, the cause and a remedy, and no table', () => {
  const refuses = async (cwd, args, message, options = {}) => {
    const { exitCode, stdout, stderr } = await hindsight(cwd, args, options);
    expect({ exitCode, stdout, stderr }).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(stderr).not.toMatch(/^\s+at /m);
  };

  test.each([
    [['corrective-ratio', '--plan', 'absent.md'], /plan absent\.md does not exist.*Check the path/],
    [['corrective-ratio', '--plan', 'work.txt'], /work\.txt has no tasks.*Write each/],
    [['corrective-ratio', '--by', 'tag'], /No release tag.*git fetch --tags/],
    [['corrective-ratio', '--by', 'milestone'], /only with a token/],
    [['corrective-ratio', '--base', 'absent'], /"absent" is not a commit/],
    [['corrective-ratio', '--config', 'absent.yml'], /absent\.yml cannot be read/],
    [['corrective-ratio', '--nope'], /unknown option/],
    [['corective-ratio'], /Did you mean "corrective-ratio"/],
    [['--repo', '.', 'drfit'], /Did you mean "drift"/],
    [['classify', 'work.txt'], /Line 1 of work\.txt has no `message`/],
  ])('%j', (args, message) => refuses(repo.dir, args, message));

  test('a folder that is no repository', () =>
    refuses(scratchFolder(), ['corrective-ratio'], /not in a git repository.*--repo/));

  test('a repository with no commit', () => refuses(TempRepo.create().dir, ['corrective-ratio'], /no commits yet/));

  test('a shallow clone with no token', () =>
    refuses(repo.clone('--depth=3').dir, ['corrective-ratio'], /shallow.*git fetch --unshallow/));

  test('a history with a commit missing half-way', async () => {
    const broken = TempRepo.create();
    const [, lost] = ['a', 'b', 'c', 'd'].map((name) => broken.commit(`fix: ${name}`, { name }));
    rmSync(join(broken.dir, '.git/objects', lost.slice(0, 2), lost.slice(2)));
    await refuses(broken.dir, ['corrective-ratio', '--write'], /`git log` exited with 128.*git fsck/);
    expect(existsSync(join(broken.dir, reportPath))).toBe(false);
  });

  test('a git that is killed after it has printed everything', async () => {
    const bin = scratchFolder({
      git: '#!/bin/sh\nPATH="${PATH#*:}" git "$@" || exit\ncase " $* " in *" log "*) kill -KILL $$;; esac\n',
    });
    chmodSync(join(bin, 'git'), 0o755);
    await refuses(repo.dir, ['corrective-ratio'], /`git log` was killed by SIGKILL/, {
      env: { PATH: bin + delimiter + process.env.PATH },
    });
  });
});

test('the help says what a flag turns off', async () => {
  const { stdout } = await hindsight(scratchFolder(), ['test', '--help']);
  expect(stdout).toMatch(/--no-store +Do not store/);
  expect(stdout).not.toMatch(/--no-\w+ +Whether/);
});

test('the help describes every command in a sentence', async () => {
  const { stdout } = await hindsight(scratchFolder(), ['--help']);
  const entries = stdout.split('Commands:\n')[1].split(/^(?= {2}\S)/m);
  expect(entries.length).toBeGreaterThan(10);
  expect(entries.filter((entry) => !entry.trimEnd().endsWith('.') && !entry.startsWith('  help'))).toEqual([]);
});
