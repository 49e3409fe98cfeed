import { partition, sumBy, uniq } from 'es-toolkit';
import { count, enumerate } from '../../../core/wording.js';
import {
  abridged,
  details,
  numeric,
  paragraph,
  status,
  table,
  type Block,
  type Document,
  type Phrase,
} from '../../../report/document.js';
import { formatRatio, type AssessedMilestone, type RatioAssessment } from '../assessment.js';
import { isPeriod, recentPeriods } from '../model.js';
import { periodReviews, taskReviews } from './red-reviews.js';
import { flagStatus, flagTones, leftOutDetails, milestoneName, nameInProse, nouns, title } from './shared-blocks.js';

const mostRowsUnfolded = recentPeriods;
const mostFlagsUnfolded = 30;
const mostBars = { abridged: 12, whole: 60 };

/** `first` is the number of a GitHub milestone to put before the others. */
export function repositoryDocument(assessment: RatioAssessment, first?: number): Document {
  const { source, milestones, leftOut, remarks } = assessment;
  const isFirst = ({ number }: AssessedMilestone): number => Number(first !== undefined && number === first);
  const inOrder = (isPeriod(source) ? milestones.toReversed() : milestones).toSorted((a, b) => isFirst(b) - isFirst(a));
  const red = inOrder.filter(({ flag }) => flag === 'red');
  const worstFirst = red.toSorted(
    (a, b) =>
      isFirst(b) - isFirst(a) ||
      (b.escaped ?? 0) - (a.escaped ?? 0) ||
      Number(!b.isInferred) - Number(!a.isInferred) ||
      b.interval.low - a.interval.low,
  );
  const ratios = abridged(
    [...ratioTables(inOrder, worstFirst, assessment, isFirst), ...chart(assessment, mostBars.abridged)],
    [...chart(assessment, mostBars.whole), ratioTable(flaggedFirst(inOrder, assessment), assessment)],
  );
  const hasCommits = milestones.some(({ total }) => total > 0);
  return {
    title,
    ...(isPeriod(source) ? periodHeadline(inOrder, assessment) : planHeadline(worstFirst, assessment)),
    blocks: [
      ...(hasCommits ? [ratios] : []),
      ...(isPeriod(source)
        ? periodReviews(red.filter((period) => inOrder.indexOf(period) < mostRowsUnfolded))
        : taskReviews(worstFirst)),
      leftOutDetails(leftOut),
      paragraph([method(assessment), ...remarks].join(' ')),
    ],
  };
}

type Headline = Pick<Document, 'verdict' | 'nextStep'>;

function planHeadline(red: readonly AssessedMilestone[], assessment: RatioAssessment): Headline {
  const { milestones, thresholds } = assessment;
  const judged = milestones.filter(({ flag }) => flag !== 'too-few');
  const watched = judged.filter(({ flag }) => flag === 'watch');
  const named = (some: readonly AssessedMilestone[]): string =>
    enumerate(
      some.map(({ id, ratio }) => `${id} (${formatRatio(ratio, thresholds)})`),
      3,
    );
  if (judged.length === 0) return tooFew(assessment);
  if (red.length > 0) {
    return {
      verdict: [
        status(
          red.every(({ isInferred }) => isInferred) ? 'caution' : 'bad',
          `${red.length} of ${count(judged.length, 'milestone')} needed too many fixes`,
        ),
        `: ${named(red)}. Of ${red.length === 1 ? 'its' : 'their'} ${count(
          sumBy(red, ({ corrective }) => corrective),
          'fix',
          'fixes',
        )}, ${sumBy(red, ({ escaped = 0 }) => escaped) || 'none'} came after the merge.`,
      ],
      nextStep: red.some(({ notes }) => notes.length > 0)
        ? "Copy the notes below into the next plan's open risks."
        : red.some(({ escaped }) => escaped)
          ? 'Read the fixes that came after the merge, below.'
          : undefined,
    };
  }
  const rest = watched.length > 0 ? `. Watch ${named(watched)}.` : '.';
  return {
    verdict: [
      status(
        watched.length > 0 ? 'caution' : 'good',
        `No milestone needed too many fixes, of ${judged.length} with enough commits`,
      ),
      rest,
    ],
  };
}

function periodHeadline(newestFirst: readonly AssessedMilestone[], assessment: RatioAssessment): Headline {
  const { usual, thresholds, source } = assessment;
  const latest = newestFirst.slice(0, recentPeriods).find(({ flag }) => flag !== 'too-few');
  if (!latest) return tooFew(assessment);
  const { corrective, total, ratio, interval, flag } = latest;
  const isUnusual = usual !== undefined && interval.low > usual;
  const beside = usual === undefined ? '' : `. This repository's usual ratio is ${usual.toFixed(2)}`;
  const standing =
    usual === undefined
      ? flagStatus(flag)
      : isUnusual
        ? status('caution', 'More fixes than usual')
        : status('good', 'No clear rise in fixes');
  const verdict: Phrase = [
    standing,
    `: in ${nameInProse(latest)}, ${corrective} of ${count(total, 'commit')} ${corrective === 1 ? 'is' : 'are'} corrective (${formatRatio(ratio, thresholds)})${beside}.`,
  ];
  return {
    verdict,
    nextStep:
      flag === 'red' && isUnusual
        ? `Read that ${nouns[source]}'s corrective commits below for what they have in common.`
        : undefined,
  };
}

