/* What a team would have been told about its last changes, with default settings and no test command. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hindsightJson } from '../__tests__/support/bundles.js';
import { groupBy } from '../src/core/collections.js';
import type { Finding } from '../src/report/findings.js';
import { cloneOf, type Benchmark, type Measurement, type Places } from './benchmark.js';
import { scratchClone } from './reverts.js';

const changesEach = 25;

const heads = {
  'Bestehorn/LLMManager': '0a51b50',
  'Dae314/simple-library-manager': '690e441',
  'UserAd/AgentMail': '6c1eb33',
  'jonupchurch/playm8z': 'bd00f9a',
  'pallets/jinja': '5ef7011',
  'spf13/viper': '528f741',
  'sindresorhus/p-queue': '180ab9e',
  'pmndrs/valtio': 'c24a93a',
};

interface Change {
  name: string;
  /** With the errors. */
  warnings: Finding[];
}

/** Also lists each warning, for a reader to judge against the diff. With `captures`, it keeps each change's JSON. */
export const replayedChanges: Benchmark = {
  name: 'replay',
  async run(places) {
    const changes: Change[] = [];
    const shares: Measurement[] = [];
    for (const [repository, head] of Object.entries(heads)) {
      const own = await replay(places, repository, head);
      changes.push(...own);
      shares.push({ name: `${repository} at ${head}`, value: `${commented(own)} of ${own.length}` });
    }
    const warnings = changes.flatMap(({ name, warnings }) => warnings.map((finding) => ({ ...finding, name })));
    return [
      {
        name: 'Changes that get a comment',
        value: `${commented(changes)} of ${changes.length}`,
        target: '1 in 10',
        met: commented(changes) <= changes.length / 10,
      },
      ...shares,
      ...[...groupBy(warnings, ({ rule }) => rule)].map(([rule, found]) => ({
        name: rule,
        value: `${found.length} on ${new Set(found.map(({ name }) => name)).size} of the changes`,
      })),
      ...warnings.map(({ name, rule, path = '.', line = '', message }) => ({
        name,
        value: `${rule} at ${path}:${line}: ${message}`,
      })),
    ];
  },
};

function commented(changes: Change[]): number {
  return changes.filter(({ warnings }) => warnings.length > 0).length;
}

/** Oldest first and in one clone, so that each run has the cache of the one before. */
async function replay(places: Places, repository: string, head: string): Promise<Change[]> {
  const { folder, git } = await scratchClone(cloneOf(places, repository));
  const commits = await git.records(['rev-list', '--first-parent', '--reverse', `-${changesEach}`, head], '\n');
  const changes: Change[] = [];
  for (const commit of commits) {
    await git.text(['checkout', '--quiet', '--force', '--detach', commit]);
    const report = await hindsightJson(folder, ['audit', '--base', 'HEAD~1']);
    const name = `${repository.replace(/.*\//, '')}@${commit.slice(0, 7)}`;
    changes.push({ name, warnings: (report.findings as Finding[]).filter(({ level }) => level !== 'notice') });
    if (places.captures === undefined) continue;
    mkdirSync(places.captures, { recursive: true });
    writeFileSync(join(places.captures, `${name}.json`), JSON.stringify(report));
  }
  return changes;
}
