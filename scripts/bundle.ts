// Builds dist/ from nothing. The same sources and lockfile give the same bytes.
import { execFile } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { promisify } from 'node:util';

async function node(script: string, ...args: string[]): Promise<void> {
  await promisify(execFile)(process.execPath, [script, ...args]).catch(
    (failure: { stdout: string; stderr: string }) => {
      console.error(failure.stdout, failure.stderr);
      process.exit(1);
    },
  );
}

for (const folder of ['dist', 'build/js']) rmSync(folder, { recursive: true, force: true });

await node('node_modules/tsx/dist/cli.mjs', 'scripts/copy-assets.ts');

// ncc is several times quicker on compiled JavaScript than on TypeScript.
await node('node_modules/typescript/bin/tsc');

const waiting = readdirSync('src/entries').map((file) => basename(file, '.ts'));
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (let name = waiting.shift(); name; name = waiting.shift()) {
      const options = [
        '--out',
        `dist/${name}`,
        '--target',
        'es2022',
        '--license',
        'licenses.txt',
        '--no-cache',
        '--quiet',
      ];
      await node('node_modules/@vercel/ncc/dist/ncc/cli.js', 'build', `build/js/entries/${name}.js`, ...options);
      console.log(`dist/${name}`);
    }
  }),
);
