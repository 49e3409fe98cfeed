/* Runs a workflow file against the stand-in, job by job in the file's order. It knows what our examples use. */
import { cpSync, existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { projectRoot, runProcess } from './bundles.js';
import { checkOut } from './checkout.js';
import type { WorkflowEvent } from './events.js';
import type { Permissions } from './github/repository.js';
import type { GitHubStandIn } from './github/stand-in.js';
import { runAction } from './runner.js';
import { scratchFolder } from './scratch.js';

type Values = Record<string, string>;

interface Step {
  id?: string;
  if?: string;
  uses?: string;
  with?: Values;
  run?: string;
  env?: Values;
}

interface Job {
  if?: string;
  needs?: string | string[];
  permissions?: Permissions;
  strategy?: { matrix: string };
  outputs?: Values;
  steps: Step[];
}

interface JobResult {
  result: 'success' | 'failure' | 'skipped';
  outputs: Values;
}

export interface WorkflowRun {
  github: GitHubStandIn;
  event: WorkflowEvent;
  runId: number;
  /** The folder of each artifact, by its name. Share it with a `workflow_run` that downloads them. */
  artifacts?: Map<string, string>;
}

const functions = {
  cancelled: () => false,
  fromJSON: JSON.parse,
  contains: (list: unknown[], item: unknown) => list.includes(item),
};

/** Apart from hyphens in names, these expressions are JavaScript. */
function evaluate(expression: string, contexts: object) {
  const source = expression.replace(/^\$\{\{|\}\}$/g, '').replace(/\.(\w+-[\w-]+)/g, "['$1']");
  const scope = { ...functions, ...contexts };
  return new Function(...Object.keys(scope), `return (${source})`)(...Object.values(scope));
}

function fillIn(values: Values = {}, contexts: object): Values {
  const fill = (text: string) => text.replace(/\$\{\{.*?\}\}/g, (found) => evaluate(found, contexts) ?? '');
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(String(value))]));
}

function isDue(condition = 'true', hasFailed: boolean, contexts: object): boolean {
  return (!hasFailed || condition.includes('cancelled()')) && Boolean(evaluate(condition, contexts));
}

/** Gives each job's result, and the warnings and errors of Hindsight's steps that are about no file. */
export async function runWorkflow(text: string, { artifacts = new Map(), ...run }: WorkflowRun) {
  const workflow: { on: object; permissions?: Permissions; jobs: Record<string, Job> } = parse(text);
  const { github, event } = run;
  if (!(event.name in workflow.on)) throw new Error(`The workflow does not run on ${event.name}.`);
  const needs: Record<string, JobResult> = {};
  const warnings: string[] = [];
  const shared = {
    needs,
    github: { event_name: event.name, event: event.payload, repository: github.repository.fullName },
  };

  async function runLeg(name: string, job: Job, matrix?: Record<string, unknown>): Promise<JobResult> {
    const steps: Record<string, { outputs: Values }> = {};
    const contexts = { ...shared, steps, matrix, runner: { temp: scratchFolder() } };
    let workspace = scratchFolder();
    let hasFailed = false;
    for (const step of job.steps) {
      if (!isDue(step.if, hasFailed, contexts)) continue;
      const inputs = fillIn(step.with, contexts);
      const action = step.uses?.replace(/@.*/, '');
      if (step.run === 'npm ci') {
        symlinkSync(join(projectRoot, 'node_modules'), join(workspace, 'node_modules'));
      } else if (step.run) {
        const env = fillIn(step.env, contexts);
        const { exitCode } = await runProcess('sh', ['-ec', step.run], { cwd: workspace, env });
        hasFailed ||= exitCode !== 0;
      } else if (action === 'actions/checkout') {
        const token = inputs['persist-credentials'] === 'false' ? undefined : github.token;
        const full = inputs['fetch-depth'] === '0';
        workspace = checkOut(github, event, { full, token, runnerTemp: contexts.runner.temp });
      } else if (action === 'actions/upload-artifact') {
        upload(artifacts, inputs.name, resolve(workspace, inputs.path));
      } else if (action === 'actions/download-artifact') {
        download(artifacts, inputs);
      } else if (action?.startsWith('hindsight-ci/hindsight')) {
        const options = { ...run, inputs, matrix, job: name, checkout: workspace };
        const { exitCode, outputs, annotations } = await runAction(action.split('/')[3] ?? 'suite', options);
        if (step.id) steps[step.id] = { outputs };
        warnings.push(...annotations.filter(({ level, file }) => level !== 'notice' && !file).map((a) => a.message));
        hasFailed ||= exitCode !== 0;
      } else if (action !== 'actions/setup-node' && action !== 'actions/cache') {
        throw new Error(`The test runner does not know ${step.uses}.`);
      }
    }
    return { result: hasFailed ? 'failure' : 'success', outputs: fillIn(job.outputs, contexts) };
  }

  for (const [name, job] of Object.entries(workflow.jobs)) {
    const isBlocked = [job.needs ?? []].flat().some((needed) => needs[needed].result !== 'success');
    needs[name] = { result: 'skipped', outputs: {} };
    if (!isDue(job.if, isBlocked, shared)) continue;
    github.permissions = job.permissions ?? workflow.permissions ?? {};
    const shards: number[] | undefined = job.strategy && evaluate(job.strategy.matrix, shared).shard;
    for (const matrix of shards?.map((shard) => ({ shard })) ?? [undefined]) {
      const leg = await runLeg(name, job, matrix);
      if (needs[name].result !== 'failure') needs[name] = leg;
    }
  }
  return { jobs: Object.fromEntries(Object.entries(needs).map(([name, { result }]) => [name, result])), warnings };
}

function upload(artifacts: Map<string, string>, name: string, path: string) {
  if (!existsSync(path)) return;
  const folder = scratchFolder();
  cpSync(path, statSync(path).isFile() ? join(folder, basename(path)) : folder, { recursive: true });
  artifacts.set(name, folder);
}

/** With a pattern, each artifact gets a folder of its own. */
function download(artifacts: Map<string, string>, { name, pattern, path }: Values) {
  mkdirSync(path, { recursive: true });
  for (const [found, folder] of artifacts) {
    if (picomatch.isMatch(found, name ?? pattern)) cpSync(folder, name ? path : join(path, found), { recursive: true });
  }
}
