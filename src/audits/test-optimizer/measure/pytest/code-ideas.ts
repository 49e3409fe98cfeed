import { posix } from 'node:path';
import { sum, uniq } from 'es-toolkit';
import { groupBy } from '../../../../core/collections.js';
import { count, enumerate } from '../../../../core/wording.js';
import { belongsToTests } from '../../../../project/roles.js';
import { defaultNoiseRule, inSeconds } from '../../noise.js';
import type { MeasuredBaseline } from '../baseline.js';
import { idOf, noIdeas, type Experiment, type Ideas } from '../experiment.js';
import { nameTests } from '../outcomes.js';
import type { Profile } from '../../../../runners/pytest-probe.js';
import { findSleepLines, withFixtureScope, withoutSleeps, withSleepsPatched } from './python-edits.js';
import { patchOf, textOf, type SourceFiles } from './sources.js';

type Fixture = Profile['fixtures'][number];
type Sleep = Profile['sleeps'][number];

const mostOfAKind = 5;
const slowTest = { seconds: 1, share: 0.1 };

/** The costliest first. What could not save 50 ms is left out. */
function worthwhile<Item>(items: Iterable<Item>, secondsOf: (item: Item) => number): Item[] {
  return [...items]
    .filter((item) => secondsOf(item) > defaultNoiseRule.floor)
    .sort((a, b) => secondsOf(b) - secondsOf(a))
    .slice(0, 4 * mostOfAKind);
}

function fixtureId({ name, path }: Fixture): string {
  return idOf('H10', name, path);
}

export async function fixtureIdeas({ fixtures }: Profile, sources: SourceFiles): Promise<Ideas> {
  const ideas = noIdeas();
  const repeated = ({ scope, setups }: Fixture): number =>
    scope === 'function' ? sum(setups.toSorted((a, b) => b - a).slice(1)) : 0;
  for (const fixture of worthwhile(fixtures, repeated)) {
    const { name, path, line, setups, needs } = fixture;
    const evidence = `The fixture \`${name}\` is set up ${count(setups.length, 'time')}, for ${inSeconds(sum(setups))} in all.`;
    const narrower = Object.keys(needs).filter((other) => ['function', 'class'].includes(needs[other] ?? ''));
    const isShared = path.endsWith('conftest.py') && Object.values(needs).every((scope) => scope === 'session');
    const scope = isShared ? 'session' : 'module';
    const patch =
      narrower.length > 0
        ? undefined
        : patchOf(sources, path, await withFixtureScope(textOf(sources, path), line, scope));
    if (!patch || ideas.experiments.length >= mostOfAKind) {
      const advice =
        narrower.length > 0
          ? `It asks for ${nameTests(narrower)}, made anew for each test, so move its costly part to a fixture of wider scope.`
          : 'Try a wider scope.';
      ideas.followUps.push({ id: fixtureId(fixture), text: `${evidence} ${advice}`, path, line });
      continue;
    }
    ideas.experiments.push({
      id: fixtureId(fixture),
      heuristic: 'H10',
      action: `set up ${name} once per ${scope}`,
      evidence,
      effort: 'trivial',
      risk: 'medium',
      prerequisite: `Make sure that no test changes what \`${name}\` sets up.`,
      line,
      patch,
    });
  }
  return ideas;
}

const secondsIn = (sleeps: readonly Sleep[]): number => sum(sleeps.map(({ seconds }) => seconds));

