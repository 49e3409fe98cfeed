const { runInContext, runInNewContext } = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');

/** What the language itself defines. Fake timers replace Date, and the lower-case rest may not all be declared again. */
const builtIns = runInNewContext('Object.getOwnPropertyNames(globalThis)').filter((name) =>
  /^(?!Date$|Infinity$|NaN$)[A-Z]/.test(name),
);

/**
 * In Jest's sandbox, each use of a global such as `Math` or `Map` goes through a proxy, and is never optimized.
 * A constant of the same name and value is read directly.
 */
module.exports = class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${[...builtIns, 'Buffer'].join(', ')} } = globalThis;`, this.getVmContext());
  }
};
