// Runs the tests that an earlier run skipped for want of a program, and fails unless each of them now passes.
// Usage: tsx scripts/run-skipped-tests.ts JEST_JSON_REPORT
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { escapeRegExp, uniq } from 'es-toolkit';

interface JestReport {
  testResults: { name: string; assertionResults: { fullName: string; status: string }[] }[];
}

function testsIn(report: string, wanted: 'pending' | 'passed') {
  const { testResults }: JestReport = JSON.parse(readFileSync(report, 'utf8'));
  return testResults.flatMap(({ name: path, assertionResults }) =>
    assertionResults.filter(({ status }) => status === wanted).map(({ fullName }) => ({ path, fullName })),
  );
}

const [firstReport] = process.argv.slice(2);
const skipped = testsIn(firstReport, 'pending');
console.log(`${skipped.length} tests were skipped.`);

if (skipped.length > 0) {
  const report = `${firstReport}.again`;
  const names = `^(${skipped.map(({ fullName }) => escapeRegExp(fullName)).join('|')})$`;
  const paths = uniq(skipped.map(({ path }) => path));
  const args = ['--json', `--outputFile=${report}`, `--testNamePattern=${names}`, '--runTestsByPath', ...paths];
  const { status } = spawnSync('npm', ['test', '--', ...args], { stdio: 'inherit' });
  const passed = new Set(testsIn(report, 'passed').map((test) => JSON.stringify(test)));
  const left = skipped.filter((test) => !passed.has(JSON.stringify(test)));
  for (const { path, fullName } of left) console.error(`Failed, or skipped again: ${path}: ${fullName}`);
  process.exitCode = status === 0 && left.length === 0 ? 0 : 1;
}
