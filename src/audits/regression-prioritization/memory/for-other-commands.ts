/* What `rank`, `record` and the report take from regression memory. Without history, each gives nothing and a note. */
import { uniq, uniqBy } from 'es-toolkit';
import type { Context } from '../../../project/context.js';
import { loadRules } from '../../../regressions/aiwg/config.js';
import { findHotspots } from '../../../regressions/hotspots/find-hotspots.js';
import { openMemory } from '../../../regressions/memory.js';
import { canBeRisky } from '../../../regressions/risk/change-size.js';
import { isAlarm, type RiskLevel } from '../../../regressions/risk/levels.js';
import { changeToRate } from '../../../regressions/risk/rated-change.js';
import { reviewRisk, reviewHarmlessChange } from '../../../regressions/risk/review-change.js';
import { scorecardOf } from '../../../regressions/scorecard.js';
import type { MemorySettings } from '../../../regressions/settings.js';
import { lookUp } from '../../../regressions/similar/matching.js';
import { storeRecords, syncPool } from '../../../regressions/store-memory.js';
import { updateFrom } from '../../../regressions/stored.js';
import { code, details, heading, paragraph, type Block, type Inline } from '../../../report/document.js';
import type { Finding } from '../../../report/findings.js';
import { inAncestryOrder } from '../../../results/ancestry.js';
import type { Build } from '../../../results/build.js';
import { loadBuilds } from '../../../results/history.js';
import { isHistoryFailure } from '../../../sources/git/git.js';
import type { RankedTest } from '../rank/order.js';
import { scorecardBlocks, memoryBlocks, memoryJson, memorySummary, memoryVerdicts } from './overview-report.js';
import { riskFindings } from './risk-findings.js';
import { riskBlocks, riskJson, riskVerdict, mostSuggestedTests } from './risk-report.js';
import { similarFailureBlocks, similarFailureJson, closestMatches } from './similar.js';

export interface ReportPart {
  blocks: Block[];
  /** To be spread into the mode's own result. */
  result: object;
}

export interface ChangeRisk {
  /** From 0 to 10, by path. */
  hotSpots: Map<string, number>;
  /** Undefined where the change's size is not known. */
  level: RiskLevel | undefined;
  section(rankedTests: readonly RankedTest[]): (ReportPart & { summary: Inline[]; findings: Finding[] }) | undefined;
}

const emptyPart: ReportPart = { blocks: [], result: {} };
const most = { failures: 20, shownFailures: 5, matches: 3 };

export function assessChange(
  context: Context,
  settings: MemorySettings,
  changedPaths: readonly string[],
): Promise<ChangeRisk> {
  const unrated: ChangeRisk = { hotSpots: new Map(), level: undefined, section: () => undefined };
  return withHistory(context, unrated, async () => {
    const whole = await changeToRate(context);
    const named = new Set(changedPaths);
    const rated = { ...whole, files: whole.files.filter(({ path }) => named.has(path)) };
    const memory = changedPaths.some(canBeRisky) ? await openMemory(context, settings, { at: rated.base }) : undefined;
    const hotspots = memory ? await findHotspots(context, memory, named) : [];
    const hotSpots = new Map(hotspots.map(({ path, score }) => [path, score]));
    for (const { path, previousPath = path } of rated.files) hotSpots.set(path, hotSpots.get(previousPath) ?? 0);
    const { predictsRisk } = memory?.rules ?? (await loadRules(context, settings));
    if (!predictsRisk || rated.files.length === 0) return { ...unrated, hotSpots };

    const assessment = memory
      ? await reviewRisk(context, memory, hotspots, rated)
      : reviewHarmlessChange(settings, rated);
    return {
      hotSpots,
      level: assessment.level,
      section(rankedTests) {
        const ranked = new Set(rankedTests.map(({ evidence }) => evidence.id));
        const related = rankedTests.filter(({ evidence }) => evidence.closeness > 0).slice(0, 3);
        const proven = assessment.provenTests.filter((test) => ranked.has(test));
        const tests = uniq([...related.map(({ evidence }) => evidence.id), ...proven]).slice(0, mostSuggestedTests);
        const blocks = riskBlocks(assessment, tests);
        return {
          summary: riskVerdict(assessment),
          blocks:
            isAlarm(assessment.level) || assessment.earlierFixes.some(({ effect }) => effect === 'undoes')
              ? [heading('Risk'), ...blocks]
              : [details(`Why the risk is ${assessment.level}`, blocks)],
          findings: riskFindings(assessment),
          result: { risk: riskJson(assessment, tests) },
        };
      },
    };
  });
}

