import { uniq } from 'es-toolkit';
import { groupBy } from '../../../../core/collections.js';
import { enumerate } from '../../../../core/wording.js';
import { defaultNoiseRule, inSeconds } from '../../noise.js';
import type { MeasuredBaseline } from '../baseline.js';
import { idOf, noIdeas, type Experiment, type Ideas } from '../experiment.js';
import type { Profile } from '../../../../runners/pytest-probe.js';
import { withSetting } from './config-edits.js';
import { patchOf, textOf, type SourceFiles } from './sources.js';

/** These act on every run without being asked, so a green suite does not show that they are unused. */
const alwaysActive =
  /xdist|random|timeout|socket|django|asyncio|env|sugar|leak|faulthandler|typeguard|beartype|annotate|clarity|icdiff/;
const worthParallelSeconds = 10;

function configPatch(
  { configFile }: Profile,
  sources: SourceFiles,
  key: string,
  words: readonly string[],
): Buffer | undefined {
  const path = configFile ?? 'pytest.ini';
  return path === '..' ? undefined : patchOf(sources, path, withSetting(path, textOf(sources, path), key, words));
}

/** A change to `addopts` where the config can be edited, and otherwise to the command. */
function addOptions(
  profile: Profile,
  sources: SourceFiles,
  words: readonly string[],
): Pick<Experiment, 'patch' | 'flags'> {
  const patch = configPatch(profile, sources, 'addopts', words);
  return patch ? { patch } : { flags: words.join(' ') };
}

export function parallelIdeas({ median, tests = [] }: MeasuredBaseline, profile: Profile, sources: SourceFiles): Ideas {
  const xdist = profile.plugins.find((plugin) => plugin.package === 'pytest-xdist');
  const evidence = `One at a time, the tests take ${inSeconds(median)}, on a machine with ${profile.cpus} CPUs.`;
  if (profile.cpus < 2 || tests.length < 2) return noIdeas();
  if (!xdist) {
    const followUp = { id: idOf('H19', 'xdist'), text: `${evidence} Install pytest-xdist, and measure again.` };
    return { experiments: [], followUps: median >= worthParallelSeconds ? [followUp] : [] };
  }
  const [major = 0, minor = 0] = xdist.version.split('.').map(Number);
  const hasSeveralFiles = uniq(Object.values(profile.files)).length > 1;
  const hasClasses = tests.some(({ id }) => (id.split('[')[0] ?? '').split('::').length > 2);
  const current = profile.distribution?.split(' ')[1];
  const modes = [
    'load',
    ...(hasSeveralFiles ? ['loadfile'] : []),
    ...(hasClasses ? ['loadscope'] : []),
    ...(major > 3 || (major === 3 && minor >= 2) ? ['worksteal'] : []),
  ];
  const experiments = modes
    .filter((mode) => mode !== current)
    .map((mode): Experiment => {
      const words = [...(current ? [] : ['-n', 'auto']), ...(current || mode !== 'load' ? ['--dist', mode] : [])];
      const heuristic = current || mode !== 'load' ? 'H20' : 'H19';
      return {
        id: idOf(heuristic, mode),
        heuristic,
        action: `run tests in parallel with ${words.join(' ')}`,
        evidence,
        effort: 'trivial',
        risk: 'medium',
        prerequisite: current ? undefined : 'Make sure that pytest-xdist is installed wherever the tests run.',
        choice: 'xdist',
        ...addOptions(profile, sources, words),
      };
    });
  return { experiments, followUps: [] };
}

export function collectionIdeas(profile: Profile, sources: SourceFiles): Ideas {
  const folders = uniq(Object.values(profile.files).map((path) => /^([\w.-]+)\//.exec(path)?.[1] ?? '')).sort();
  const canNarrow = profile.searchesEverywhere && !folders.includes('');
  const patch = canNarrow ? configPatch(profile, sources, 'testpaths', folders) : undefined;
  if (!patch || profile.collectionSeconds <= defaultNoiseRule.floor) return noIdeas();
  const experiment: Experiment = {
    id: idOf('H22', 'testpaths'),
    heuristic: 'H22',
    action: `collect tests only from ${enumerate(folders, 2)}`,
    evidence: `pytest searches the whole project for tests, which are all in ${enumerate(folders, 5)}.`,
    effort: 'trivial',
    risk: 'low',
    patch,
  };
  return { experiments: [experiment], followUps: [] };
}

/** `usage` is all the text in which the project might give pytest a flag or a setting. */
export function pluginIdeas(profile: Profile, sources: SourceFiles, usage: string): Ideas {
  const words = new Set(usage.split(/[^\w-]+/));
  const isUsed = ({ name, package: from, options, gaveFixture }: Profile['plugins'][number]): boolean =>
    gaveFixture ||
    alwaysActive.test(from) ||
    !/^[\w.-]+$/.test(name) ||
    options.some((option) => words.has(option)) ||
    profile.markers.some((marker) => from.replaceAll('-', '_').includes(marker));
  const unused = [...groupBy(profile.plugins, (plugin) => plugin.package)].filter(
    ([, plugins]) => !plugins.some(isUsed),
  );
  if (unused.length === 0) return noIdeas();

  const packages = unused.map(([name]) => name).sort();
  const flags = unused.flatMap(([, plugins]) => plugins.map(({ name }) => `no:${name}`)).sort();
  const experiment: Experiment = {
    id: idOf('H44', 'plugins', packages),
    heuristic: 'H44',
    action: 'disable unused pytest plugins',
    evidence: `No test, flag or setting uses ${enumerate(packages, 8)}, which pytest loads on every run.`,
    effort: 'trivial',
    risk: 'low',
    prerequisite: `Make sure that nobody runs pytest with the flags of ${enumerate(packages, 8)}.`,
    ...addOptions(
      profile,
      sources,
      flags.flatMap((flag) => ['-p', flag]),
    ),
  };
  return { experiments: [experiment], followUps: [] };
}
