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
  for await (const { type, data } of events) {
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
  writeFileSync(resultsPath(), JSON.stringify({ cases, setupMs: [], problems: [] }));
  yield '';
};
