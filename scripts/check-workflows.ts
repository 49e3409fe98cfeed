// Checks every workflow that we run, show or write with actionlint. Usage: tsx scripts/check-workflows.ts ACTIONLINT
import { readFileSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { parse, stringify } from 'yaml';
import { hindsightJson, projectRoot, runProcess } from '../__tests__/support/bundles.js';
import { projectKinds } from '../__tests__/support/project-kinds.js';
import { cleanUp } from '../__tests__/support/scratch.js';
import { TempRepo } from '../__tests__/support/temp-repo.js';
import { auditNames } from '../src/config/audit-names.js';
import { actionAddress } from '../src/hosts/cli/init/address.js';
import { workTree } from '../src/sources/files/work-tree.js';
import { findCheckout, type Checkout } from '../src/sources/git/checkout.js';

interface Sample {
  origin: string;
  text: string;
  /** The line of `origin` that comes before the text. */
  offset?: number;
}

const read = (path: string) => readFileSync(resolve(projectRoot, path), 'utf8');
const folderByAddress = new Map([
  [actionAddress(), './'],
  ...auditNames.map((audit) => [actionAddress(audit), `./actions/${audit}`] as const),
]);
const usesHindsight = /(?<=uses: ['"]?)[\w-][\w./-]*hindsight[\w./@-]*/gi;

const workflowOf = (steps: unknown) => stringify({ on: 'push', jobs: { test: { 'runs-on': 'ubuntu-latest', steps } } });

/** Each must be refused, or a clean result would mean nothing. */
const mistakes: Record<string, unknown> = {
  'a misspelt input of the suite': [{ uses: actionAddress(), with: { audit: 'drift' } }],
  'a misspelt input of an audit': [{ uses: actionAddress('drift'), with: { spec: 'docs' } }],
  'a misspelt output': [{ id: 'gate', uses: actionAddress('tdd-gate') }, { run: 'echo ${{ steps.gate.outputs.go }}' }],
  'another address': [{ uses: 'someone/hindsight@v9' }],
};

function yamlBlocksOf(origin: string): Sample[] {
  const page = read(origin);
  return [...page.matchAll(/^( *)```ya?ml\n(.*?)^\1```/gms)].map(({ index, 1: indent, 2: text }) => ({
    origin,
    text: text.replace(new RegExp(`^${indent}`, 'gm'), ''),
    offset: page.slice(0, index).split('\n').length,
  }));
}

async function writtenByInit(): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const [kind, { files, folder = '.' }] of Object.entries(projectKinds)) {
    const repo = TempRepo.create();
    repo.write(files);
    const { result } = await hindsightJson(join(repo.dir, folder), ['init']);
    samples.push({ origin: `init for ${kind}`, text: read(join(repo.dir, folder, result.files[0])) });
    if (result.testSteps)
      samples.push({ origin: `init's steps for ${kind}`, text: workflowOf(parse(result.testSteps)) });
  }
  return samples;
}

function wrongAddresses({ origin, text }: Sample) {
  return (text.match(usesHindsight) ?? [])
    .filter((address) => !folderByAddress.has(address))
    .map((address) => ({ origin, message: `${origin}: ${address} is not one of our actions at ${actionAddress()}.` }));
}

/** actionlint knows the inputs and outputs of local actions only, so the samples use ours as local ones. */
async function lint(actionlint: string, samples: Sample[]) {
  const repo = TempRepo.create();
  for (const folder of folderByAddress.values()) {
    const metadata = posix.join(folder, 'action.yml');
    repo.write({ [metadata]: read(metadata), [posix.join(dirname(metadata), parse(read(metadata)).runs.main)]: '' });
  }
  samples.forEach(({ text }, index) => {
    const local = text.replace(usesHindsight, (address) => folderByAddress.get(address) ?? address);
    repo.write({ [`.github/workflows/${index}.yml`]: local });
  });
  const { exitCode, stdout, stderr } = await runProcess(actionlint, ['-format', '{{json .}}'], { cwd: repo.dir });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`actionlint exited with ${exitCode}: ${stderr}`);
  const errors: { filepath: string; line: number; message: string }[] = JSON.parse(stdout);
  return [
    ...samples.flatMap(wrongAddresses),
    ...errors.map(({ filepath, line, message }) => {
      const { origin, offset = 0 } = samples[Number(/(\d+)\.yml$/.exec(filepath)?.[1])];
      return { origin, message: `${origin}:${offset + line}: ${message}` };
    }),
  ];
}

async function check(actionlint: string) {
  const listed = await workTree(projectRoot, (await findCheckout(projectRoot)) as Checkout).list();
  const matching = (pattern: RegExp) => listed.map(({ path }) => path).filter((path) => pattern.test(path));
  const blocks = matching(/^(?:[^/]+|(?:docs|actions|examples)\/.+)\.md$/).flatMap(yamlBlocksOf);
  const isComplete = ({ text }: Sample) => /^jobs:/m.test(text) && /^on:/m.test(text);
  const workflows = [
    ...matching(/^(?:\.github|examples)\/workflows\/.+\.ya?ml$/).map((origin) => ({ origin, text: read(origin) })),
    ...blocks.filter(isComplete),
    ...(await writtenByInit()),
  ];
  const wrong = Object.entries(mistakes).map(([origin, steps]) => ({ origin, text: workflowOf(steps) }));

  const found = await lint(actionlint, [...workflows, ...wrong]);
  const problems = [
    ...found.filter(({ origin }) => !(origin in mistakes)).map(({ message }) => message),
    ...blocks
      .filter((block) => !isComplete(block))
      .flatMap(wrongAddresses)
      .map(({ message }) => message),
    ...wrong
      .filter((mistake) => !found.some(({ origin }) => origin === mistake.origin))
      .map(({ origin }) => `The check is broken: it accepts ${origin}.`),
  ];
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
  else console.log(`${workflows.length} workflows are sound, and ${wrong.length} planted mistakes were caught.`);
}

const [program] = process.argv.slice(2);
if (program === undefined) {
  console.error('Usage: tsx scripts/check-workflows.ts ACTIONLINT');
  process.exit(2);
}
try {
  await check(/[\\/]/.test(program) ? resolve(program) : program);
} finally {
  await cleanUp();
}
