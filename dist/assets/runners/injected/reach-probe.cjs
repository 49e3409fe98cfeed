// Loaded into every Node process of a test run. In one that runs Jest's or Vitest's test files, it writes down which
// functions each file executes and which of the project's files it reads. See ../reach-records.ts for the format.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const inspector = require('node:inspector');
const Module = require('node:module');
const net = require('node:net');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const vm = require('node:vm');
const threads = require('node:worker_threads');

const { HINDSIGHT_REACH_FOLDER: folder, HINDSIGHT_REACH_ROOT: root } = process.env;
// Tests may replace any of these.
const { appendFileSync } = fs;
const { stringify } = JSON;
const { post } = inspector.Session.prototype;

const jestFramework = /jest-(?:circus|jasmine2)[\\/](?:build[\\/])?(?:runner|index)\.js$/;
const jestTransformer = /[\\/]@jest[\\/]transform[\\/]/;
const moduleLoader =
  /^node:internal\/modules\/|node_modules[\\/](?:jest-|@jest[\\/]|vitest[\\/]|@vitest[\\/]|vite-node)/;
const passesCallsOn = /^node:(?!internal\/modules\/)|[\\/]graceful-fs[\\/]/;
/** They read source files in native code. */
const nativeBundler = /(?:rspack|rolldown|lightningcss|parcel|farmfe|tailwindcss)[^]*\.node$/;
/** Of databases, caches and queues, which run none of the project's code. */
const servicePorts = new Set([1433, 1521, 3306, 5432, 5672, 6379, 9042, 9092, 9200, 11211, 27017]);

const emptyRecord = () => ({
  executed: {},
  idle: {},
  loaded: new Set(),
  read: new Set(),
  listed: new Set(),
  checked: new Set(),
});
let record = emptyRecord();
let isInRunner = false;
let testFile;
let session;
/** V8 has one set of counters, and taking them resets them. So a runner that collects coverage is only listened to. */
let runnerCollects = false;
/** Where test files share their modules, each depends on all that was loaded before it. */
let sharedFiles;
let sharesProcess = false;
const ownServers = new Set();

function projectFile(name) {
  if (typeof name !== 'string' && !name?.href && !(name instanceof Uint8Array)) return undefined;
  const text = String(name).replace(/(?<=\.\w+)\?.*/, '');
  if (text === '' || /[\\/]node_modules(?:[\\/]|$)|^\w{2,}:(?!\/\/\/)/.test(text)) return undefined;
  const file = text.startsWith('file:') ? fileURLToPath(text) : path.resolve(text);
  return (file + path.sep).startsWith(root) ? file : undefined;
}

function callerFiles() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: 100 });
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return stack.map((site) => site.getFileName()).filter((file) => file && file !== __filename);
}

/** Calls `observe` with the arguments of each call. A fault in it must not reach the tests. */
function watch(owner, names, observe) {
  const before = (args, self) => {
    try {
      observe.apply(self, args);
    } catch {
      record.opaque = true;
    }
  };
  for (const name of names.filter((each) => owner[each])) {
    owner[name] = new Proxy(owner[name], {
      apply: (target, self, args) => (before(args, self), Reflect.apply(target, self, args)),
      construct: (target, args, derived) => (before(args), Reflect.construct(target, args, derived)),
    });
  }
}

function isLoading() {
  const callers = callerFiles();
  return (
    moduleLoader.test(callers.find((caller) => !passesCallsOn.test(caller)) ?? '') ||
    callers.some((caller) => jestTransformer.test(caller))
  );
}

function noteRead(name) {
  const file = isInRunner && projectFile(name);
  if (file && !record.read.has(file)) record[isLoading() ? 'loaded' : 'read'].add(file);
}

function noteCheck(name) {
  const file = isInRunner && projectFile(name);
  // Resolving a module tries many names, and the imports tell of those.
  if (file && !record.checked.has(file) && !isLoading()) record.checked.add(file);
}

function noteListing(name) {
  const listed = isInRunner && projectFile(name);
  if (listed) record.listed.add(listed);
}

function noteProcess() {
  if (isInRunner && !callerFiles().some((caller) => jestTransformer.test(caller))) record.opaque = true;
}

/** A server that no test file started, such as one from a global set-up, may run any of the project's code. */
function noteConnection(first) {
  const target = Array.isArray(first) ? first[0] : first;
  const place = String(target?.path ?? target?.port ?? target);
  const isOwn = [...ownServers].some((server) => String(server.address()?.port ?? server.address()) === place);
  if (!isOwn && !servicePorts.has(Number(place))) noteProcess();
}

function addCoverage(scripts) {
  for (const { url, functions } of scripts) {
    const file = /^(?:file:|\/|\w:)/.test(url) && projectFile(url);
    if (!file) continue;
    for (const { functionName, ranges } of functions)
      (record[ranges[0].count > 0 ? 'executed' : 'idle'][file] ??= new Set()).add(functionName);
  }
}

