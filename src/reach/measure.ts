import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { difference, uniq } from 'es-toolkit';
import { messageOf } from '../core/errors.js';
import { fingerprint } from '../core/plain-data.js';
import type { Context } from '../project/context.js';
import { hasOption, type Driver, type RunResults } from '../runners/driver.js';
import { readReachRecords } from '../runners/reach-records.js';
import type { TestCommand } from '../runners/test-command.js';
import { isInside } from '../sources/files/containment.js';
import { forwardSlashes } from '../sources/files/paths.js';
import { collect } from './collect.js';
import type { Measurement } from './measurement.js';

export interface Measuring {
  /** Runs the tests as the command's own driver does, and measures them where it can. */
  driver: Driver;
  /** After the run. */
  measurement(): Measurement | undefined;
}

const filters = ['-t', '--testNamePattern', '-k', '-m', '--lf', '--last-failed', '-run', '-skip', '-short'];

/** Only the default branch is measured, so that a change cannot decide which tests later changes run. */
export function measureReach(context: Context, command: TestCommand, shard: number | undefined): Measuring {
  const { run, change, caveats } = context;
  const { driver, runner } = command;
  const commit = run.testedCommit;
  // In CI a filter holds for every run. By hand it does not, and would leave a file's other cases unmeasured.
  const mayDiffer =
    run.id === undefined &&
    (command.words.some((word) => word.includes('::')) ||
      hasOption({ ...command, words: command.words.slice(command.words.indexOf('pytest') + 1) }, ...filters));
  const probe = runner?.probe;
  if (!probe || !run.onDefaultBranch || change || commit === undefined || mayDiffer)
    return { driver, measurement: () => undefined };

  const root = realpathSync.native(context.root);
  const top = join(root, ...context.prefix.split('/').flatMap((folder) => (folder ? '..' : [])), sep);
  const pathOf = (path: string): string | undefined =>
    isAbsolute(path) && isInside(top, path) ? forwardSlashes(relative(root, path)) : undefined;
  const source = fingerprint([run.workflow, run.job, run.leg, shard, command.text]);
  let measurement: Measurement | undefined;

  async function measure(folder: string, { cases }: RunResults): Promise<void> {
    const filesWith = (...outcomes: string[]): string[] =>
      uniq(cases.flatMap(({ file, outcome }) => (file !== undefined && outcomes.includes(outcome) ? file : [])));
    const passed = difference(filesWith('passed', 'skipped', 'flaky'), filesWith('failed'));
    const facts = { commit: commit ?? '', measuredAt: run.startedAt, source, isShard: shard !== undefined };
    try {
      const files = await context.workTree.list();
      const made = collect(readReachRecords(folder), { ...facts, passed, files, pathOf });
      if (made.tests.length > 0) measurement = made;
    } catch (error) {
      caveats.note(`What the tests reach could not be measured. ${messageOf(error)}`);
    }
  }

  return {
    measurement: () => measurement,
    driver: {
      ...driver,
      async prepare(launch) {
        const plain = await driver.prepare(launch);
        const variables = { ...plain.variables, HINDSIGHT_REACH_FOLDER: launch.folder, HINDSIGHT_REACH_ROOT: top };
        const probed = await probe({ ...plain, variables }, launch);
        return {
          ...probed,
          async read(succeeded) {
            const results = await probed.read(succeeded);
            // A run that was cut short has files that show no failure and did not finish.
            if (results?.problems.length === 0) await measure(launch.folder, results);
            return results;
          },
        };
      },
    },
  };
}
