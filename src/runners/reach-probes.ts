/* Adds a probe from `injected/` to a run, so that it writes down what each test file reaches. */
import { copyFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readGoModules } from '../project/imports/go.js';
import { assetPath } from '../sources/assets.js';
import { withArguments } from '../sources/commands/quoting.js';
import { runCommand } from '../sources/commands/run-command.js';
import { hasOption, type Invocation, type Launch } from './driver.js';
import { parseGoCommand } from './go-command.js';

/** The records go to `launch.folder`. The variables that tell a probe so are set already. */
export type ReachProbe = (invocation: Invocation, launch: Launch) => Invocation | Promise<Invocation>;

/** A copy in the run's folder, which a container or a sandbox that can see the reporter can see too. */
function copyOf(name: string, { folder }: Launch): string {
  copyFileSync(assetPath(`runners/injected/${name}`), join(folder, name));
  return join(folder, name);
}

export const nodeProbe: ReachProbe = (invocation, launch) => {
  const probe = copyOf('reach-probe.cjs', launch);
  const NODE_OPTIONS = `${launch.environment.NODE_OPTIONS ?? ''} --require ${JSON.stringify(probe)}`.trim();
  return { ...invocation, variables: { ...invocation.variables, NODE_OPTIONS, HINDSIGHT_REACH_PROBE: probe } };
};

/** The driver has put the folder on Python's path. */
export const pytestProbe: ReachProbe = (invocation, launch) => {
  for (const name of ['hindsight_reach.py', 'hindsight_checks.py']) copyOf(name, launch);
  return { ...invocation, args: [...invocation.args, '-p', 'hindsight_reach'] };
};

export const goProbe: ReachProbe = async (invocation, launch) => {
  const { command, folder, project, environment } = launch;
  const go = parseGoCommand(invocation.line);
  const isGiven = (...names: string[]): boolean =>
    hasOption(command, ...names) || names.some((name) => environment.GOFLAGS?.includes(name));
  if (!go || isGiven('-exec', '-c', '-fuzz')) return invocation;

  const paths = (await project.workTree.list()).map(({ path }) => path).filter((path) => !path.includes('testdata/'));
  const root = realpathSync.native(project.root);
  const modules = (await readGoModules(project.workTree, paths)).map(({ name, folder }) => ({
    name,
    folder: join(root, folder),
  }));
  // Covering other packages would change the project's own figures. The imports then stand in for the functions.
  const withCoverage =
    modules.length > 0 &&
    !isGiven('-cover', '-covermode', '-coverpkg', '-coverprofile', '-overlay') &&
    !(await usesDownloadedToolchain(launch));
  const settings = join(folder, 'reach-go.json');
  writeFileSync(settings, JSON.stringify({ modules, withCoverage }));

  const wrapper = [process.execPath, copyOf('reach-go.cjs', launch), settings].map((word) => `'${word}'`).join(' ');
  const coverage = withCoverage ? [`-coverpkg=${modules.map(({ name }) => `${name}/...`).join(',')}`] : [];
  const flags = withArguments('', [`-exec=${wrapper}`, ...coverage]).trim();
  const words = [...go.program, ...go.flags, flags, ...go.packages, ...go.laterFlags, ...go.rest];
  return { ...invocation, line: go.before + words.join(' ') };
};

/** Such a toolchain may lack `covdata`, and then coverage fails every package that has no tests. */
async function usesDownloadedToolchain({ project, environment }: Launch): Promise<boolean> {
  const { output } = await runCommand('go env GOROOT', { folder: project.root, environment, timeLimitMs: 300_000 });
  return /golang\.org[\\/]toolchain@/.test(output);
}
