import { uniq } from 'es-toolkit';
import { isCiInfrastructure } from '../../../../project/roles.js';
import { listPaths, readTexts, type FileTree } from '../../../../sources/files/file-tree.js';
import type { MeasuredBaseline } from '../baseline.js';
import type { Ideas } from '../experiment.js';
import { fixtureIdeas, sleepIdeas, slowTestIdeas } from './code-ideas.js';
import { collectionIdeas, parallelIdeas, pluginIdeas } from './config-ideas.js';
import type { Profile } from '../../../../runners/pytest-probe.js';

const runsPytest =
  /^(Makefile|[Jj]ustfile|noxfile\.py|tox\.(ini|toml)|pyproject\.toml|setup\.cfg|AGENTS\.md|CLAUDE\.md)$|\.sh$/;

/** What the profile suggests, the most promising kinds first, since time may run out. */
export async function pytestIdeas(
  files: FileTree,
  command: string,
  baseline: MeasuredBaseline,
  profile: Profile,
): Promise<Ideas> {
  const config = profile.configFile ?? 'pytest.ini';
  const sources = await files.read(
    uniq([
      config,
      ...profile.fixtures.map(({ path }) => path),
      ...profile.sleeps.flatMap(({ path, testFile }) => [path, testFile]),
    ]),
  );
  const scripts = (await listPaths(files)).filter((path) => runsPytest.test(path) || isCiInfrastructure(path));
  const usage = [command, ...(await readTexts(files, [config, ...scripts])).values()].join('\n');
  const kinds = [
    await fixtureIdeas(profile, sources),
    await sleepIdeas(profile, sources),
    parallelIdeas(baseline, profile, sources),
    pluginIdeas(profile, sources, usage),
    collectionIdeas(profile, sources),
    slowTestIdeas(baseline, profile),
  ];
  return {
    experiments: kinds.flatMap(({ experiments }) => experiments),
    followUps: kinds.flatMap(({ followUps }) => followUps),
  };
}