/** Each start makes V8 forget which functions it has reported. Not counting calls leaves its optimizer on. */
function startCoverage() {
  isInRunner = true;
  if (session || runnerCollects) return;
  session = new inspector.Session();
  session.connect();
  post.call(session, 'Profiler.enable');
  post.call(session, 'Profiler.startPreciseCoverage', { callCount: false, detailed: false });
}

function takeCoverage() {
  if (!session) return;
  post.call(session, 'Profiler.takePreciseCoverage', (error, answer) => {
    if (error) record.opaque = true;
    else addCoverage(answer.result);
  });
  session.disconnect();
  session = undefined;
}

function writeRecord() {
  if (sharedFiles) {
    for (const file of [...record.loaded, ...record.read, ...Object.keys(record.executed)]) sharedFiles.add(file);
    record.read = sharedFiles;
    record.opaque = sharesProcess ||= record.opaque === true;
  }
  const line = stringify({ ...record, test: testFile }, (_, value) => (value instanceof Set ? [...value] : value));
  record = emptyRecord();
  for (const server of ownServers) if (!server.listening) ownServers.delete(server);
  try {
    appendFileSync(path.join(folder, `${process.pid}-${threads.threadId}.jsonl`), `${line}\n`);
  } catch {
    // A test file with no record counts as never measured.
  }
}

function listenToCoverage() {
  inspector.Session.prototype.post = function (method, ...rest) {
    if (method === 'Profiler.startPreciseCoverage') {
      takeCoverage();
      runnerCollects = true;
    } else if (method === 'Profiler.takePreciseCoverage' && typeof rest.at(-1) === 'function') {
      const callback = rest.pop();
      rest.push((error, answer) => {
        addCoverage(answer?.result ?? []);
        if (testFile) writeRecord();
        callback(error, answer);
      });
    }
    return post.call(this, method, ...rest);
  };
}

/** Jest calls its test framework once for each file, after the set-up files. */
function followJest() {
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    load.call(this, file);
    const framework = jestFramework.test(file) && (this.exports.default ?? this.exports);
    if (typeof framework !== 'function') return;
    startCoverage();
    const measured = async (...args) => {
      testFile = args[4];
      try {
        return await framework(...args);
      } finally {
        takeCoverage();
        writeRecord();
        startCoverage();
      }
    };
    this.exports = this.exports.default ? { __esModule: true, default: measured } : measured;
  };
}

/** Vitest evaluates each of the project's modules with `vm`, and calls `vi.resetConfig` after each test file. */
function followVitest() {
  const followed = new WeakSet();
  const noteModule = (scope, options) => {
    const [state, vi] = [scope.__vitest_worker__, scope.__vitest_index__?.vi];
    if (!state) return;
    startCoverage();
    testFile = state.filepath;
    const file = options?.filename && projectFile(options.filename);
    if (file) record.loaded.add(file);
    if (!vi || followed.has(vi)) return;
    followed.add(vi);
    const { isolate, pool, poolOptions } = state.config;
    if (scope === globalThis && (poolOptions?.[pool]?.isolate ?? isolate) === false) sharedFiles ??= new Set();
    watch(vi, ['resetConfig'], () => {
      takeCoverage();
      writeRecord();
      // A test may call it too, and then the file goes on.
      if (callerFiles().some(projectFile)) startCoverage();
    });
  };
  watch(vm, ['runInThisContext'], (_, options) => noteModule(globalThis, options));
  watch(vm, ['runInContext'], (_, context, options) => noteModule(context, options));
}

// Node's own coverage, which c8 uses, cannot be listened to.
if (folder && root && !process.env.NODE_V8_COVERAGE) {
  // A test script that sets the variable itself has this loaded late, by the sequencer. Its workers need it too.
  if (!process.env.NODE_OPTIONS?.includes(path.basename(__filename)))
    process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${stringify(__filename)}`;
  const both = (...names) => names.flatMap((name) => [name, `${name}Sync`]);
  for (const api of [fs, fs.promises]) {
    watch(api, [...both('readFile', 'open', 'copyFile', 'cp'), 'createReadStream', 'openAsBlob'], noteRead);
    watch(api, both('readdir', 'opendir'), noteListing);
    watch(api, both('exists', 'access', 'stat', 'lstat', 'realpath', 'readlink'), noteCheck);
  }
  watch(childProcess, [...both('spawn', 'exec', 'execFile'), 'fork'], noteProcess);
  watch(childProcess.ChildProcess.prototype, ['spawn'], noteProcess);
  watch(threads, ['Worker'], noteProcess);
  watch(Module.prototype, ['require'], (name) => nativeBundler.test(name) && noteProcess());
  watch(net.Socket.prototype, ['connect'], noteConnection);
  watch(net.Server.prototype, ['listen'], function () {
    if (testFile) ownServers.add(this);
  });
  listenToCoverage();
  followJest();
  followVitest();
  Module.syncBuiltinESMExports();
}
