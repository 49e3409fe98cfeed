const { default: Sequencer } = require('@jest/test-sequencer');

const startsProcesses = ({ path }) => /__tests__[\\/](e2e|proof)[\\/]/.test(path);

/** With no times from an earlier run, as in CI, Jest goes by size. A short, slow file would then run alone at the end. */
module.exports = class extends Sequencer {
  sort(tests) {
    const isUrgent = (test) => test.duration === undefined && startsProcesses(test);
    return super.sort(tests).sort((a, b) => isUrgent(b) - isUrgent(a));
  }
};
