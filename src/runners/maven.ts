import type { Project } from '../sources/junit/reports.js';
import { classFilesIn, jvmFiles, program } from './arguments.js';
import type { Selection } from './driver.js';
import { buildToolDriver } from './junit-driver.js';
import type { Runner, WriteFile } from './runner.js';

export const maven: Runner = {
  name: 'maven',
  takes: jvmFiles,
  detect: { command: program('mvnw?'), configFile: /^pom\.xml$/ },
  select,
  driver: buildToolDriver({
    programs: ['mvnw', 'mvn'],
    goal: '--batch-mode verify',
    reports: '**/target/*-reports/TEST-*.xml',
    select,
  }),
  recipe: {
    setup: { uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': 21, cache: 'maven' } },
  },
};

/** A file of exclusions adds to the POM's own. `-Dtest` would discard its includes and excludes. */
async function select(selection: Selection, { workTree }: Project, write: WriteFile): Promise<string[]> {
  const patterns = await classFilesIn(selection, workTree);
  if (patterns.length === 0) return [];
  const file = write('maven-excludes.txt', patterns.map((pattern) => `${pattern}\n`).join(''));
  return [`-Dsurefire.excludesFile=${file}`, `-Dfailsafe.excludesFile=${file}`];
}
