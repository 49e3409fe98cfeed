import { UsageError } from '../../core/errors.js';

const mebibyte = 1024 * 1024;

/** For Markdown, YAML and JSON that people write. The largest real specs and plans are under 1 MiB. */
export const maxDocumentSize = 8 * mebibyte;

export function refuseOversized(path: string, size: number, limit = maxDocumentSize): void {
  if (size <= limit) return;
  throw new UsageError(
    `${path} is ${(size / mebibyte).toFixed(1)} MiB, over the limit of ${limit / mebibyte} MiB.`,
    'Split the file, or leave it out of what Hindsight reads.',
  );
}
