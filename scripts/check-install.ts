// Installs the CLI in each way that users can, outside the checkout, and runs it. Usage: tsx scripts/check-install.ts
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { projectRoot, runProcess } from '../__tests__/support/bundles.js';
import { cleanUp, scratchFolder } from '../__tests__/support/scratch.js';
import { languages } from '../src/project/code/languages/index.js';
import { createShop } from './demo-shop.js';

async function run(cwd: string, program: string, ...args: string[]) {
  const { exitCode, stdout, stderr } = await runProcess(program, args, { cwd, env: { ...process.env } });
  assert.equal(exitCode, 0, `${program} ${args.join(' ')} failed.\n${stdout}${stderr}`);
  return stdout;
}

/** Gives the command's path and the package's folder. */
async function install(source: string, isGlobal: boolean) {
  const folder = scratchFolder({ 'package.json': '{}' });
  const where = isGlobal ? ['--global', '--prefix', folder] : [];
  await run(folder, 'npm', 'install', '--no-audit', '--no-fund', ...where, source);
  return isGlobal
    ? [join(folder, 'bin/hindsight'), join(folder, 'lib/node_modules/hindsight-ci')]
    : [join(folder, 'node_modules/.bin/hindsight'), join(folder, 'node_modules/hindsight-ci')];
}

try {
  const shop = createShop();
  const packed = scratchFolder();
  const tarball = (await run(packed, 'npm', 'pack', '--silent', projectRoot)).trim();
  for (const source of [join(packed, tarball), `git+${pathToFileURL(projectRoot).href}`]) {
    for (const isGlobal of [false, true]) {
      const [command, folder] = await install(source, isGlobal);
      const { result } = JSON.parse(await run(shop.dir, command, '--json'));
      const audits = result.audits.map(({ audit }: { audit: string }) => audit);
      assert.deepEqual(audits.slice(0, 2), ['corrective-ratio', 'drift']);
      assert.deepEqual(result.broken, []);
      assert.match(readFileSync(join(folder, 'dist/cli/licenses.txt'), 'utf8'), /^commander$/m);
      assert.match(readFileSync(join(folder, 'dist/assets/licenses.txt'), 'utf8'), /^web-tree-sitter$/m);
      for (const { grammar } of languages) {
        assert.ok(existsSync(join(folder, `dist/assets/grammars/tree-sitter-${grammar}.wasm.br`)), grammar);
      }
      assert.ok(existsSync(join(folder, 'LICENSE')));
      console.log(`${isGlobal ? 'Global' : 'Local'} install from ${source}: ran ${audits.join(', ')}`);
    }
  }
} finally {
  await cleanUp();
}