export function similarFailures(
  context: Context,
  settings: MemorySettings,
  failures: readonly { test: string; name: string; message: string }[],
): Promise<ReportPart> {
  if (failures.length === 0) return Promise.resolve(emptyPart);
  return withHistory(context, emptyPart, async () => {
    const memory = await openMemory(context, settings, { at: context.change?.base });
    // One case from each file comes first, since the cases of a file tend to fail together.
    const distinct = uniq([...uniqBy(failures, ({ test }) => test), ...failures]).slice(0, most.failures);
    const queries = distinct.map(({ test, name, message }) => ({ text: message, failedCase: { test, name } }));
    const lookups = await lookUp(context.cache, memory, queries);
    const answers = (await closestMatches(memory, lookups, most.matches)).map((answer, index) => {
      const { test = '', name = '' } = distinct[index] ?? {};
      return { test, name, answer };
    });
    // Many tests may fail for one reason, which is shown once.
    const matched = answers.filter(({ answer }) => answer.matches.length > 0);
    const seen = uniqBy(matched, ({ answer }) => answer.matches[0]?.regression).slice(0, most.shownFailures);
    const blocks = seen.flatMap(({ test, name, answer }) => [
      paragraph([code(test), `: ${name}`]),
      ...similarFailureBlocks(answer),
    ]);
    return {
      blocks: seen.length === 0 ? [] : [heading('Similar past failures'), ...blocks],
      result: {
        similarFailures: answers.map(({ test, name, answer }) => ({
          test,
          name,
          ...similarFailureJson(answer, context.repositoryUrl),
        })),
      },
    };
  });
}

/** Call it once a build is stored. It reads no patches, only the order of the commits. */
export async function rememberRegressions(context: Context): Promise<void> {
  if (!context.run.onDefaultBranch) return;
  await storeRecords(context, updateFrom(await inAncestryOrder(context, await loadBuilds(context))));
}

/** Undefined where there is no history, or neither a build nor a regression to report. */
export function memoryReport(
  context: Context,
  settings: MemorySettings,
  { builds, timeSaved }: { builds: readonly Build[]; timeSaved: number | undefined },
): Promise<(ReportPart & { summary: Inline[]; verdicts: string[] }) | undefined> {
  return withHistory(context, undefined, async () => {
    const memory = await openMemory(context, settings, { builds });
    if (builds.length + memory.regressions.length === 0) return undefined;
    const hotspots = await findHotspots(context, memory);
    const scorecard = scorecardOf(memory, timeSaved);
    await storeRecords(context, memory.toStore);
    await syncPool(context, memory);
    return {
      summary: memorySummary(memory, hotspots),
      blocks: [...memoryBlocks(memory, hotspots), ...scorecardBlocks(scorecard)],
      result: { ...memoryJson(memory, hotspots), scorecard },
      verdicts: [
        ...memoryVerdicts(memory, hotspots),
        ...scorecard.map(({ measure, met }) => `${measure} ${String(met)}`),
      ],
    };
  });
}

async function withHistory<Value>(context: Context, otherwise: Value, task: () => Promise<Value>): Promise<Value> {
  try {
    return await task();
  } catch (error) {
    // A damaged clone must not cost the build its order of tests.
    if (!isHistoryFailure(error)) throw error;
    context.caveats.note(`Regression memory was left out. ${error.message}`);
    return otherwise;
  }
}