/** A test's own sleep is removed. One in the product's code is patched out from the test file; the product is never edited. */
export async function sleepIdeas(profile: Profile, sources: SourceFiles): Promise<Ideas> {
  const ideas = noIdeas();
  const testFiles = new Set(Object.values(profile.files));
  const isOwn = ({ path }: Sleep): boolean => testFiles.has(path) || belongsToTests(path);
  const removable = new Map<string, number[]>();
  for (const path of uniq(profile.sleeps.filter(isOwn).map((sleep) => sleep.path)))
    removable.set(path, await findSleepLines(textOf(sources, path)));
  const canTry = (sleep: Sleep): boolean => removable.get(sleep.path)?.includes(sleep.line) ?? !sleep.isAsync;
  const groups = groupBy(profile.sleeps, (sleep) =>
    JSON.stringify([
      isOwn(sleep),
      isOwn(sleep) ? sleep.path : sleep.testFile,
      sleep.fixture,
      sleep.concurrent,
      canTry(sleep),
    ]),
  );

  for (const sleeps of worthwhile(groups.values(), secondsIn)) {
    const [first] = sleeps;
    if (!first) continue;
    const describe = (some: Sleep[]): Promise<Experiment> => sleepExperiment(first, some, isOwn(first), sources);
    const whole = await describe(sleeps);
    if (!canTry(first) || ideas.experiments.length >= mostOfAKind) {
      ideas.followUps.push({
        id: whole.id,
        text: `${whole.evidence} Use a fake clock.`,
        path: first.path,
        line: first.line,
      });
      continue;
    }
    const lines = groupBy(sleeps, ({ line }) => line);
    const parts = isOwn(first) && lines.size > 1 ? worthwhile(lines.values(), secondsIn).slice(0, mostOfAKind) : [];
    const fixture = profile.fixtures.find(({ name }) => name === first.fixture);
    ideas.experiments.push({
      ...whole,
      parts: await Promise.all(parts.map(describe)),
      supersededBy: fixture && fixtureId(fixture),
    });
  }
  return ideas;
}

async function sleepExperiment(
  { path, testFile, concurrent, fixture }: Sleep,
  sleeps: Sleep[],
  isOwn: boolean,
  sources: SourceFiles,
): Promise<Experiment> {
  const file = isOwn ? path : testFile;
  const lines = uniq(sleeps.map(({ line }) => line)).sort((a, b) => a - b);
  const places = uniq(sleeps.map((sleep) => `${sleep.path}:${sleep.line}`)).sort();
  const targets = uniq(sleeps.map(({ target }) => target));
  const text = textOf(sources, file);
  const removal = lines.length === 1 ? 'remove a real sleep' : `remove ${lines.length} real sleeps`;
  return {
    id: idOf('H33', posix.basename(file, '.py'), file, places, fixture, concurrent),
    heuristic: 'H33',
    action: isOwn ? removal : 'patch out the sleeps of the code under test',
    evidence: `Tests sleep for ${inSeconds(secondsIn(sleeps))} at ${enumerate(places, 3)}.`,
    effort: isOwn ? 'trivial' : 'small',
    // Without its sleep, a test of a race may pass while testing nothing.
    risk: concurrent ? 'high' : 'medium',
    prerequisite: concurrent
      ? 'Other threads, tasks or processes run during this sleep. Wait on an event or a barrier instead.'
      : 'Make sure that the tests do not need time to pass. If they do, use a fake clock.',
    line: isOwn ? lines[0] : undefined,
    patch: patchOf(sources, file, await (isOwn ? withoutSleeps(text, lines) : withSleepsPatched(text, targets))),
  };
}

export function slowTestIdeas({ timings, median, tests = [] }: MeasuredBaseline, profile: Profile): Ideas {
  const limit = Math.max(slowTest.seconds, slowTest.share * median);
  const sleepsByFile = groupBy(profile.sleeps, ({ testFile }) => testFile);
  const slow = timings.filter(
    ({ nodeid, phase, seconds }) =>
      phase === 'call' &&
      seconds >= limit &&
      secondsIn(sleepsByFile.get(profile.files[nodeid] ?? '') ?? []) < seconds / 2,
  );
  if (slow.length === 0 || slow.length === tests.length || profile.markers.includes('slow')) return noIdeas();
  const leaveOut = slow.map(({ nodeid }) => nodeid);
  const evidence = `${inSeconds(sum(slow.map(({ seconds }) => seconds)))} of the suite go to ${nameTests(leaveOut)}.`;
  const advice = 'Mark slow tests with `@pytest.mark.slow`, run `-m "not slow"` while you work, and keep them in CI.';
  const id = idOf('H37', 'slow');
  return {
    experiments: [
      { id, heuristic: 'H37', action: 'mark slow tests', evidence, effort: 'trivial', risk: 'low', leaveOut },
    ],
    followUps: [{ id, text: `${evidence} ${advice}`, path: profile.files[leaveOut[0] ?? ''] }],
  };
}
