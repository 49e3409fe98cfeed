import { readFileSync } from 'node:fs';
import { diagnoseFix } from '../src/regressions/faults/diagnose.js';
import { diffSigns } from '../src/regressions/faults/diff-signs.js';
import { readPatches } from '../src/regressions/history/read-patches.js';
import { groupBy } from '../src/core/collections.js';
import { Git } from '../src/sources/git/git.js';
import { GitHistory } from '../src/sources/history/git-history.js';
import { cloneOf, type Benchmark } from './benchmark.js';

/*
 * 25 random fixes from each of two JS/TS and two Python repositories, model-labelled from their messages and the start
 * of their diffs. They are held out: never change a rule because of one of them.
 */
const labelsFile = new URL('regression-memory-labels.json', import.meta.url);
const patternConfidence = 0.7;

export const faultCategories: Benchmark = {
  name: 'memory-categories',
  async run(places) {
    const labels = JSON.parse(readFileSync(labelsFile, 'utf8')) as Record<string, Record<string, string>>;
    const answers: { label: string | undefined; category: string; confidence: number }[] = [];
    for (const [name, own] of Object.entries(labels)) {
      const repository = { git: new Git(cloneOf(places, name)), prefix: '' };
      const fixes = (await new GitHistory(repository).commits('HEAD')).filter(({ sha }) => sha in own);
      await readPatches(repository, fixes, (sha, files) => {
        const message = fixes.find((fix) => fix.sha === sha)?.message ?? '';
        answers.push({ label: own[sha], ...diagnoseFix(message, diffSigns(files)) });
      });
    }
    const measure = (name: string, chosen: typeof answers) => {
      const commonest = Math.max(...[...groupBy(chosen, ({ label }) => label).values()].map(({ length }) => length));
      return {
        name,
        value: `${chosen.filter(({ label, category }) => label === category).length} of ${chosen.length}`,
        baseline: `${commonest} (always the commonest)`,
      };
    };
    return [
      measure('Right category, model-labelled fixes', answers),
      measure(
        'The same, where sure enough for a pattern',
        answers.filter(({ confidence }) => confidence >= patternConfidence),
      ),
    ];
  },
};
