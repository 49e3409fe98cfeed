import { classesIn, jvmFiles, program } from './arguments.js';
import type { Runner } from './runner.js';

export const gradle: Runner = {
  name: 'gradle',
  takes: jvmFiles,
  detect: { command: program('gradlew?'), configFile: /^(?:build|settings)\.gradle(?:\.kts)?$/ },
  select: async ({ tests }, files) => (await classesIn(tests, files)).flatMap((name) => ['--tests', name]),
  recipe: {
    output: 'tests-file',
    run: 'eval "./gradlew test $(cat "$ORDER")"',
    junit: '**/build/test-results/**/*.xml',
  },
};
