import { maskName } from '../../../core/secrets.js';
import { count } from '../../../core/wording.js';
import {
  abridged,
  code,
  details,
  fileLink,
  heading,
  list,
  numeric,
  paragraph,
  status,
  table,
  type Block,
  type Column,
  type Document,
  type Phrase,
} from '../../../report/document.js';
import type { Finding } from '../../../report/findings.js';
import type { Report } from '../../../report/report.js';
import type { NamedFolder } from '../../../sources/files/named-folder.js';
import { baselineRecord, benchmarkRecord, fixtureRecords, type Measured } from '../measure/records.js';
import { savingOf, type Trial } from '../measure/trial.js';
import { inSeconds, noiseThreshold } from '../noise.js';
import { followUpItem } from './plan-report.js';

const slowestShown = 10;
/** Of the suite's time. Beyond it, only the largest savings can be told from chance. */
const tolerableNoise = 0.15;

export function measureReport(measured: Measured, folder: NamedFolder): Report {
  const { baseline, trials, followUps } = measured;
  const bestFirst = trials.toSorted((a, b) => Number(b.validated) - Number(a.validated) || savingOf(b) - savingOf(a));
  const usable = bestFirst.filter((trial) => trial.validated && !isUnsafe(trial));
  const noise = Math.max(noiseThreshold(baseline), ...trials.map(({ comparison }) => comparison?.threshold ?? 0));
  const isNoisy = noise > Math.max(tolerableNoise * baseline.median, 0.1);
  const findings: Finding[] = [
    ...usable.map(({ experiment: { action, line }, reason, files }): Finding => ({
      rule: 'validated-speed-up',
      level: 'notice',
      message: `\`${action}\`: ${reason}`,
      path: files[0],
      line,
    })),
    ...followUps.map(({ text, path, line }): Finding => ({
      rule: 'follow-up',
      level: 'notice',
      message: text,
      path,
      line,
    })),
  ];
  return {
    audit: 'test-optimizer',
    document: {
      title: 'Test speed measurements',
      ...summarise(measured, usable),
      blocks: [...candidateBlocks(bestFirst), list(followUps.map(followUpItem)), ...baselineBlocks(measured, folder)],
    },
    findings,
    notes: isNoisy
      ? [`Timings were noisy: savings of up to ${inSeconds(noise)} could go unseen. A quieter machine may find more.`]
      : [],
    result: {
      baseline: baselineRecord(baseline),
      benchmarks: trials.map(benchmarkRecord),
      fixtures: fixtureRecords(baseline),
      followUps,
    },
    outputs: { approved: 'false' },
  };
}

/** The plan will drop it. */
function isUnsafe({ validated, experiment }: Trial): boolean {
  return validated && experiment.risk === 'high';
}

function summarise(
  { baseline, trials, unfinished }: Measured,
  usable: readonly Trial[],
): Pick<Document, 'verdict' | 'nextStep'> {
  const verdictWith = (outcome: string | undefined): string =>
    [`The suite takes ${inSeconds(baseline.median)}.`, outcome, unfinished].filter(Boolean).join(' ');
  const [best] = usable;
  if (best) {
    return {
      verdict: verdictWith(
        `${usable.length} of ${count(trials.length, 'candidate')} can make it faster, the best by ${inSeconds(savingOf(best))}.`,
      ),
      nextStep: ['Run ', code('hindsight optimize plan'), ' for a plan of commits.'],
    };
  }
  if (trials.length === 0) return { verdict: verdictWith(unfinished ? undefined : 'No candidate was tried.') };
  const onlyNoise = trials.every(({ comparison }) => comparison && comparison.verdict !== 'faster');
  const outcome = onlyNoise ? 'Nothing clears the noise' : 'No candidate is both faster and safe';
  return { verdict: verdictWith(`${outcome}, of ${trials.length} tried.`) };
}

function candidateBlocks(trials: readonly Trial[]): Block[] {
  return trials.length === 0
    ? []
    : [heading('Candidates'), table(['Change', 'Verdict', 'Why'], trials.map(candidateRow))];
}

function candidateRow(trial: Trial): Phrase[] {
  const { experiment, files, validated, reason } = trial;
  const change = [
    experiment.action,
    ...files.slice(0, 1).flatMap((file) => [', in ', fileLink(file, experiment.line)]),
  ];
  if (isUnsafe(trial)) return [change, status('caution', 'unsafe'), `${reason} ${experiment.prerequisite ?? ''}`];
  return [change, validated ? status('good', 'validated') : status('muted', 'rejected'), reason];
}

function baselineBlocks({ baseline, command }: Measured, folder: NamedFolder): Block[] {
  const { seconds, median, mad, timings } = baseline;
  return [
    heading('Baseline'),
    paragraph([
      `${seconds.length} runs of `,
      code(command),
      `: median ${inSeconds(median)}, MAD ${mad.toFixed(3)} s. The files are in `,
      code(folder.label),
      '.',
    ]),
    details('Slowest tests', [
      slowestTable(
        ['Test', 'Phase', numeric('Time')],
        timings
          .filter((timing) => timing.seconds >= 0.005)
          .map((timing) => [code(maskName(timing.nodeid)), timing.phase, inSeconds(timing.seconds)]),
      ),
    ]),
    details('Slowest fixtures', [
      slowestTable(
        ['Fixture', 'Scope', numeric('Set-ups'), numeric('Time')],
        fixtureRecords(baseline).map(({ name, path, line, scope, setups, seconds: total }) => [
          [code(name), ...(path ? [' ', fileLink(path, line)] : [])],
          scope,
          String(setups),
          inSeconds(total),
        ]),
      ),
    ]),
  ];
}

function slowestTable(columns: (string | Column)[], rows: Phrase[][]): Block {
  return abridged([table(columns, rows.slice(0, slowestShown))], [table(columns, rows)]);
}
