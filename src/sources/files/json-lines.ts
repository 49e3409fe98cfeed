import type { z } from 'zod';

/**
 * Gives each line that is not blank, checked, with its number. `refuse` makes the error for a line that is not JSON or,
 * given a ZodError, does not fit the schema.
 */
export function parseJsonLines<Data>(
  text: string,
  schema: z.ZodType<Data>,
  refuse: (line: number, cause: unknown) => Error,
): { line: number; data: Data }[] {
  return text.split('\n').flatMap((source, index) => {
    if (source.trim() === '') return [];
    try {
      return { line: index + 1, data: schema.parse(JSON.parse(source)) };
    } catch (error) {
      throw refuse(index + 1, error);
    }
  });
}
