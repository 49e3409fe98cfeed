/* Measures what each Go package's tests reach, from their coverage profile and Go's own log of the files they open. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync, type Stats } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { memoize, uniq } from 'es-toolkit';
import { readGoModules } from '../project/imports/go.js';
import { quoteArguments } from '../sources/commands/quoting.js';
import { listPaths } from '../sources/files/file-tree.js';
import { longestArgument } from './arguments.js';
import { hasOption, type Launch } from './driver.js';
import { parseGoCommand, type GoCommand } from './go-command.js';
import { goList } from './go-driver.js';
import { copyInjected } from './injection.js';
import type { ReachProbe } from './reach-probes.js';
import type { ReachRecord } from './reach-records.js';

interface GoModule {
  name: string;
  /** Absolute. */
  folder: string;
}

/** It starts each test binary. Starting Node would take longer than most packages' tests do. */
const wrapperScript = `stem="$1/$$" coverage=$2 binary=$3
shift 3
pwd -P > "$stem.package"
[ "$coverage" = on ] && set -- "-test.coverprofile=$stem.profile" "$@"
exec "$binary" "-test.testlogfile=$stem.log" "$@"
`;

export const goProbe: ReachProbe = async (invocation, launch) => {
  const { command, folder, project, environment } = launch;
  const go = parseGoCommand(invocation.line);
  const isGiven = (...names: string[]): boolean =>
    hasOption(command, ...names) || names.some((name) => environment.GOFLAGS?.includes(name));
  if (!go || isGiven('-exec', '-c', '-fuzz')) return invocation;

  const paths = (await listPaths(project.workTree)).filter((path) => !path.includes('testdata/'));
  const root = realpathSync.native(project.root);
  const modules = (await readGoModules(project.workTree, paths)).map(({ name, folder }) => ({
    name,
    folder: join(root, folder),
  }));
  // Covering other packages would change the project's own figures. The imports then stand in for the functions.
  const hasOwnCoverage = isGiven('-cover', '-covermode', '-coverpkg', '-coverprofile', '-overlay');
  const covered = hasOwnCoverage ? '' : await packagesToCover(launch, go, modules);

  const script = join(folder, 'reach-go.sh');
  writeFileSync(script, wrapperScript);
  const wrapper =
    process.platform === 'win32' ? [process.execPath, copyInjected('reach-go.cjs', launch)] : ['sh', script];
  const exec = [...wrapper, folder, covered ? 'on' : 'off'].map((word) => `'${word}'`).join(' ');
  const flags = quoteArguments([`-exec=${exec}`, ...(covered ? [`-coverpkg=${covered}`] : [])]);
  const words = [...go.program, ...go.flags, flags, ...go.packages, ...go.laterFlags, ...go.rest];
  const { display } = invocation;
  return {
    ...invocation,
    line: go.before + words.join(' '),
    display: display && covered ? hidingCoverage(display) : display,
    read(succeeded) {
      writeRecords(folder, covered ? modules : undefined);
      return invocation.read(succeeded);
    },
  };
};

/** Go prints the coverage, which the user did not ask for, and every covered package. A long line takes several events. */
export function hidingCoverage(display: (event: string) => string): (event: string) => string {
  const inMidLine = new Set<string>();
  return (event) => {
    const [, start = '', name = '', output = ''] = /^(.*"Package":"([^"]*)","Output":")(.*)"\}$/.exec(event) ?? [];
    const at = inMidLine.has(name) ? 0 : output.search(/(?:\\t)*coverage: (?:[\d.]+% of|\[no) statements/);
    if (at < 0) return display(event);
    if (output.endsWith('\\n')) inMidLine.delete(name);
    else inMidLine.add(name);
    return at === 0 ? '' : display(`${start}${output.slice(0, at)}\\n"}`);
  };
}

