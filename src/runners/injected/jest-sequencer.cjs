// Follows order.js in one file.
/* global ordered */
module.exports = class {
  sort(tests) {
    return ordered(tests, (test) => test.path);
  }
  shard(tests, { shardIndex, shardCount }) {
    return this.sort(tests).filter((_, place) => place % shardCount === shardIndex - 1);
  }
  allFailedTests(tests) {
    return tests;
  }
  cacheResults() {}
};
