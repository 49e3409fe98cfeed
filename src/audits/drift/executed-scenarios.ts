/* Where feature files are the specs, a scenario whose steps are all defined is its own test. */
import { memoize } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { matchesStep } from '../../project/specs/step-definitions.js';
import type { Link } from './attribution/link.js';
import type { Feature } from './features.js';
import type { Snapshot } from './reading/snapshot.js';

export function executedScenarios({ specs, featureFiles }: Snapshot, features: readonly Feature[]): Link[] {
  const { digests, stepPatterns, hasBuiltInSteps } = featureFiles;
  const isDefined = memoize((step: string) => stepPatterns.some((pattern) => matchesStep(pattern, step)));
  const isDefinedBehindKeyword = memoize((step: string) =>
    stepPatterns.some((pattern) => matchesStep(pattern, step, true)),
  );
  const entriesBySpec = groupBy(
    features.flatMap(({ root, entries }) => (digests.has(root) ? [...entries.values()] : [])),
    ({ spec }) => spec,
  );

  return [...digests].flatMap(([path, { tests }]) => {
    const { scenarios = [], isEnglish = true } = specs.get(path)?.gherkin ?? {};
    const executed = scenarios.filter(
      ({ steps, isManual }) =>
        !isManual &&
        steps.length > 0 &&
        (hasBuiltInSteps || steps.every(isEnglish ? isDefined : isDefinedBehindKeyword)),
    );
    const lines = new Set(executed.map(({ line }) => line));
    const testAt = new Map(tests.map(({ line }, index) => [line, index]));
    return (entriesBySpec.get(path) ?? [])
      .filter(({ line, removal }) => !removal && lines.has(line))
      .map((entry): Link => {
        const { line, id, key, prefix } = entry;
        const meaning = { kind: 'resolved', entry, evidence: 'its steps are defined' } as const;
        return { path, line, id, key, prefix, test: testAt.get(line), isTentative: false, inRange: false, meaning };
      });
  });
}
