// Follows order.js in one file. Mocha calls a global fixture on its runner, so the project's reporter stays.
/* global isWanted, idOf, resultsPath */
const { writeFileSync } = require('node:fs');

exports.mochaGlobalSetup = function () {
  const { suite, run } = this;
  const isOwn = ({ file }) => !file || isWanted(file);
  suite.suites = suite.suites.filter(isOwn);
  suite.tests = suite.tests.filter(isOwn);
  // In parallel mode no file has been loaded yet.
  this.run = (done, options) => run.call(this, done, { ...options, files: options.files?.filter(isWanted) });

  const cases = [];
  const ended = new Set();
  const add = (outcome, test, error) => {
    // An error that arrives after its test has passed is not that test's result, and makes Mocha abandon the rest.
    const isOutside = test.type === 'hook' || ended.has(test.id ?? test);
    if (!error) ended.add(test.id ?? test);
    cases.push({
      file: idOf(test.file ?? test.parent?.file ?? 'mocha'),
      titles: isOutside ? [] : test.titlePath(),
      process: '',
      outcome,
      ms: test.duration,
      ...(error && { message: String(error.message), type: error.name, details: error.stack }),
    });
  };
  this.on('pass', (test) => add(test.currentRetry() > 0 ? 'flaky' : 'passed', test));
  this.on('fail', (test, error) => add('failed', test, error));
  this.on('pending', (test) => add('skipped', test));
  this.on('end', () => {
    const stopped = suite.bail() && cases.some(({ outcome }) => outcome === 'failed');
    const problems = stopped ? ['Mocha stopped at its first failure.'] : [];
    // Any file may have a global teardown, or a listener for the process's exit.
    writeFileSync(resultsPath(), JSON.stringify({ cases, setupMs: [], problems, finalCheck: 'run' }));
  });
};
