import type { Caveats } from '../../core/caveats.js';
import { UsageError } from '../../core/errors.js';
import { isFields } from '../../core/plain-data.js';
import type { Context } from '../../project/context.js';
import { readText, type FileTree } from '../../sources/files/file-tree.js';
import type { MemorySettings } from '../settings.js';
import { firstValueAt, pathsAt } from './fields.js';

/** Hindsight's config, then aiwg's, then the defaults. */
export interface MemoryRules {
  /** The folders of aiwg records. */
  sources: string[];
  retentionDays: number;
  patternRetentionDays: number;
  minOccurrences: number;
  minConfidence: number;
  predictsRisk: boolean;
  publishesPool: boolean;
}

const path = '.aiwg/config/regression-learning.yaml';
const usualSources = ['.aiwg/testing/regressions/', '.aiwg/testing/regression-register/', '.aiwg/ralph/debug-memory/'];
const daysPer: Record<string, number> = { '': 1, d: 1, day: 1, week: 7, month: 30, year: 365 };

export async function loadRules(
  context: Pick<Context, 'workTree' | 'change' | 'caveats'>,
  settings: MemorySettings,
): Promise<MemoryRules> {
  // It can turn the warnings of risk off, which a change must not do for itself.
  const aiwg = await readAiwgConfig(context.change?.baseFiles ?? context.workTree, context.caveats);
  const read = <Value>(key: string, parse: (value: unknown) => Value | undefined): Value | undefined => {
    const value = firstValueAt(aiwg, key);
    const parsed = value === undefined ? undefined : parse(value);
    if (value !== undefined && parsed === undefined)
      context.caveats.note(`${path}: \`${key}\` cannot be ${JSON.stringify(value)}, so its default was used.`);
    return parsed;
  };
  const enabled = read('enabled', parseSwitch) ?? true;
  if (!enabled)
    context.caveats.note(`${path} turns learning off, so no aiwg record was read and no risk is predicted.`);
  const listed = pathsAt(aiwg, 'learning_sources');
  return {
    sources: enabled ? (listed.length > 0 ? listed : usualSources) : [],
    retentionDays: settings['record-retention-days'] ?? read('retention.regression_records', parseDays) ?? 365,
    patternRetentionDays: read('retention.pattern_library', parseDays) ?? Infinity,
    minOccurrences: settings['min-occurrences'] ?? read('pattern_detection.min_occurrences', within(1, Infinity)) ?? 2,
    minConfidence: settings['min-confidence'] ?? read('pattern_detection.confidence_threshold', within(0, 1)) ?? 0.7,
    predictsRisk: enabled && (read('risk_prediction.enabled', parseSwitch) ?? true),
    publishesPool: settings['pool-publish'] ?? read('cross_project_learning.enabled', parseSwitch) ?? false,
  };
}

async function readAiwgConfig(files: FileTree, caveats: Caveats): Promise<unknown> {
  try {
    const text = await readText(files, path);
    if (text === undefined) return undefined;
    const { data } = (await import('../../sources/files/yaml-file.js')).parseYamlFile(path, text);
    if (data && !isFields(data)) caveats.note(`${path} holds no settings, so the defaults were used.`);
    return firstValueAt(data, 'regression_learning') ?? data;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    caveats.leftOut(`${error.problem} Its settings were left out.`);
    return undefined;
  }
}

function parseSwitch(value: unknown): boolean | undefined {
  const word = String(value).toLowerCase();
  return ['true', 'yes', 'on'].includes(word) ? true : ['false', 'no', 'off'].includes(word) ? false : undefined;
}

function within(least: number, most: number): (value: unknown) => number | undefined {
  return (value) => (Number(value) >= least && Number(value) <= most ? Number(value) : undefined);
}

/** `365 days`, `2 years`, 365, `forever` or -1. */
function parseDays(value: unknown): number | undefined {
  const text = String(value).trim().toLowerCase();
  if (text === 'forever' || text === '-1') return Infinity;
  const [, amount, unit = ''] = /^([1-9]\d{0,5}) ?(d|day|week|month|year)?s?$/.exec(text) ?? [];
  return amount === undefined ? undefined : Number(amount) * (daysPer[unit] ?? 1);
}
