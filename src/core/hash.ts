import { createHash } from 'node:crypto';

/** A short, stable digest of plain data. Key order matters. */
export function fingerprint(data: unknown): string {
  return createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 16);
}
