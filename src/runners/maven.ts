import { uniq } from 'es-toolkit';
import type { FileTree } from '../sources/files/file-tree.js';
import { classesIn, jvmFiles, longestArgument, program } from './arguments.js';
import type { Runner, Selection } from './runner.js';

export const maven: Runner = {
  name: 'maven',
  takes: jvmFiles,
  detect: { command: program('mvnw?'), configFile: /^pom\.xml$/ },
  select,
  recipe: { output: 'tests-file', run: 'eval "mvn verify $(cat "$ORDER")"', junit: '**/target/*-reports/TEST-*.xml' },
};

async function select({ tests }: Selection, files: FileTree): Promise<string[]> {
  const classes = await classesIn(tests, files);
  const isIntegration = (name: string): boolean => /(?:^|\.)IT[A-Z][a-z]\w*$|IT(?:Case)?$/.test(name);
  return [
    `-Dtest=${surefirePattern(classes.filter((name) => !isIntegration(name)))}`,
    `-Dit.test=${surefirePattern(classes.filter(isIntegration))}`,
    // A module that has none of these tests must not fail the build. Versions differ in the property's name.
    '-DfailIfNoTests=false',
    '-Dsurefire.failIfNoSpecifiedTests=false',
    '-Dfailsafe.failIfNoSpecifiedTests=false',
    '-Dit.failIfNoSpecifiedTests=false',
  ];
}

function surefirePattern(classes: readonly string[]): string {
  // An empty list would run every test. Surefire runs nested classes only if they are named.
  const exact = classes.map((name) => `${name},${name}$*`).join(',') || '!*';
  if (exact.length < longestArgument) return exact;
  // Far shorter, and it can only match more.
  return uniq(classes.map((name) => `${name.slice(name.lastIndexOf('.') + 1)}*`)).join(',');
}
