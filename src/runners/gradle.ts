import type { Project } from '../sources/junit/reports.js';
import { classFilesIn, jvmFiles, program } from './arguments.js';
import type { Selection } from './driver.js';
import { buildToolDriver } from './junit-driver.js';
import type { Runner, WriteFile } from './runner.js';

export const gradle: Runner = {
  name: 'gradle',
  takes: jvmFiles,
  detect: { command: program('gradlew?'), configFile: /^(?:build|settings)\.gradle(?:\.kts)?$/ },
  select,
  driver: buildToolDriver({
    programs: ['gradlew', 'gradle'],
    goal: 'test',
    reports: '**/build/test-results/**/*.xml',
    select,
    keepsValidReports: true,
  }),
  recipe: {
    setup: { uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': 21, cache: 'gradle' } },
  },
};

/** `--tests` can only include, so an init script excludes. */
async function select(selection: Selection, { workTree }: Project, write: WriteFile): Promise<string[]> {
  const patterns = await classFilesIn(selection, workTree);
  if (patterns.length === 0) return [];
  // In a file of their own, since the JVM limits the size of a script.
  const lines = write('gradle-excludes.txt', patterns.join('\n')).replace(/['\\]/g, '\\$&');
  const script = `def leftOut = new File('${lines}').readLines('UTF-8')
allprojects { tasks.withType(Test).configureEach { exclude(leftOut) } }
`;
  return [`--init-script=${write('hindsight.init.gradle', script)}`];
}
