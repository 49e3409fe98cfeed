// Builds dist/ from nothing. The same sources and lockfile give the same bytes.
// Usage: tsx scripts/bundle.ts [FOLDER [ENTRY...]]
import { execFile } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';

const [folder = 'dist', ...chosen] = process.argv.slice(2);
const entries = chosen.length > 0 ? chosen : readdirSync('src/entries').map((file) => basename(file, '.ts'));

async function runScript(script: string, ...args: string[]): Promise<void> {
  await promisify(execFile)(process.execPath, ['--import', 'tsx', script, ...args]).catch(
    (failure: { stdout: string; stderr: string }) => {
      console.error(failure.stdout, failure.stderr);
      process.exit(1);
    },
  );
}

for (const stale of ['build/js', ...(folder === 'dist' && chosen.length === 0 ? ['dist'] : [])])
  rmSync(stale, { recursive: true, force: true });

// ncc is several times quicker on JavaScript than on TypeScript. `npm run typecheck` checks the types.
await build({ entryPoints: globSync('src/**/*.ts', { ignore: '**/*.d.ts' }), outdir: 'build/js', target: 'node20' });

const jobs = [
  ...entries.map((name) => ['scripts/bundle-entry.ts', `build/js/entries/${name}.js`, join(folder, name)]),
  ['scripts/copy-assets.ts', join(folder, 'assets')],
];
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (let job = jobs.shift(); job; job = jobs.shift()) {
      const [script, ...args] = job;
      await runScript(script, ...args);
      console.log(args.at(-1));
    }
  }),
);
