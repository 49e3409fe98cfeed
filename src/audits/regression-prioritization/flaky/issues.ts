import { uniqBy } from 'es-toolkit';
import { redactFailure } from '../../../core/failure-text.js';
import { count, duration, firstLineOf, isoDay, shorten } from '../../../core/wording.js';
import {
  code,
  commitLink,
  heading,
  joinPhrases,
  list,
  paragraph,
  status,
  table,
  type Document,
  type Phrase,
} from '../../../report/document.js';
import type { TrackedIssues } from '../../../report/report.js';
import type { Flake } from '../../../results/flakes.js';
import { testLabel } from '../wording.js';
import { rateOf, trendChart } from './flaky-report.js';
import { isActive, type FlakeSurvey, type OwnedCase } from './survey.js';

const mostFlakesListed = 10;
const longestMessage = 200;

const proofs: Record<Flake['proof'], string> = {
  retry: 'On a retry',
  attempt: 'In another attempt',
  'same-code': 'Before and after, on the same code',
};

export function flakyIssues({ cases }: FlakeSurvey): TrackedIssues {
  return {
    label: 'hindsight-flaky',
    whenGone: 'This test was removed or renamed, or its flakes are no longer among the stored runs.',
    items: cases.filter(concernsEveryone).map((one) => ({
      subject: [one.test, one.name],
      document: issueDocument(one),
      isResolved: !isActive(one),
      lastSeen: one.lastFlake,
    })),
  };
}

/** What flaked on one branch only may be that branch's own doing, and may never be merged. */
function concernsEveryone({ flakyRuns }: OwnedCase): boolean {
  return flakyRuns.some(({ onDefaultBranch }) => onDefaultBranch) || uniqBy(flakyRuns, ({ ref }) => ref).length > 1;
}

function issueDocument(one: OwnedCase): Document {
  const { test, name, unmapped, owners, quarantine, flakes, lostMs, trend } = one;
  const rows = flakes
    .slice(-mostFlakesListed)
    .toReversed()
    .map(({ run, proof, message }): Phrase[] => [
      isoDay(run.time),
      run.commit === undefined ? '' : commitLink(run.commit),
      proofs[proof],
      // An issue is never shown a failure's values, whatever `failure-text` let into the state.
      message && code(shorten(firstLineOf(redactFailure(message)), longestMessage)),
    ]);
  return {
    title: `Flaky test: ${name} (${test})`,
    verdict: verdictOn(one),
    blocks: [
      list([
        ['Test: ', testLabel(test, unmapped)],
        `Runs with a flake: ${rateOf(one)}`,
        `CI time lost: ${duration(lostMs)}`,
        ...(owners.length > 0 ? [['Owners: ', ...joinPhrases(owners.map(code))]] : []),
        ...(quarantine ? [`Quarantined until ${quarantine.until}: ${quarantine.reason}`] : []),
      ]),
      trendChart(trend),
      heading('Latest flakes'),
      table(['Day', 'Commit', 'It passed', 'Failure'], rows),
      paragraph('Hindsight rewrites this description. Put your notes in comments.'),
    ],
  };
}

function verdictOn({ status: state, passes, passesNeeded, lastFlake }: OwnedCase): Phrase {
  const since = `since ${isoDay(lastFlake)}`;
  if (state === 'stable') return [status('good', 'Stable'), `: it has passed ${count(passes, 'run')} in a row.`];
  if (state === 'dormant') return [status('muted', 'No flake'), ` has been recorded ${since}.`];
  if (state === 'failing') return [status('bad', 'Failing'), ': it failed in its last run on the default branch.'];
  return [
    status('caution', 'Flaky'),
    `: it has both failed and passed on the same code. This issue closes after ${passesNeeded} passes in a row on the default branch. It has ${passes}.`,
  ];
}
