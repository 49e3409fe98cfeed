import { count } from '../../core/wording.js';
import { projectPath } from '../../sources/files/containment.js';
import { readText } from '../../sources/files/file-tree.js';
import { globMatcher } from '../../sources/files/globs.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { Context } from '../../project/context.js';
import type { Memory } from '../memory.js';
import { lineCoverage } from './coverage.js';
import { measureFiles } from './measure.js';
import { activityOf, rankHotspots, regressionsByFile, type Hotspot } from './score.js';

/** Every file of the product that still exists, or those of them that are `wanted`, highest first. */
export async function findHotspots(context: Context, memory: Memory, wanted?: ReadonlySet<string>): Promise<Hotspot[]> {
  const { repository, head, settings, timeline } = memory;
  const activities = activityOf(timeline, memory.regressions, wanted);
  const isIgnored = globMatcher(settings['ignore-files']);
  const isCritical = globMatcher(settings['critical-paths']);
  const present = await new GitHistory(repository).listFiles(head);
  const files = present.filter(({ path }) => activities.has(path) && !isIgnored(path));
  const measures = await measureFiles(repository.git, context.cache, files);
  const coverage = await readCoverage(
    context,
    settings.coverage,
    present.map(({ path }) => path),
  );
  const byFile = regressionsByFile(memory.kept);

  const unmeasured = files.filter(({ path }) => !measures.has(path));
  if (unmeasured.length > 0)
    context.caveats.leftOut(
      `The hot spots are partial: the clone lacks the content of ${count(unmeasured.length, 'file')}, such as ${unmeasured[0]?.path ?? ''}.`,
    );

  return rankHotspots(
    files.flatMap(({ path }) => {
      const { lines = 0, decisions = 0, generated = false } = measures.get(path) ?? {};
      const activity = activities.get(path);
      if (generated || !activity) return [];
      return {
        path,
        activity,
        regressions: byFile.get(path) ?? [],
        lines,
        complexity: decisions,
        critical: isCritical(path),
        coverage: coverage.get(path),
      };
    }),
  );
}

async function readCoverage(context: Context, file: string | undefined, paths: string[]): Promise<Map<string, number>> {
  if (file === undefined) return new Map();
  const lcov = await readText(context.workTree, projectPath(context.root, file));
  if (lcov === undefined || lcov.trim() === '') {
    // The same config serves jobs that run before the tests have written the file.
    context.caveats.note(`The coverage file ${file} is missing or empty, so hot spots were scored without it.`);
    return new Map();
  }
  const coverage = lineCoverage(file, lcov, paths);
  if (coverage.size === 0)
    context.caveats.note(`No file that ${file} names is in this project, so hot spots were scored without it.`);
  return coverage;
}
