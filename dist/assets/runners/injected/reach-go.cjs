// For `go test -exec` on Windows, in place of the shell script in ../go-probe.ts.
const { spawnSync } = require('node:child_process');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');

const [folder, coverage, binary, ...args] = process.argv.slice(2);
const stem = join(folder, String(process.pid));
writeFileSync(`${stem}.package`, `${process.cwd()}\n`);
const flags = [`-test.testlogfile=${stem}.log`, ...(coverage === 'on' ? [`-test.coverprofile=${stem}.profile`] : [])];
process.exitCode = spawnSync(binary, [...flags, ...args], { stdio: 'inherit' }).status ?? 1;
