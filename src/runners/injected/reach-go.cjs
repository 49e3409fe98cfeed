// For `go test -exec`. Runs one package's test binary, and writes down which functions it executed and which files it
// opened. See ../reach-records.ts for the format.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { constants } = require('node:os');
const path = require('node:path');

const [settingsFile, binary, ...args] = process.argv.slice(2);
const { modules, withCoverage } = JSON.parse(fs.readFileSync(settingsFile, 'utf8'));
const stem = path.join(path.dirname(settingsFile), String(process.pid));
const linesOf = (file) => fs.readFileSync(file, 'utf8').split(/\r?\n/);

/** A profile has a line such as `example.com/shop/cart.go:12.30,14.2 1 0` for each block, which ends in its count. */
function addFunctions(record) {
  const declarations = new Map();
  for (const line of linesOf(`${stem}.profile`)) {
    const [, name, first, count] = /^(.+):(\d+)\.\d+,\S+ \d+ (\d+)$/.exec(line) ?? [];
    const owner = name && modules.find((module) => name.startsWith(`${module.name}/`));
    if (!owner) continue;
    const file = path.join(owner.folder, name.slice(owner.name.length));
    if (!declarations.has(file)) declarations.set(file, functionOfEachLine(file));
    (record[count === '0' ? 'idle' : 'executed'][file] ??= new Set()).add(declarations.get(file)[first - 1] ?? '');
  }
}

function functionOfEachLine(file) {
  let name = '';
  const declaration = /^func\s*(?:\([^()]*\)\s*)?([\p{L}\w]+)/u;
  return fs.existsSync(file) ? linesOf(file).map((line) => (name = declaration.exec(line)?.[1] ?? name)) : [];
}

/** This is the log by which Go decides whether a cached result still holds. */
function addFiles(record) {
  let folder = process.cwd();
  for (const line of linesOf(`${stem}.log`)) {
    const [, operation, name] = /^(open|stat|chdir) (.+)$/.exec(line) ?? [];
    if (!operation) continue;
    const file = path.resolve(folder, name);
    if (operation === 'chdir') folder = file;
    else if (!fs.existsSync(file) || !fs.statSync(file).isDirectory()) record.read.add(file);
    else record[operation === 'open' ? 'listed' : 'checked'].add(file);
  }
}

const flags = [`-test.testlogfile=${stem}.log`, ...(withCoverage ? [`-test.coverprofile=${stem}.profile`] : [])];
const { status, signal } = spawnSync(binary, [...flags, ...args], { stdio: 'inherit' });
process.exitCode = status ?? 128 + (constants.signals[signal] ?? 0);
try {
  const record = { package: process.cwd(), executed: {}, idle: {}, read: new Set(), listed: new Set(), checked: new Set() };
  if (withCoverage) addFunctions(record);
  addFiles(record);
  const line = JSON.stringify(record, (_, value) => (value instanceof Set ? [...value] : value));
  fs.appendFileSync(`${stem}.jsonl`, `${line}\n`);
} catch {
  // A package with no record counts as never measured.
}
