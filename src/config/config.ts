import type { z } from 'zod';
import { UsageError } from '../core/errors.js';
import type { FailureTextMode } from '../core/failure-text.js';
import { isFields, valueAt, type Fields } from '../core/plain-data.js';
import { commitRules, type CommitRules } from '../project/commits/rules.js';
import type { FailOn, Finding } from '../report/findings.js';
import type { FileTree } from '../sources/files/file-tree.js';
import { parseYamlFile } from '../sources/files/yaml-file.js';
import { auditNames, type AuditName } from './audit-names.js';
import { configSchema, sharedSectionKeys, topLevelKeys, type ConfigSection } from './config-schema.js';
import { explainIssue, keyPath } from './explain-issue.js';
import { parseForgivingly } from './plain-meanings.js';

export const defaultConfigPath = '.github/hindsight.yml';

export interface ConfigFile {
  path: string;
  text: string;
}

/** What to report of a change's edits to one part of the config. */
export interface Edits {
  loosened: Finding[];
  /** The threshold of that part. */
  failOn: FailOn;
  notes: string[];
}

export interface AuditConfig {
  enabled: boolean;
  failOn: FailOn;
  reportPath: string | undefined;
  /** The section as written, checked but with no defaults filled in. */
  values: Fields;
  edits?: Edits;
}

export interface Config {
  failOn: FailOn;
  failureText: FailureTextMode;
  requestBudget: number;
  commitRules: CommitRules;
  /** Of the keys outside the sections. */
  edits?: Edits;
  /** `files` are those being judged: they tell whether a change's globs leave something out. */
  section(audit: AuditName, files: FileTree): Promise<AuditConfig>;
}

export function parseConfig(file: ConfigFile | undefined, sections: readonly ConfigSection[]): Config {
  return configOf(readConfigValues(file, sections));
}

export function configOf(values: Fields): Config {
  const {
    'fail-on': failOn,
    'failure-text': failureText,
    'request-budget': requestBudget,
  } = topLevelKeys.parse(values);
  return {
    failOn,
    failureText,
    requestBudget,
    commitRules: commitRulesOf(values),
    section: (audit) => Promise.resolve(auditConfigOf(values, audit)),
  };
}

export function commitRulesOf(values: Fields): CommitRules {
  return commitRules.parse(values['corrective-ratio'] ?? {});
}

export function auditConfigOf(values: Fields, audit: AuditName): AuditConfig {
  const section = (values[audit] ?? {}) as Fields;
  const shared = sharedSectionKeys.parse(section);
  return {
    enabled: shared.enabled,
    failOn: shared['fail-on'] ?? topLevelKeys.parse(values)['fail-on'],
    reportPath: shared['report-path'],
    values: section,
  };
}

/** The file's values, checked. With `skip-mistakes`, what is wrong is left out instead of being an error. */
export function readConfigValues(
  file: ConfigFile | undefined,
  sections: readonly ConfigSection[],
  mistakes?: 'skip-mistakes',
): Fields {
  if (!file) return {};
  try {
    const schema = configSchema(sections);
    const yaml = parseYamlFile(file.path, file.text);
    const values = withoutEmptyKeys(yaml.data ?? {});
    if (mistakes) dropMistakes(schema, values);
    const { error } = parseForgivingly(schema, values);
    if (!error) return values as Fields;
    const { keys, problem, remedy } = explainIssue(schema, values, error);
    throw new UsageError(`${file.path}:${yaml.lineOf(keys)}: ${keyPath(keys) || 'The file'} ${problem}.`, remedy);
  } catch (error) {
    if (mistakes && error instanceof UsageError) return {};
    throw error;
  }
}

/** A setting with any mistake in it goes whole. */
function dropMistakes(schema: z.ZodObject, values: unknown): void {
  for (const issue of parseForgivingly(schema, values).error?.issues ?? []) {
    const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    for (const [first = '', second] of paths) {
      const section = auditNames.some((name) => name === first) ? valueAt(values, [first]) : undefined;
      if (isFields(section) && second !== undefined) Reflect.deleteProperty(section, second);
      else if (isFields(values)) Reflect.deleteProperty(values, first);
    }
  }
}

/** A key with nothing after it, as when its lines are commented out, is as good as absent. */
function withoutEmptyKeys(value: unknown, depth = 2): unknown {
  if (depth === 0 || !isFields(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutEmptyKeys(inner, depth - 1)]));
}
