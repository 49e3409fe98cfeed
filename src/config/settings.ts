import type { z } from 'zod';
import { UsageError } from '../core/errors.js';
import { describeSchema, explainIssue, type JsonSchema } from './explain-issue.js';
import { parseForgivingly } from './parse-forgivingly.js';

/** A setting as a flag or an input presents it. */
export interface Field {
  name: string;
  description: string;
  kind: 'switch' | 'number' | 'text' | 'list';
  placeholder: string;
  choices: string[] | undefined;
  default: unknown;
  required: boolean;
}

/** Values as they were typed on the command line or in a workflow. */
export type TypedValues = Record<string, string | string[] | boolean | undefined>;

export interface SettingSources {
  file: Record<string, unknown>;
  typed: TypedValues;
  /** How the person who typed it knows a setting, such as `--by`. */
  nameOf: (key: string) => string;
}

const kinds: Record<string, Field['kind']> = { boolean: 'switch', number: 'number', integer: 'number', array: 'list' };

export function fieldsOf(schema: z.ZodObject, names: readonly string[] = Object.keys(schema.shape)): Field[] {
  return names.map((name) => {
    const field = schema.shape[name] as z.ZodType;
    const described: JsonSchema = describeSchema(field);
    const kind = kinds[described.type ?? described.anyOf?.[0]?.type ?? ''] ?? 'text';
    return {
      name,
      description: described.description ?? '',
      kind,
      placeholder: described.placeholder ?? (kind === 'number' ? 'N' : name.toUpperCase()),
      choices: described.enum?.map(String),
      default: described.default,
      required: !field.safeParse(undefined).success,
    };
  });
}

/** Merges the defaults, the config file and what was typed, in rising precedence, and checks the result once. */
export function resolveSettings<Schema extends z.ZodObject>(schema: Schema, sources: SettingSources): z.output<Schema> {
  const values = Object.fromEntries(Object.entries(sources.file).filter(([key]) => key in schema.shape));
  const typedNames = Object.keys(schema.shape).filter((name) => sources.typed[name] !== undefined);
  for (const { name, kind } of fieldsOf(schema, typedNames)) values[name] = interpret(sources.typed[name], kind);

  const { data, error } = parseForgivingly(schema, values);
  if (!error) return data;
  const { keys, problem, remedy } = explainIssue(schema, values, error);
  const [key] = keys;
  if (key === undefined) throw new UsageError('The settings do not fit together.', remedy);
  const purpose = values[String(key)] === undefined ? fieldsOf(schema, [String(key)])[0]?.description : undefined;
  throw new UsageError(`${sources.nameOf(String(key))} ${problem}.`, purpose || remedy);
}

/** What cannot be read as its kind stays text, for the schema to refuse by name. */
function interpret(value: TypedValues[string], kind: Field['kind']): unknown {
  if (kind === 'list')
    return [value].flat().flatMap((item) =>
      String(item)
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    );
  if (typeof value !== 'string') return value;
  if (kind === 'number' && value.trim() !== '' && Number.isFinite(Number(value))) return Number(value);
  if (kind === 'switch' && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  return value;
}
