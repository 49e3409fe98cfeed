// Follows order.js in one file. It is the reporter of `node --test`, and is also loaded before each test file.
/* global isWanted, idOf, resultsPath, settings */
const { writeFileSync } = require('node:fs');
const { resolve } = require('node:path');

if (process.env.NODE_TEST_CONTEXT) {
  if (!isWanted(resolve(process.argv[1] ?? ''))) process.exit(0);
  // What a test itself starts is no test file.
  process.env.NODE_OPTIONS = settings.nodeOptions;
}

module.exports = async function* (events) {
  const cases = [];
  const titles = [];
  const unfinished = new Map();
  for await (const { type, data } of events) {
    const step = { 'test:enqueue': 1, 'test:pass': -1, 'test:fail': -1 }[type];
    if (step && data.file && resolve(data.name) !== data.file)
      unfinished.set(idOf(data.file), (unfinished.get(idOf(data.file)) ?? 0) + step);
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const { name, nesting, file = name, line, skip, todo, details } = data;
    const error = details.error?.failureType === 'subtestsFailed' ? undefined : details.error;
    // A file counts as a test where it declares none, or fails outside them.
    const isWhole = details.type === 'suite' || resolve(name) === file;
    if (isWhole && !error) continue;
    const cause = error?.cause ?? error;
    cases.push({
      file: idOf(file),
      titles: isWhole ? [] : [...titles.slice(0, nesting), name],
      outcome: skip || todo ? 'skipped' : error ? 'failed' : 'passed',
      ms: details.duration_ms,
      line,
      ...(cause && { message: String(cause.message ?? cause), type: cause.name, details: cause.stack }),
    });
  }
  // Node does not report that a file crashed once one of its tests has failed.
  const problems = [...unfinished]
    .filter(([id, left]) => left > 0 && cases.some(({ file, outcome }) => file === id && outcome === 'failed'))
    .map(([id]) => `The tests of \`${id}\` crashed, or were stopped before their end.`);
  // Each file is a process, which may set its own exit code.
  const finalCheck = process.execArgv.some((arg) => /^--test-(?:global-setup|reporter\b)/.test(arg)) ? 'run' : 'unit';
  writeFileSync(resultsPath(), JSON.stringify({ cases, setupMs: [], problems, finalCheck }));
  yield '';
};
