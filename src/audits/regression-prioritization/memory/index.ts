/* What the modes rank, record and report take from regression memory. Without history, each gives nothing and a note. */
import { uniq, uniqBy } from 'es-toolkit';
import { HistoryUnavailable } from '../../../core/errors.js';
import { code, details, heading, paragraph, type Block, type Inline } from '../../../report/document.js';
import type { Finding } from '../../../report/findings.js';
import { GitFailure } from '../../../sources/git/git.js';
import type { Command } from '../../audit.js';
import type { Context } from '../../../project/context.js';
import type { Build } from '../../../results/build.js';
import { loadBuilds } from '../../../results/history.js';
import type { RankedTest } from '../model/order.js';
import { originCommand } from './commands/origin.js';
import { poolExportCommand, poolImportCommand } from './commands/pool.js';
import { regressionsCommand } from './commands/regressions.js';
import { riskCommand } from './commands/risk.js';
import { similarCommand } from './commands/similar.js';
import { findHotspots } from '../../../regressions/hotspots/find-hotspots.js';
import { openMemory } from '../../../regressions/memory.js';
import { storeRecords, syncPool } from '../../../regressions/remember.js';
import { scorecardBlocks, scorecardOf } from './report/scorecard.js';
import { memoryBlocks, memoryJson, memorySummary, memoryVerdicts } from './report/sections.js';
import { judgeChange } from './judge-change.js';
import { isAlarm, type RiskLevel } from '../../../regressions/risk/levels.js';
import { riskBlocks, riskJson, riskVerdict } from './report/risk.js';
import { subjectOf } from '../../../regressions/risk/subject.js';
import { mostSuggestedTests } from './suggest-tests.js';
import { memoryConfig, type MemorySettings } from '../../../regressions/settings.js';
import { answerBlocks, answerJson, answerOf } from './report/similar.js';
import { fixDiffs } from '../../../regressions/similar/fix-diffs.js';
import { createLookup, wordsOf } from '../../../regressions/similar/matching.js';
import { updateFrom } from '../../../regressions/stored.js';

export { memoryConfig };

export const memoryCommands: Command[] = [
  regressionsCommand,
  riskCommand,
  similarCommand,
  originCommand,
  poolExportCommand,
  poolImportCommand,
];

interface Section {
  blocks: Block[];
  /** To be spread into the mode's own result. */
  result: object;
}

export interface ChangeRisk {
  /** From 0 to 10, by path. */
  hotSpots: Map<string, number>;
  /** Undefined where the change's size is not known. */
  level: RiskLevel | undefined;
  section(rankedTests: readonly RankedTest[]): (Section & { summary: Inline[]; findings: Finding[] }) | undefined;
}

const nothing: Section = { blocks: [], result: {} };
const most = { failures: 20, shownFailures: 5, matches: 3 };

export function assessChange(
  context: Context,
  settings: MemorySettings,
  changedPaths: readonly string[],
): Promise<ChangeRisk> {
  const unrated: ChangeRisk = { hotSpots: new Map(), level: undefined, section: () => undefined };
  return withHistory(context, unrated, async () => {
    const whole = await subjectOf(context);
    const named = new Set(changedPaths);
    const subject = { ...whole, files: whole.files.filter(({ path }) => named.has(path)) };
    const memory = await openMemory(context, settings, { at: subject.base });
    const hotspots = await findHotspots(context, memory);
    const hotSpots = new Map(hotspots.map(({ path, score }) => [path, score]));
    for (const { path, previousPath = path } of subject.files) hotSpots.set(path, hotSpots.get(previousPath) ?? 0);
    if (!memory.rules.predictsRisk || subject.files.length === 0) return { ...unrated, hotSpots };

    const { assessment, findings } = await judgeChange(context, memory, hotspots, subject);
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
          blocks: isAlarm(assessment.level)
            ? [heading('Risk'), ...blocks]
            : [details(`Why the risk is ${assessment.level}`, blocks)],
          findings,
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
): Promise<Section> {
  if (failures.length === 0) return Promise.resolve(nothing);
  return withHistory(context, nothing, async () => {
    const memory = await openMemory(context, settings, { at: context.change?.base });
    const lookUp = createLookup(memory.kept, memory.pool);
    const distinct = uniqBy(
      failures.filter(({ message }) => message !== ''),
      ({ test, message }) => [test, ...wordsOf(message.split('\n', 1).join(''))].join(' '),
    );
    const lookups = distinct.slice(0, most.failures).map(({ test, name, message }) => {
      const lookup = lookUp({ text: message, test });
      return { test, name, lookup: { ...lookup, matches: lookup.matches.slice(0, most.matches) } };
    });
    const diffs = await fixDiffs(
      memory,
      lookups.flatMap(({ lookup }) => lookup.matches.map(({ regression }) => regression)),
    );
    const answers = lookups.map(({ test, name, lookup }) => ({ test, name, answer: answerOf(memory, lookup, diffs) }));
    // Many tests may fail for one reason, which is told once.
    const matched = answers.filter(({ answer }) => answer.matches.length > 0);
    const seen = uniqBy(matched, ({ answer }) => answer.matches[0]?.regression).slice(0, most.shownFailures);
    const blocks = seen.flatMap(({ test, name, answer }) => [
      paragraph([code(test), `: ${name}`]),
      ...answerBlocks(answer),
    ]);
    return {
      blocks: seen.length === 0 ? [] : [heading('Similar past failures'), ...blocks],
      result: {
        similarFailures: answers.map(({ test, name, answer }) => ({
          test,
          name,
          ...answerJson(answer, context.repositoryUrl),
        })),
      },
    };
  });
}

/** Call it once a build is stored. It reads no history, so a green build stays cheap. */
export async function rememberRegressions(context: Context): Promise<void> {
  if (context.run.onDefaultBranch) await storeRecords(context, updateFrom(await loadBuilds(context)));
}

/** Undefined where there is no history, or neither a build nor a regression to tell of. */
export function memoryReport(
  context: Context,
  settings: MemorySettings,
  { builds, timeSaved }: { builds: readonly Build[]; timeSaved: number | undefined },
): Promise<(Section & { summary: Inline[]; verdicts: string[] }) | undefined> {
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
    if (!(error instanceof HistoryUnavailable || error instanceof GitFailure)) throw error;
    context.caveats.note(`Regression memory was left out. ${error.message}`);
    return otherwise;
  }
}
