import type { FailureTextMode } from '../core/failure-text.js';
import type { Fields } from '../core/plain-data.js';
import { commitRules, type CommitRules } from '../project/commits/rules.js';
import type { FailOn, Finding } from '../report/findings.js';
import type { FileTree } from '../sources/files/file-tree.js';
import type { AuditName } from './audit-names.js';
import { sharedSectionKeys, topLevelKeys } from './config-schema.js';

export const defaultConfigPath = '.github/hindsight.yml';
export const configNames = [defaultConfigPath, defaultConfigPath.replace(/yml$/, 'yaml')];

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