function tooFew({ milestones, thresholds, source, origin }: RatioAssessment): Headline {
  if (milestones.every(({ total }) => total === 0)) {
    return {
      verdict: [status('muted', 'Unknown'), `: no counted commit belongs to a milestone from ${origin}.`],
      nextStep: "Name the task, such as T-001, in each commit's message or in its pull request's title or branch.",
    };
  }
  const recent = milestones.some(({ flag }) => flag !== 'too-few') ? 'recent ' : '';
  return {
    verdict: [
      status('muted', 'Unknown'),
      `: no ${recent}${nouns[source]} has the ${count(thresholds['min-commits'], 'commit')} that a flag needs.`,
    ],
    nextStep: source === 'quarter' ? undefined : `\`by: ${isPeriod(source) ? 'quarter' : 'tag'}\` gives larger groups.`,
  };
}

/** A long list shows the newest periods, or the milestones that have a flag, or only the worst, and folds the rest away. */
function ratioTables(
  inOrder: readonly AssessedMilestone[],
  worstFirst: readonly AssessedMilestone[],
  assessment: RatioAssessment,
  isFirst: (milestone: AssessedMilestone) => number,
): Block[] {
  const { source } = assessment;
  if (inOrder.length <= mostRowsUnfolded) return [ratioTable(inOrder, assessment)];
  if (isPeriod(source)) {
    const earlier = inOrder.slice(mostRowsUnfolded);
    return [
      ratioTable(inOrder.slice(0, mostRowsUnfolded), assessment),
      details(count(earlier.length, `earlier ${nouns[source]}`), [ratioTable(earlier, assessment)]),
    ];
  }
  const flagged = inOrder.filter((milestone) => milestone.flag !== 'too-few' || isFirst(milestone) === 1);
  const shown =
    flagged.length <= mostFlagsUnfolded
      ? flagged
      : uniq([...flagged.filter(isFirst), ...worstFirst.slice(0, mostRowsUnfolded)]);
  const others = flagged.filter((milestone) => !shown.includes(milestone));
  const small = inOrder.filter((milestone) => !flagged.includes(milestone) && milestone.total > 0);
  const empty = inOrder.filter(({ total }) => total === 0).length;
  const summary = `${count(small.length, 'milestone')} with too few commits${empty > 0 ? `, besides ${empty} with none` : ''}`;
  return [
    ratioTable(shown, assessment),
    details(`${count(others.length, 'more milestone')} with a flag`, [ratioTable(others, assessment)]),
    details(summary, [ratioTable(small, assessment)]),
  ];
}

function ratioTable(milestones: readonly AssessedMilestone[], { source, thresholds }: RatioAssessment): Block {
  return table(
    [
      'Milestone',
      numeric('Total commits'),
      numeric('Corrective'),
      numeric('Ratio'),
      'Flag',
      '95% interval',
      ...(isPeriod(source) ? [] : [numeric('Before merge'), numeric('After merge')]),
    ],
    milestones.map((milestone) => {
      const { total, corrective, ratio, flag, interval, escaped } = milestone;
      const range = total === 0 ? '' : `${interval.low.toFixed(2)}–${interval.high.toFixed(2)}`;
      return [
        milestoneName(milestone),
        String(total),
        String(corrective),
        total === 0 ? '–' : formatRatio(ratio, thresholds),
        flagStatus(flag),
        range,
        ...(escaped === undefined ? [] : [String(corrective - escaped), String(escaped)]),
      ];
    }),
  );
}

/** Periods keep their order in time. */
function flaggedFirst(
  inOrder: readonly AssessedMilestone[],
  { source }: RatioAssessment,
): readonly AssessedMilestone[] {
  return isPeriod(source) ? inOrder : partition(inOrder, ({ flag }) => flag !== 'too-few').flat();
}

function chart({ milestones, thresholds, source }: RatioAssessment, most: number): Block[] {
  const bars = milestones.filter(({ flag }) => flag !== 'too-few').slice(-most);
  if (bars.length === 0) return [];
  const series = [
    { style: 'bar' as const, values: bars.map(({ ratio }) => ratio), tone: bars.map(({ flag }) => flagTones[flag]) },
    { style: 'line' as const, values: bars.map(() => thresholds.red), name: 'Threshold' },
  ];
  // A feature's number and its phase's are all that fits under a bar.
  const labels = bars.map(({ id }) =>
    source === 'plan' ? id.replace(/^(\d+)-[^/]*/, '$1').replace('/Phase ', '/P') : id,
  );
  return [
    {
      kind: 'chart',
      title: `Corrective ratio by ${nouns[source]} (red above the line)`,
      axis: 'Ratio',
      labels,
      series,
    },
  ];
}

function method({
  origin,
  milestones,
  thresholds: { watch, red, 'min-commits': fewest },
  source,
}: RatioAssessment): string {
  const bands = `A ratio is healthy under ${watch.toFixed(2)} and red over ${red.toFixed(2)}, given at least ${count(fewest, 'commit')}.`;
  const caution = isPeriod(source)
    ? ' Without a plan red is only a notice, since 0.25 is about average for open source.'
    : '';
  const inferred = uniq(
    milestones.flatMap(({ entries }) => entries.filter(({ placedBy }) => placedBy).map(({ work }) => work)),
  );
  const placed =
    inferred.length > 0
      ? ` ${count(inferred.length, 'commit')} with no task named ${inferred.length === 1 ? 'was' : 'were'} placed by ticked tasks, or by the feature's name or files.`
      : '';
  return `Milestones come from ${origin}.${placed} ${bands}${caution}`;
}
