import { readTexts, type FileTree } from '../sources/files/file-tree.js';
import { runners, type RunnerName } from './runners.js';

type Evidence = Partial<Record<RunnerName, RegExp>>;

const configFiles: Evidence = {
  jest: /^jest\.config\.\w+$/,
  vitest: /^vitest\.(?:config|workspace|projects)\.\w+$/,
  pytest: /^pytest\.ini$|(?:^|\/)conftest\.py$/,
  go: /^go\.(?:mod|work)$/,
  maven: /^pom\.xml$/,
  gradle: /^(?:build|settings)\.gradle(?:\.kts)?$/,
};

const manifests =
  /^(?:package\.json|pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|[\w/-]*requirements[\w/-]*\.txt)$/;
const mentions: Evidence = { jest: /"(?:jest|react-scripts)"/, vitest: /"vitest"/, pytest: /\bpytest\b/ };
const testScripts: Evidence = {
  jest: /"test"\s*:\s*"[^"\n]{0,300}\bjest\b/,
  vitest: /"test"\s*:\s*"[^"\n]{0,300}\bvitest\b/,
};

/** The runner that the project has set up for most of these tests, or `list` if that is not clear. */
export async function detectRunner(files: FileTree, testIds: readonly string[]): Promise<RunnerName> {
  const paths = (await files.list()).map(({ path }) => path);
  const manifestPaths = paths.filter((path) => manifests.test(path));
  const texts = [...(await readTexts(files, manifestPaths)).values()];
  const candidates = Object.entries(runners).flatMap(([name, { takes }]) =>
    testIds.filter((id) => takes.test(id)).length * 2 > testIds.length ? (name as RunnerName) : [],
  );
  const shownBy = (evidence: Evidence, subjects: string[]): RunnerName[] =>
    candidates.filter((name) => subjects.some((subject) => evidence[name]?.test(subject)));

  // Strongest first: a project that has moved to another runner often still mentions the old one.
  const [runner, rival] =
    [shownBy(testScripts, texts), shownBy(configFiles, paths), shownBy(mentions, texts)].find(
      (names) => names.length > 0,
    ) ?? [];
  return runner !== undefined && rival === undefined ? runner : 'list';
}
