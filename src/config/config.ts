import type { z } from 'zod';
import { UsageError } from '../core/errors.js';
import type { FailureTextMode } from '../core/failure-text.js';
import { commitRules, type CommitRules } from '../project/commits/rules.js';
import type { FailOn } from '../report/findings.js';
import { parseYamlFile } from '../sources/files/yaml-file.js';
import type { AuditName } from './audit-names.js';
import { configSchema, sharedSectionKeys, topLevelKeys, type ConfigSection } from './config-schema.js';
import { explainIssue, keyPath } from './explain-issue.js';
import { parseForgivingly } from './plain-meanings.js';

export const defaultConfigPath = '.github/hindsight.yml';

export interface ConfigFile {
  path: string;
  text: string;
}

export interface AuditConfig {
  enabled: boolean;
  failOn: FailOn;
  reportPath: string | undefined;
  /** The section as written, checked but with no defaults filled in. */
  values: Record<string, unknown>;
}

export interface Config {
  failOn: FailOn;
  failureText: FailureTextMode;
  requestBudget: number;
  commitRules: CommitRules;
  section(audit: AuditName): AuditConfig;
}

export function parseConfig(file: ConfigFile | undefined, sections: readonly ConfigSection[]): Config {
  const values = file ? checkedValues(file, configSchema(sections)) : {};
  const {
    'fail-on': failOn,
    'failure-text': failureText,
    'request-budget': requestBudget,
  } = topLevelKeys.parse(values);
  return {
    failOn,
    failureText,
    requestBudget,
    commitRules: commitRules.parse(values['corrective-ratio'] ?? {}),
    section(audit) {
      const section = (values[audit] ?? {}) as Record<string, unknown>;
      const shared = sharedSectionKeys.parse(section);
      return {
        enabled: shared.enabled,
        failOn: shared['fail-on'] ?? failOn,
        reportPath: shared['report-path'],
        values: section,
      };
    },
  };
}

function checkedValues({ path, text }: ConfigFile, schema: z.ZodObject): Record<string, unknown> {
  const yaml = parseYamlFile(path, text);
  const values = withoutEmptyKeys(yaml.data ?? {});
  const { error } = parseForgivingly(schema, values);
  if (!error) return values as Record<string, unknown>;
  const { keys, problem, remedy } = explainIssue(schema, values, error);
  throw new UsageError(`${path}:${yaml.lineOf(keys)}: ${keyPath(keys) || 'The file'} ${problem}.`, remedy);
}

/** A key with nothing after it, as when its lines are commented out, is as good as absent. */
function withoutEmptyKeys(value: unknown, depth = 2): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutEmptyKeys(inner, depth - 1)]));
}
