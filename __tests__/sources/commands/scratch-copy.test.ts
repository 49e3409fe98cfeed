import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { withScratchCopy, type ScratchCopy } from '../../../src/sources/commands/scratch-copy.js';
import { Git } from '../../../src/sources/git/git.js';
import { projectRoot, runProcess } from '../../support/bundles.js';
import { cleanEnvironment } from '../../support/environment.js';
import { scratchFolder, writeFiles } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';

const environment = cleanEnvironment();
const say = async (copy: ScratchCopy, command: string) =>
  (await copy.run(command, { timeLimitMs: 120_000 })).output.trim();
const stamps = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => [
    path,
    statSync(join(folder, path)).mtimeMs,
  ]);

test('copies the work tree around a project, and leaves no trace', async () => {
  const repo = TempRepo.create();
  repo.commit('start', { '.gitignore': 'built.txt\n', 'app/a.txt': 'old', 'shared.txt': 'shared' });
  repo.write({ 'app/a.txt': 'edited', 'app/new.txt': 'new', 'app/built.txt': 'built' });
  const before = stamps(repo.dir);
  const root = await withScratchCopy({ root: join(repo.dir, 'app'), environment }, async (copy) => {
    expect(await say(copy, 'cat a.txt new.txt built.txt ../shared.txt')).toBe('editednewbuiltshared');
    expect(await say(copy, 'git rev-parse HEAD')).toBe(repo.head);
    await say(copy, 'git tag mine; rm a.txt');
    return copy.root;
  });
  expect(existsSync(root)).toBe(false);
  expect(stamps(repo.dir)).toEqual(before);
});

test('a commit gets the installed packages, its own workspace packages and no later build output', async () => {
  const repo = TempRepo.create();
  const sha = repo.commit('old', { '.gitignore': 'node_modules\ndist\n', 'lib/index.js': 'exports.age = "old"' });
  repo.commit('new', { 'lib/index.js': 'exports.age = "new"' });
  repo.write({ 'node_modules/@x/dep/index.js': 'exports.name = "dep"', 'dist/out.js': '' });
  symlinkSync('../../lib', join(repo.dir, 'node_modules/@x/lib'));
  const before = stamps(repo.dir);
  const commit = { repository: { git: new Git(repo.dir), prefix: '' }, sha };
  await withScratchCopy({ root: repo.dir, environment, commit }, async (copy) => {
    expect(await say(copy, `node -p "require('@x/dep').name + require('@x/lib').age"`)).toBe('depold');
    expect(existsSync(join(copy.root, 'dist'))).toBe(false);
  });
  expect(stamps(repo.dir)).toEqual(before);
});

test('a commit that a shallow checkout lacks comes from a bare repository', async () => {
  const repo = TempRepo.create();
  const sha = repo.commit('old', { 'app/a.txt': 'old' });
  repo.commit('new', { 'app/a.txt': 'new' });
  const commit = { repository: { git: new Git(repo.clone('--bare').dir), prefix: 'app/' }, sha };
  await withScratchCopy({ root: join(repo.clone('--depth=1').dir, 'app'), environment, commit }, async (copy) => {
    expect(await say(copy, 'cat a.txt; git status --porcelain')).toBe('old');
  });
});

test('editable installs import the copy', async () => {
  const root = scratchFolder({ 'src/by_path.py': 'where = "checkout"', 'lib/by_finder.py': 'where = "checkout"' });
  execFileSync('/usr/bin/python3', ['-m', 'venv', '--without-pip', join(root, '.venv')]);
  const [version] = readdirSync(join(root, '.venv/lib'));
  writeFiles(join(root, `.venv/lib/${version}/site-packages`), {
    'installed.py': 'where = "installed"',
    'project.pth': `${root}/src\nimport __editable___project_finder\n`,
    '__editable___project_finder.py': `import sys, importlib.util
MAPPING = {"by_finder": "${root}/lib/by_finder"}
class Finder:
    def find_spec(name, *rest):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + ".py") if name in MAPPING else None
sys.meta_path.append(Finder)`,
  });
  await withScratchCopy({ root, environment }, async (copy) => {
    writeFiles(copy.root, { 'src/by_path.py': 'where = "copy"', 'lib/by_finder.py': 'where = "copy"' });
    const script = 'import by_path as a, by_finder as b, installed as c; print(a.where, b.where, c.where)';
    expect(await say(copy, `PYTHONPATH=. .venv/bin/python -c '${script}'`)).toBe('copy copy installed');
  });
});

test('a write through a link stays in the copy', async () => {
  const root = scratchFolder({ 'data.txt': 'kept' });
  symlinkSync(join(root, 'data.txt'), join(root, 'alias.txt'));
  await withScratchCopy({ root, environment }, async (copy) => writeFileSync(join(copy.root, 'alias.txt'), 'lost'));
  expect(readFileSync(join(root, 'data.txt'), 'utf8')).toBe('kept');
});

test('a signal removes the copy', async () => {
  const script = `
    import { withScratchCopy } from './src/sources/commands/scratch-copy.ts';
    await withScratchCopy({ root: process.argv[1], environment: process.env }, (copy) => {
      console.log(copy.root);
      return copy.run('kill -TERM ' + process.pid + '; sleep 1000', { timeLimitMs: 1e6 });
    });`;
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script, scratchFolder({ 'a.txt': '' })];
  const { exitCode, stdout } = await runProcess(process.execPath, args, { cwd: projectRoot });
  expect(exitCode).toBeNull();
  expect(stdout).toContain('hindsight-copy-');
  expect(existsSync(stdout.trim())).toBe(false);
});
