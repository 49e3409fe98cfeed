import { basename, resolve } from 'node:path';
import { uniqBy } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { projectPath } from '../../../sources/files/containment.js';
import { readBytes } from '../../../sources/files/file-tree.js';
import { readNamedFile } from '../../../sources/files/named-files.js';
import type { Context } from '../../../project/context.js';
import { uncatalogued } from '../heuristics.js';
import type { GivenCandidate, MeasureSettings } from '../settings.js';
import { idOf, type Experiment } from './experiment.js';

const heuristics = { parallelism: 'H19', order: 'H23', scope: 'H10' };
const patterns = {
  parallelism:
    /(^|\s)-[nwj] ?(\d|auto|logical)|(^|\s)--?[\w.-]{0,30}(numprocesses|workers|parallel|concurren|threads|pool|dist\b)|maxWorkers|runInBand|\.concurrent\b|\.Parallel\(/i,
  order: /(^|\s)--(ff|nf|[\w.-]{0,30}(first|random|randomize|shuffle))\b|sequencer/i,
  scope: /\bbeforeAll\(|--no-isolate|\bisolate\W{1,3}false/,
};

export async function givenExperiments(context: Context, settings: MeasureSettings): Promise<Experiment[]> {
  const fromConfig = settings.candidates.map(async (candidate) => {
    if (candidate.patch === undefined) return experimentOf(candidate);
    const path = projectPath(context.root, candidate.patch);
    const patch = await readBytes(context.workTree, path);
    if (!patch) throw new UsageError(`The patch ${path} does not exist.`, 'Check `candidates` in the config file.');
    return experimentOf(candidate, patch);
  });
  const experiments = [
    ...(await Promise.all(fromConfig)),
    ...settings['try-flags'].map((flags) => experimentOf({ flags })),
    ...settings['try-patch'].map((path) => experimentOf({ patch: path }, readPatch(context.root, path))),
  ];
  return uniqBy(experiments, ({ id }) => id);
}

function readPatch(root: string, path: string): Buffer {
  return readNamedFile(resolve(root, path), (bytes) => bytes, {
    label: `The patch ${path}`,
    remedy: "Give its path from the project's root.",
  });
}

function experimentOf({ name, flags, patch: path = '', changes }: GivenCandidate, patch?: Buffer): Experiment {
  const added = patch?.toString().match(/^\+(?!\+\+).*/gm) ?? [];
  const text = [flags, ...added].join('\n');
  const kind = changes ?? (['parallelism', 'order', 'scope'] as const).find((key) => patterns[key].test(text));
  const heuristic = kind ? heuristics[kind] : uncatalogued;
  return {
    id: idOf(
      heuristic,
      name ?? flags ?? basename(path).replace(/\.(patch|diff)$/, ''),
      flags,
      patch?.toString('latin1'),
    ),
    heuristic,
    action: name ?? (patch ? `apply ${basename(path)}` : `run tests with ${flags ?? ''}`),
    evidence: '',
    effort: patch ? 'small' : 'trivial',
    risk: patch || kind ? 'medium' : 'low',
    flags,
    patch,
  };
}
