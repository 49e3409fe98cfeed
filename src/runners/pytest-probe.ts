/* Drives injected/hindsight_probe.py, which lists, profiles and shuffles the tests of a pytest run. */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { injectedSource } from './injection.js';
import { readJsonReport } from './reports.js';

export const probeModule = 'hindsight_probe';

const place = { path: z.string(), line: z.int() };

const profileSchema = z.object({
  pytest: z.string(),
  python: z.string(),
  cpus: z.int(),
  /** xdist's workers and mode, such as `auto load`, if the project runs in parallel. */
  distribution: z.string().nullable(),
  /** `..` if it is outside the project. */
  configFile: z.string().nullable(),
  /** Neither `testpaths` nor the command says where the tests are. */
  searchesEverywhere: z.boolean(),
  collectionSeconds: z.number(),
  /** Each test's file. */
  files: z.record(z.string(), z.string()),
  markers: z.array(z.string()),
  /** The project's own, with the seconds of each set-up, and the scopes of the fixtures that they ask for. */
  fixtures: z.array(
    z.object({
      name: z.string(),
      ...place,
      scope: z.string(),
      setups: z.array(z.number()),
      needs: z.record(z.string(), z.string()),
    }),
  ),
  sleeps: z.array(
    z.object({
      ...place,
      testFile: z.string(),
      fixture: z.string().nullable(),
      seconds: z.number(),
      /** The dotted name to patch. */
      target: z.string(),
      isAsync: z.boolean(),
      /** Other threads, tasks or processes may have been waiting on it, or it on them. */
      concurrent: z.boolean(),
    }),
  ),
  plugins: z.array(
    z.object({
      name: z.string(),
      package: z.string(),
      version: z.string(),
      options: z.array(z.string()),
      gaveFixture: z.boolean(),
    }),
  ),
});
export type Profile = z.output<typeof profileSchema>;

const reportSchema = z.object({
  tests: z.array(
    z.object({
      id: z.string(),
      outcome: z.enum(['passed', 'failed', 'skipped']),
      phases: z.record(z.string(), z.number()),
    }),
  ),
  /** In the order of collection, before any plugin reorders them. Empty in a parallel run. */
  collected: z.array(z.string()),
  /** What the tests did to the value of each watched fixture. */
  sharing: z.record(z.string(), z.enum(['read', 'changed', 'unknown'])),
  profile: profileSchema.optional(),
});
export type ProbeReport = z.output<typeof reportSchema>;

export interface ProbeRequest {
  /** Switch xdist off. */
  serial?: boolean;
  profile?: boolean;
  /** Which random order, from 1. */
  shuffle?: number;
  /** Watch these fixtures' values, and shuffle only the tests that use them. */
  fixtures?: string[];
  only?: string[];
  leaveOut?: string[];
}

export interface PytestPlugin {
  /** The flags that load it. They go in PYTEST_ADDOPTS, which reaches a pytest that a script or Makefile starts. */
  flags: string;
  variables: NodeJS.ProcessEnv;
  /** Undefined if no pytest ran to its end. */
  read(): ProbeReport | undefined;
}

/** Sets up the plugin for one run. `folder` must be on PYTHONPATH. */
export function installProbe(folder: string, root: string, request: ProbeRequest): PytestPlugin {
  const [reports, requestFile] = [join(folder, 'pytest-reports'), join(folder, 'request.json')];
  rmSync(reports, { recursive: true, force: true });
  mkdirSync(reports);
  // Writing it again would make Python compile it again, in a timed run.
  const plugin = `${probeModule}.py`;
  if (!readdirSync(folder).includes(plugin)) writeFileSync(join(folder, plugin), injectedSource(plugin));
  writeFileSync(requestFile, JSON.stringify({ ...request, root, reports }));
  return {
    flags: `-p ${probeModule}`,
    variables: { HINDSIGHT_PROBE: requestFile },
    read: () => merge(readdirSync(reports).flatMap((name) => readJsonReport(join(reports, name), reportSchema) ?? [])),
  };
}

/** A command may start pytest more than once. The largest session gives the profile. */
function merge(reports: ProbeReport[]): ProbeReport | undefined {
  const [largest] = reports.sort((a, b) => b.tests.length - a.tests.length);
  return (
    largest && {
      ...largest,
      tests: reports.flatMap(({ tests }) => tests),
      collected: reports.flatMap(({ collected }) => collected),
    }
  );
}
