import { randomUUID } from 'node:crypto';
import type { GitHub } from './client.js';
import { repeatWrite } from './repeat.js';

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: 'notice' | 'warning' | 'failure';
  title: string;
  message: string;
}

export interface CheckRun {
  name: string;
  commit: string;
  /** Kept with the check run, for {@link latestCheckOrigins}. */
  origin: string;
  conclusion: 'success' | 'neutral' | 'failure';
  title: string;
  summary: string;
  annotations: Annotation[];
}

export const maxCheckSummaryBytes = 65_535;
const annotationsPerRequest = 50;

/** Creates one completed check run with all its annotations, each once. Returns its address. */
export async function createCheckRun(
  github: GitHub,
  { name, commit, origin, conclusion, title, summary, annotations }: CheckRun,
): Promise<string | null> {
  const { checks } = github.rest;
  const externalId = `${origin} ${randomUUID()}`;
  const outputFrom = (start: number): { title: string; summary: string; annotations: Annotation[] } => ({
    title,
    summary,
    annotations: annotations.slice(start, start + annotationsPerRequest),
  });

  const created = await repeatWrite(async (attempt) => {
    const earlier =
      attempt === 1
        ? []
        : await github.paginate(checks.listForRef, {
            ...github.repo,
            ref: commit,
            check_name: name,
            filter: 'all',
            per_page: 100,
          });
    // The workflow's token may be refused a later change of conclusion, so it goes in with the first request.
    const run = {
      name,
      head_sha: commit,
      external_id: externalId,
      status: 'completed',
      conclusion,
      output: outputFrom(0),
    } as const;
    return (
      earlier.find(({ external_id }) => external_id === externalId) ??
      (await checks.create({ ...github.repo, ...run })).data
    );
  });

  const address = { ...github.repo, check_run_id: created.id };
  for (let sent = annotationsPerRequest; sent < annotations.length; sent += annotationsPerRequest) {
    // Each update appends, so one that arrived must not be sent again.
    await repeatWrite(async (attempt) => {
      if (attempt > 1 && (await checks.get(address)).data.output.annotations_count > sent) return;
      await checks.update({ ...address, output: outputFrom(sent), request: { retries: 0 } });
    });
  }
  return created.html_url;
}

/** What each check run that GitHub now shows under this name was created with, followed by a random id. */
export async function latestCheckOrigins(github: GitHub, commit: string, name: string): Promise<string[]> {
  const { data } = await github.rest.checks.listForRef({
    ...github.repo,
    ref: commit,
    check_name: name,
    per_page: 100,
  });
  return data.check_runs.map(({ external_id }) => external_id ?? '');
}
