import { expect, it } from '@jest/globals';
import { hindsightJson } from '../support/bundles.js';
import { pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { TempRepo } from '../support/temp-repo.js';

it('the CLI ranks by what the action has stored, and adds its own runs', async () => {
  const repo = TempRepo.create();
  repo.commit('Start', { 'shop/a.test.js': '', 'shop/b.test.js': '', '.gitignore': '*.xml\n' });
  const github = await GitHubStandIn.start(repo);
  const cases = '<testcase file="a.test.js" time="1"/><testcase file="b.test.js" time="1"><failure/></testcase>';
  const files = { 'shop/junit.xml': `<testsuite>${cases}</testsuite>` };
  const inputs = { mode: 'record', junit: 'junit.xml', 'working-directory': 'shop' };
  const record = (more = {}) =>
    runAction('regression-prioritization', { github, event: pushEvent(github), files, inputs: { ...inputs, ...more } });

  await record({ 'dry-run': true });
  expect(github.requests.filter(({ writes }) => writes)).toEqual([]);
  await record();
  repo.git('fetch', '--quiet', github.remote.publish(), 'hindsight/state:refs/remotes/origin/hindsight/state');

  const { result } = await hindsightJson(repo.dir, ['rank', '--repo', 'shop']);
  expect(result).toMatchObject({ runs: 1, tests: [{ id: 'b.test.js' }, { id: 'a.test.js' }] });
  repo.write(files);
  expect((await hindsightJson(repo.dir, ['record', '--repo', 'shop', '--junit', 'junit.xml'])).result.runs).toBe(2);
}, 120_000);
