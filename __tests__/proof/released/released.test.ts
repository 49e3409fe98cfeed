/* What has been released keeps working. refresh.ts writes the files that these tests compare with. */
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { junitReport } from '../../audits/regression-prioritization/sample-runs.js';
import { workflowDispatchEvent } from '../../support/events.js';
import { GitHubStandIn } from '../../support/github/stand-in.js';
import { runAction } from '../../support/runner.js';
import { scratchFolder, writeFiles } from '../../support/scratch.js';
import { runCommand } from '../sample-project.js';
import { interfaces } from './interface.js';
import { cart, repoOfTheSample, tax } from './state-sample.js';

const read = (name: string) => readFileSync(new URL(name, import.meta.url), 'utf8');

test.each(Object.keys(interfaces))('none of the %s was removed, renamed or retyped', async (name) => {
  const today = new Set(await interfaces[name]());
  const released = read(`${name}.txt`).trimEnd().split('\n');
  expect(released.filter((fact) => !today.has(fact))).toEqual([]);
});

const samples = readdirSync(new URL('.', import.meta.url)).filter((name) => /^state-.*\.json$/.test(name));

describe.each(samples)('%s', (name) => {
  const unpack = (form: string, folder: string) => {
    for (const [path, text] of Object.entries<string>(JSON.parse(read(name))[form])) {
      if (path.endsWith('/')) mkdirSync(join(folder, path), { recursive: true });
      else writeFiles(folder, { [path]: Buffer.from(text, 'base64') });
    }
  };
  const withBranch = () => {
    const repo = repoOfTheSample();
    repo.git('switch', '--quiet', '--orphan', 'hindsight/state');
    unpack('branch', repo.dir);
    repo.commit('State');
    repo.git('switch', '--quiet', 'main');
    return repo;
  };

  test.each(['folder', 'branch'])('is read from the %s, and takes another run', async (form) => {
    const repo = form === 'branch' ? withBranch() : repoOfTheSample();
    const state = scratchFolder();
    if (form === 'folder') unpack(form, state);
    const run = async (command: string, typed = {}) => {
      const { result, notes, partial } = await runCommand({ repo: repo.dir, state }, command, typed);
      expect({ partial, notes: notes.filter((note) => /stored file/.test(note)) }).toEqual({
        partial: false,
        notes: [],
      });
      return result;
    };
    expect(await run('rank')).toMatchObject({
      runs: 13,
      tests: expect.arrayContaining([
        expect.objectContaining({ id: tax, durationMs: 900, tier: 'critical' }),
        expect.objectContaining({ id: cart, durationMs: 100 }),
      ]),
    });
    expect((await run('backtest', { orders: true })).orders).toHaveLength(13);
    const { regressions } = await run('regressions');
    expect(regressions).toContainEqual(expect.objectContaining({ caughtBy: [cart] }));
    expect((await run('similar', { text: 'NullPointerException' })).pool).toMatchObject({ sameCategory: 2 });

    const junit = [join(scratchFolder({ 'junit.xml': junitReport({ [tax]: [900, 'rounds'] }) }), 'junit.xml')];
    expect(await run('record', { junit })).toMatchObject({ runs: 14, failures: [{ status: 'already-failing' }] });
  });

  test("gives the optimizer's action its approved plan, and other projects its patterns", async () => {
    const repo = withBranch();
    const github = await GitHubStandIn.start(repo);
    const event = workflowDispatchEvent(github);
    const { outputs } = await runAction('test-optimizer', { github, event, inputs: { mode: 'restore' } });
    expect(outputs.approved).toBe('true');
    const { result } = await runCommand({ repo: repoOfTheSample('new shop').dir }, 'pool import', { source: repo.dir });
    expect(result.patterns).toMatchObject([{ category: 'null_undefined_access' }]);
  });
});
