/* The job in which a project's own workflows run its tests. */
import { posix } from 'node:path';
import { pick } from 'es-toolkit';
import { parse } from 'yaml';
import { z } from 'zod';

const fields = z.record(z.string(), z.unknown());
const defaults = z.object({ run: z.object({ 'working-directory': z.string().optional() }).optional() }).optional();
const step = z.looseObject({
  run: z.string().optional(),
  uses: z.string().optional(),
  with: fields.optional(),
  env: fields.optional(),
  'working-directory': z.string().optional(),
});
const job = z.looseObject({ steps: z.array(step).default([]), env: fields.optional(), defaults });
const workflow = z.object({ on: z.unknown(), env: fields.optional(), defaults, jobs: z.record(z.string(), job) });

type WorkflowStep = z.output<typeof step>;

export interface TestJob {
  command: string;
  /** The workflow that it comes from. Undefined where none runs the tests. */
  origin: string | undefined;
  /** Such as `runs-on`, `strategy` and `services`. */
  settings: Record<string, unknown>;
  /** The inputs of its checkout. */
  checkout: Record<string, unknown>;
  /** From the checkout to the tests. */
  setup: WorkflowStep[];
  /** In a monorepo, the packages that are its legs, and those whose `test` script cannot be run in this way. */
  packages?: {
    folders: string[];
    leftOut: string[];
    /** What the gate runs from the root. Undefined where the packages need a build that no script does. */
    gateCommand: string | undefined;
  };
  /** Of the step that runs the tests. */
  env: Record<string, unknown> | undefined;
}

/** The job that runs the tests in the folder `prefix`. `workflows` are the repository's, by path. */
export function copyTestJob(
  workflows: ReadonlyMap<string, string>,
  prefix: string,
  runsTests: (line: string) => boolean,
): TestJob | undefined {
  const found = [...workflows].flatMap(([path, text]) => jobsIn(path, text, prefix, runsTests));
  return (found.find(({ onPullRequests }) => onPullRequests) ?? found[0])?.job;
}

function jobsIn(
  origin: string,
  text: string,
  prefix: string,
  runsTests: (line: string) => boolean,
): { job: TestJob; onPullRequests: boolean }[] {
  const source = parseWorkflow(text);
  const events = JSON.stringify(source?.on ?? '');
  // A nightly or a release job tests something else, or in another way, than a change needs.
  if (!source || !/\b(?:pull_request|push|merge_group|workflow_call)\b/.test(events)) return [];
  return Object.values(source.jobs).flatMap((own) => {
    const usualFolder = (own.defaults ?? source.defaults)?.run?.['working-directory'];
    const isHere = (one: WorkflowStep): boolean =>
      posix.join('/', one['working-directory'] ?? usualFolder ?? '', '/').slice(1) === prefix;
    const index = own.steps.findIndex((one) => isHere(one) && linesOf(one).some(runsTests));
    const testStep = own.steps[index];
    if (!testStep) return [];

    const lines = linesOf(testStep);
    const earlier = lines.slice(0, lines.findIndex(runsTests));
    // Such lines cannot be taken apart, and the command would lose its place among them.
    if (earlier.some((line) => /^(?:if|for|while|case|cd|pushd)\b/.test(line))) return [];
    // What sets up the shell must stay with the command, which runs in `sh`.
    const setsUpShell = (line: string): boolean => /^(?:export|source|\.) /.test(line);
    const command = [...earlier.filter(setsUpShell), lines[earlier.length] ?? ''].join(' && ');
    const isCheckout = ({ uses, with: inputs }: WorkflowStep): boolean =>
      uses?.startsWith('actions/checkout@') === true && inputs?.repository === undefined;
    const before = own.steps.slice(0, index);
    // Such a job runs the tests of a project that depends on this one.
    if (before.some(replacesCheckout)) return [];
    const preparing = earlier.some((line) => !setsUpShell(line) && !line.startsWith('set '));
    const setup = [
      ...before.filter((one) => !isCheckout(one)),
      ...(preparing ? [{ ...pick(testStep, ['env', 'working-directory']), run: earlier.join('\n') }] : []),
    ].map((one) => (one.run === undefined ? one : { 'working-directory': usualFolder, ...one }));
    const env = source.env || own.env ? { ...source.env, ...own.env } : undefined;
    const found: TestJob = {
      command: command.replace(/(^|&& )source /g, '$1. '),
      origin,
      settings: { ...pick(own, ['runs-on', 'timeout-minutes', 'strategy', 'container', 'services']), env },
      checkout: pick(before.find(isCheckout)?.with ?? {}, ['submodules', 'lfs']),
      setup,
      env: testStep.env,
    };
    // What it takes from other jobs, or from a caller, would be missing.
    if (/\b(?:needs|inputs)\.|download-artifact/.test(JSON.stringify(found))) return [];
    return [{ job: found, onPullRequests: events.includes('pull_request') }];
  });
}

function replacesCheckout({ uses, with: inputs }: WorkflowStep): boolean {
  return uses?.startsWith('actions/checkout@') === true && inputs?.repository !== undefined && !inputs.path;
}

function parseWorkflow(text: string): z.output<typeof workflow> | undefined {
  try {
    return workflow.parse(parse(text, { logLevel: 'error' }));
  } catch {
    // GitHub could not run it either.
    return undefined;
  }
}

function linesOf({ run = '' }: WorkflowStep): string[] {
  return run
    .replace(/\s*\\\r?\n\s*/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}
