import type { z } from 'zod';
import { UsageError } from '../core/errors.js';
import { isFields, valueAt, type Fields } from '../core/plain-data.js';
import { parseYamlFile } from '../sources/files/yaml-file.js';
import { auditNames } from './audit-names.js';
import { configSchema, type ConfigSection } from './config-schema.js';
import { configOf, type Config, type ConfigFile } from './config.js';
import { explainIssue, keyPath } from './explain-issue.js';
import { parseForgivingly } from './parse-forgivingly.js';

export function parseConfig(file: ConfigFile | undefined, sections: readonly ConfigSection[]): Config {
  return configOf(readConfigValues(file, sections));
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

/** Removes each setting that has a mistake anywhere in it. */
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
