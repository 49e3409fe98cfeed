/* For commands whose results are JUnit reports. */
import { existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ignoring, UsageError } from '../core/errors.js';
import { count, enumerateAsCode } from '../core/wording.js';
import { quoteArguments } from '../sources/commands/quoting.js';
import { modifiedAt } from '../sources/files/named-files.js';
import { findReports } from '../sources/junit/find-reports.js';
import { readReports, type Project } from '../sources/junit/reports.js';
import { testIdOf, titleOf } from '../sources/junit/test-case.js';
import { pathArguments } from './arguments.js';
import {
  excludesTests,
  noResults,
  nothingToRun,
  type Driver,
  type Invocation,
  type Launch,
  type RunCase,
  type RunResults,
} from './driver.js';
import type { Runner } from './runner.js';

/** Any command, through `{junit}` and `{files}`. `reports` says where it writes them, if it cannot be told. */
export function anyCommand(command: string, reports: readonly string[]): Driver {
  const takesFiles = command.includes('{files}');
  return {
    usualCommand: () => command,
    canRetry: takesFiles,
    prepare({ selection, folder, project, environment, retry }: Launch): Invocation {
      if (takesFiles && selection.tests.length === 0 && excludesTests(selection)) return nothingToRun();
      const report = join(folder, 'junit.xml');
      const isTold = reports.length > 0 || command.includes('{junit}');
      // pytest takes its options from here too, behind make or a script.
      const options = [...(isTold ? [] : [`--junitxml=${report}`]), ...(retry?.skipped ?? []).flatMap(deselection)];
      const PYTEST_ADDOPTS = [environment.PYTEST_ADDOPTS ?? '', ...options.map((one) => JSON.stringify(one))].join(' ');
      const written = watchReports(project.root, reports.length > 0 ? reports : [report]);
      return {
        line: fillPlaceholders(command, selection.tests, report),
        args: [],
        variables: options.length > 0 ? { PYTEST_ADDOPTS } : {},
        async read(succeeded) {
          const results = await readResults(project, written());
          // The files share a process, for all that is known.
          for (const testCase of results?.cases ?? []) testCase.process = '';
          const reported = new Set(results?.cases.map(({ unit }) => unit));
          const silent = takesFiles && !succeeded ? selection.tests.filter((file) => !reported.has(file)) : [];
          if (silent.length > 0) {
            results?.problems.push(
              `The command failed with no result for ${count(silent.length, 'file')}: ${enumerateAsCode(silent, 3)}.`,
            );
          }
          return results;
        },
      };
    },
  };
}

/** In pytest's report, the classes around a case follow the name of its module. */
function deselection({ file, classname, name }: RunCase): string[] {
  if (!file?.endsWith('.py')) return [];
  const names = classname.split('.');
  return [`--deselect=${[file, ...names.slice(names.lastIndexOf(basename(file, '.py')) + 1), name].join('::')}`];
}

export function fillPlaceholders(command: string, files: readonly string[], report: string): string {
  return command.replace(/\{(files|junit)\}/g, (_, name) =>
    quoteArguments(name === 'files' ? pathArguments(files) : [report]),
  );
}

interface BuildTool {
  /** Its wrapper script, and the program to use without one. */
  programs: [wrapper: string, installed: string];
  goal: string;
  reports: string;
  select: NonNullable<Runner['select']>;
  /** It runs no test whose last result is still valid, and then leaves that report as it is. */
  keepsValidReports?: boolean;
}

/** Maven and Gradle write reports unasked, and retry tests by their own settings. */
export function buildToolDriver({ programs, goal, reports, select, keepsValidReports }: BuildTool): Driver {
  const [wrapper, installed] = programs;
  return {
    usualCommand: (root) => `${existsSync(join(root, wrapper)) ? `./${wrapper}` : installed} ${goal}`,
    canRetry: false,
    async prepare({ command, selection, project, folder }) {
      const written = watchReports(project.root, [reports]);
      const write = (name: string, content: string): string => {
        writeFileSync(join(folder, name), content);
        return join(folder, name);
      };
      return {
        line: command.line,
        args: await select(selection, project, write),
        variables: {},
        async read(succeeded) {
          const fresh = written();
          if (!succeeded || fresh.length > 0) return readResults(project, fresh);
          const valid = await readResults(project, keepsValidReports ? [reports] : []);
          return valid ?? (excludesTests(selection) ? noResults() : undefined);
        },
      };
    },
  };
}

/** Gives a function that lists the reports written since this call. An old one must not pass for this run's. */
function watchReports(root: string, patterns: readonly string[]): () => string[] {
  const times = (): Map<string, number | undefined> =>
    new Map(findReports(root, patterns).map(({ absolutePath }) => [absolutePath, modifiedAt(root, absolutePath)]));
  const before = times();
  return () => [...times()].flatMap(([path, time]) => (before.get(path) === time ? [] : path));
}

async function readResults(project: Project, reports: readonly string[]): Promise<RunResults | undefined> {
  const read = await readReports(project, reports).catch(ignoring(UsageError));
  if (!read) return undefined;
  const { cases, setupMs, problems, mappingAdvice } = read;
  return {
    cases: cases.map((testCase) => ({
      ...testCase,
      unit: testIdOf(testCase),
      titles: testCase.file === undefined ? [] : [titleOf(testCase)],
      id: '',
      process: undefined,
    })),
    setupMs,
    // Surefire writes a report with no cases for a class that only holds nested ones.
    problems: problems.flatMap(({ message }) =>
      cases.length > 0 && message.endsWith('no test cases.') ? [] : message,
    ),
    // For all that is known.
    finalCheck: 'run',
    advice: mappingAdvice,
  };
}
