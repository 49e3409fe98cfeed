/* docs/configuration.md states these limits. Each is far above real use. */
import { UsageError } from '../../core/errors.js';

export const mebibyte = 1024 * 1024;

/** For Markdown, YAML and JSON that people write. The largest real specs and plans are under 1 MiB. */
export const maxDocumentSize = 8 * mebibyte;

/** In levels. */
export const maxNesting = { markdown: 40, data: 100, xml: 1000 };

/** In one YAML file. An alias within an aliased value counts each time that it is reached. */
export const maxAliases = 1000;

export function refuseOversized(path: string, size: number, limit = maxDocumentSize): void {
  if (size <= limit) return;
  throw new UsageError(
    `${path} is ${(Math.ceil((size / mebibyte) * 10) / 10).toFixed(1)} MiB, over the limit of ${limit / mebibyte} MiB.`,
    'Split the file, or leave it out of what Hindsight reads.',
  );
}

/** `place` is a path, with the line if it is known. */
export function nestingError(place: string, limit: number): UsageError {
  return new UsageError(`${place} is nested deeper than the limit of ${limit} levels.`, 'Flatten it.');
}

/** For parsed YAML or JSON. It also stops a value that holds itself. */
export function refuseDeepData(path: string, data: unknown): void {
  const exceeds = (value: unknown, levels: number): boolean =>
    typeof value === 'object' &&
    value !== null &&
    (levels === 0 || Object.values(value).some((inner) => exceeds(inner, levels - 1)));
  if (exceeds(data, maxNesting.data)) throw nestingError(path, maxNesting.data);
}
