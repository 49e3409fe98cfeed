/*
 * tests/recent/<position>-<run>.json.gz         one run each, rewritten as its legs and attempts arrive
 * tests/archive/<position>-<content>.json.gz    up to 100 older runs each
 * tests/summary/<model>-<archives>.json.gz      what the model makes of exactly those archives
 *
 * Ranking reads the summary and the few recent runs, however long the history is.
 */
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { fingerprint } from '../core/plain-data.js';
import { modelVersion } from './summary-file.js';

export const historyFolders = { recent: 'tests/recent/', archive: 'tests/archive/', summary: 'tests/summary/' };

export function positionOf(path: string | undefined): number {
  return parseInt(posix.basename(path ?? ''), 10) || 0;
}

export function recentPath(position: number, runId: string): string {
  return `${historyFolders.recent}${pad(position)}-${fingerprint(runId)}.json.gz`;
}

export function archivePath(position: number, content: Buffer): string {
  return `${historyFolders.archive}${pad(position)}-${createHash('sha256').update(content).digest('hex').slice(0, 16)}.json.gz`;
}

export function summaryPath(archives: readonly string[]): string {
  return `${historyFolders.summary}${modelVersion}-${fingerprint(archives)}.json.gz`;
}

function pad(position: number): string {
  return String(position).padStart(8, '0');
}
