import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { UsageError } from '../../../core/errors.js';
import { count, shorten } from '../../../core/wording.js';
import { loadTimeline, type Timeline } from '../../../regressions/history/timeline.js';
import { Blame } from '../../../regressions/origin/blame.js';
import { commitLink, table, type Phrase } from '../../../report/document.js';
import type { Git } from '../../../sources/git/git.js';
import { subjectOf } from '../../../sources/history/commits.js';
import { noCache } from '../../../state/cache.js';
import { defineCommand } from '../../audit.js';
import { reportOf } from '../wording.js';

interface FixOrigin {
  fix: string;
  declared: string | null;
  blamed: string | null;
  /** A message may name several. */
  allDeclared: string[];
}

export const originCommand = defineCommand({
  name: 'origin',
  description: 'Find the commit that introduced what a fix corrects.',
  settings: z.object({
    commits: z.array(z.string().min(1)).min(1).describe('The fixes.').meta({ placeholder: 'COMMIT' }),
  }),
  flags: [],
  argument: 'commits',
  async run(context, { commits }) {
    const repository = await context.repository();
    const fixes = await resolveAll(repository.git, commits);
    const origins = new Map<string, FixOrigin>();
    const titles = new Map<string, string>();
    // One reading of history serves all the fixes on a branch.
    const tips = await repository.git.records(['rev-list', '--topo-order', '--stdin'], '\n', { input: uniq(fixes) });
    const wanted = new Set(fixes);
    for (const head of tips.filter((sha) => wanted.has(sha))) {
      if (origins.has(head)) continue;
      const timeline = await loadTimeline(context, repository, { head, limit: Infinity, alsoFixes: fixes });
      for (const origin of originsIn(timeline, fixes)) {
        origins.set(origin.fix, origin);
        for (const sha of [origin.fix, origin.declared, origin.blamed])
          titles.set(sha ?? '', subjectOf(timeline.find(sha ?? '')?.message ?? ''));
      }
    }

    const found = fixes.flatMap((fix) => origins.get(fix) ?? []);
    const named = (sha: string | null, otherwise: string): Phrase =>
      sha === null ? otherwise : [commitLink(sha), ` ${shorten(titles.get(sha) ?? '', 60)}`];
    const known = found.filter(({ declared, blamed }) => declared ?? blamed).length;
    return reportOf(
      {
        title: 'Origins',
        verdict: `Found an origin for ${known} of ${count(found.length, 'fix', 'fixes')}.`,
        nextStep: found.some(({ declared }) => declared === null)
          ? 'A commit found by blame is only a suspect. Read it before you rely on it.'
          : undefined,
        blocks: [
          table(
            ['Fix', 'Declared in its message', 'Suspect from blame'],
            found.map(({ fix, declared, blamed }) => [
              named(fix, ''),
              named(declared, 'none'),
              named(blamed, 'unknown'),
            ]),
          ),
        ],
      },
      { origins: found },
    );
  },
});

function originsIn(timeline: Timeline, fixes: readonly string[]): FixOrigin[] {
  const blame = new Blame(timeline, noCache);
  return fixes
    .flatMap((sha) => timeline.find(sha) ?? [])
    .map((fix) => ({
      fix: fix.sha,
      declared: fix.declared[0] ?? null,
      blamed: blame.suspectOf(fix) ?? null,
      allDeclared: fix.declared,
    }));
}

async function resolveAll(git: Git, names: readonly string[]): Promise<string[]> {
  const input = names.map((name) => `${name.replace(/\s/g, ' ')}^{commit}`);
  const answers = await git.records(['cat-file', '--batch-check=%(objectname)'], '\n', { input });
  const unknown = names.find((_, index) => !/^[0-9a-f]+$/.test(answers[index] ?? ''));
  if (unknown !== undefined)
    throw new UsageError(
      `"${unknown}" is not a commit here.`,
      'Check the name, and fetch the commit if it is on another branch.',
    );
  return answers;
}
