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
  '7174Andy/spendwise-tracker': '41f4723',
  'postel-sh/postel': 'f84e296',
  'dominikhollmann/RedmineCalendar': '7f45333',
  'feedback-loop-ai/danni-bg': '564a737',
  'sindresorhus/ky': '3419113',
  'go-chi/chi': '735ae2b',
  'hynek/structlog': '025edaf',
  '11me/light-session': 'd7c71ff',
  'imosquera/adkit': 'e000336',
  'Tiagoantunes52/daily-trader': '3dc8a8f',
  'finish06/cash-drugs': '84a841b',
  'bombshell-dev/clack': 'adb6af9',
  'mizzleinetimi/bickqiro': 'bfd5814',
  'alimsaleh1212-create/Argus': '9c78359',
  '2ue/ccman': 'd404507',
  'emirpasic/gods': '1d83d5a',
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