/** Only those that a test links, since Go starts a program to report on each covered package that has no tests. */
async function packagesToCover(launch: Launch, go: GoCommand, modules: readonly GoModule[]): Promise<string> {
  const format = '{{if .Standard}}{{.Root}}{{else if eq .Name "main"}}{{.ImportPath}} {{join .Deps " "}}{{end}}';
  const listing = await goList(
    launch,
    { ...go, packages: [...(go.packages.length > 0 ? go.packages : ['.']), 'unsafe'] },
    ['-test', '-f', format],
  );
  // A downloaded toolchain may lack that program.
  if (listing === undefined || /golang\.org[\\/]toolchain@/.test(listing)) return '';
  const linked = listing.match(/^\S+\.test .*/gm)?.flatMap((line) => line.split(' ').slice(1)) ?? [];
  const isOwn = (path: string): boolean => modules.some(({ name }) => `${path}/`.startsWith(`${name}/`));
  const names = uniq(linked).filter((path) => isOwn(path) && !path.endsWith('_test'));
  const list = names.join(',');
  return list.length < longestArgument / 4 ? list : modules.map(({ name }) => `${name}/...`).join(',');
}

/** `modules` is given if there are coverage profiles. */
function writeRecords(folder: string, modules: readonly GoModule[] | undefined): void {
  const functionsOf = memoize(functionOfEachLine);
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.package'))) {
    const stem = join(folder, name.replace(/\.package$/, ''));
    try {
      const [own = ''] = linesOf(`${stem}.package`);
      const profile = modules ? linesOf(`${stem}.profile`) : [];
      const record = { package: own, ...readProfile(profile, modules ?? [], functionsOf), ...readLog(stem, own) };
      const line = JSON.stringify(record, (_, value: unknown) =>
        value instanceof Set ? [...(value as Set<string>)] : value,
      );
      writeFileSync(`${stem}.jsonl`, `${line}\n`);
    } catch {
      // A package with no record counts as never measured.
    }
  }
}

/** A profile has a line such as `example.com/shop/cart.go:12.30,14.2 1 0` for each block, which ends in its count. */
function readProfile(
  lines: readonly string[],
  modules: readonly GoModule[],
  functionsOf: (file: string) => string[],
): Record<'executed' | 'idle', Record<string, Set<string>>> {
  const found: ReturnType<typeof readProfile> = { executed: {}, idle: {} };
  const fileOf = memoize((name: string) => {
    const owner = modules.find((module) => name.startsWith(`${module.name}/`));
    return owner && join(owner.folder, name.slice(owner.name.length));
  });
  for (const line of lines) {
    const [, name = '', first, count] = /^(.+):(\d+)\.\d+,\S+ \d+ (\d+)$/.exec(line) ?? [];
    const file = fileOf(name);
    if (file === undefined) continue;
    (found[count === '0' ? 'idle' : 'executed'][file] ??= new Set()).add(functionsOf(file)[Number(first) - 1] ?? '');
  }
  return found;
}

function functionOfEachLine(file: string): string[] {
  let name = '';
  const declaration = /^func\s*(?:\([^()]*\)\s*)?([\p{L}\w]+)/u;
  return existsSync(file) ? linesOf(file).map((line) => (name = declaration.exec(line)?.[1] ?? name)) : [];
}

/** This is the log by which Go decides whether a cached result still holds. */
function readLog(stem: string, start: string): Pick<ReachRecord, 'read' | 'listed' | 'checked' | 'opaque'> {
  const found: ReturnType<typeof readLog> = { read: [], listed: [], checked: [], opaque: false };
  let folder = start;
  for (const line of linesOf(`${stem}.log`)) {
    const [, operation, name = ''] = /^(open|stat|chdir) (.+)$/.exec(line) ?? [];
    if (!operation) continue;
    const file = resolve(folder, name);
    const stats = existsSync(file) ? statSync(file) : undefined;
    found.opaque ||= operation === 'open' && isProgram(file, stats);
    if (operation === 'chdir') folder = file;
    else if (!stats?.isDirectory()) found.read.push(file);
    else found[operation === 'open' ? 'listed' : 'checked'].push(file);
  }
  return found;
}

/** Go logs the start of a process as the opening of its program. */
function isProgram(file: string, stats: Stats | undefined): boolean {
  return (
    stats?.isFile() === true &&
    (/\.(?:exe|bat|cmd)$/i.test(file) || (extname(file) === '' && (stats.mode & 0o111) !== 0))
  );
}

function linesOf(file: string): string[] {
  return readFileSync(file, 'utf8').split(/\r?\n/);
}
