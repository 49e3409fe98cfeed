import { z } from 'zod';
import { valueAt } from '../core/plain-data.js';
import { likelyMeant, shorten } from '../core/wording.js';

export interface Explanation {
  /** The key path of the value at fault. */
  keys: PropertyKey[];
  /** Continues a sentence that begins with the value's name. */
  problem: string;
  remedy: string;
}

export interface JsonSchema {
  type?: string;
  description?: string;
  placeholder?: string;
  default?: unknown;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  additionalProperties?: JsonSchema | boolean;
}

/** The schema as its users see it: the values they may write. */
export function describeSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' }) as JsonSchema;
}

/** Turns zod's first complaint about `data` into words for the person who wrote it. */
export function explainIssue(schema: z.ZodType, data: unknown, error: z.ZodError): Explanation {
  // A misspelt key often causes the other complaints.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  if (!issue) throw error;

  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = Object.keys(schemaAt(describeSchema(schema), issue.path)?.properties ?? {});
    return { keys: [...issue.path, key], problem: 'is not a known key', remedy: suggest(key, known) };
  }
  const value = valueAt(data, issue.path);
  const problem = value === undefined ? 'is missing' : `cannot be ${shorten(spelling(value), 80)}`;
  const remedy =
    issue.code === 'invalid_value'
      ? suggest(String(value), issue.values.map(String))
      : `${issue.message.replace(/^(Invalid input|Too small|Too big): e/, 'E').replace(/, received \w+$|\.$/, '')}.`;
  return { keys: issue.path, problem, remedy };
}

export function keyPath(keys: readonly PropertyKey[]): string {
  return z.core
    .toDotPath(keys)
    .replace(/\["([\w-]+)"\]/g, '.$1')
    .replace(/^\./, '');
}

/** Stops early, since only the start is shown and aliases can make a small file's value huge. */
function spelling(value: unknown): string {
  let values = 0;
  return JSON.stringify(value, (_, inner: unknown) => (++values > 80 ? undefined : inner));
}

function suggest(typed: string, known: readonly string[]): string {
  const meant = likelyMeant(typed, known);
  return meant === undefined ? `Use one of: ${known.join(', ')}.` : `Did you mean "${meant}"?`;
}

function schemaAt(root: JsonSchema, keys: readonly PropertyKey[]): JsonSchema | undefined {
  return keys.reduce<JsonSchema | undefined>((schema, key) => {
    const otherKeys = typeof schema?.additionalProperties === 'object' ? schema.additionalProperties : undefined;
    return schema?.properties?.[String(key)] ?? schema?.items ?? otherKeys;
  }, root);
}
