import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { isFields } from '../../core/plain-data.js';
import { readFileContent } from '../../github/blobs.js';
import { decodeText } from '../../sources/files/text.js';
import { parseYamlFile } from '../../sources/files/yaml-file.js';
import type { Checkout } from '../../sources/git/checkout.js';
import { readBlobs } from '../../sources/git/objects.js';
import type { Step } from './step.js';

/** Whether the job is in a reusable workflow. The runner names only the caller's file, which then lacks the job's steps. */
export async function isInCalledWorkflow(step: Step, checkout: Checkout | undefined): Promise<boolean> {
  const { workflowPath, job } = step.runner;
  if (workflowPath === undefined) return false;
  try {
    const bytes = await readWorkflow(step, workflowPath, checkout);
    const data = bytes && parseYamlFile(workflowPath, decodeText(bytes)).data;
    const jobs = isFields(data) && isFields(data.jobs) ? data.jobs : {};
    const isCall = (one: unknown): boolean => isFields(one) && 'uses' in one;
    return job in jobs ? isCall(jobs[job]) : Object.values(jobs).some(isCall);
  } catch (error) {
    if (error instanceof UsageError) return true;
    throw error;
  }
}

async function readWorkflow(
  { runner, github }: Step,
  path: string,
  checkout: Checkout | undefined,
): Promise<Buffer | undefined> {
  const onDisk = join(checkout?.git.directory ?? runner.workspace, path);
  if (existsSync(onDisk)) return readFileSync(onDisk);
  const name = `${runner.sha}:${path}`;
  // A sparse checkout may leave it out.
  if (checkout) return (await readBlobs(checkout.git, [name])).get(name);
  return github && readFileContent(github, runner.sha, path);
}
