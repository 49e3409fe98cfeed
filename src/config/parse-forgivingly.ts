import type { z } from 'zod';
import { valueAt } from '../core/plain-data.js';

/**
 * Checks `data`, first correcting in place each value whose meaning is plain although its form is wrong: a keyword in
 * another letter case, or a number or a boolean in quotes.
 */
export function parseForgivingly<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
): z.ZodSafeParseResult<z.output<Schema>> {
  const result = schema.safeParse(data);
  let isCorrected = false;
  for (const issue of result.error?.issues ?? []) {
    const [holder, key] = [valueAt(data, issue.path.slice(0, -1)), issue.path.at(-1)];
    const value = valueAt(data, issue.path);
    const meant = typeof value === 'string' ? meaningOf(value.trim().toLowerCase(), issue) : undefined;
    if (meant !== undefined && key !== undefined) isCorrected = Reflect.set(holder as object, key, meant);
  }
  return isCorrected ? schema.safeParse(data) : result;
}

function meaningOf(text: string, issue: z.core.$ZodIssue): unknown {
  if (issue.code === 'invalid_value') return issue.values.find((choice) => String(choice).toLowerCase() === text);
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.expected === 'boolean') return /^(?:true|false)$/.test(text) ? text === 'true' : undefined;
  return issue.expected === 'number' && /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : undefined;
}
