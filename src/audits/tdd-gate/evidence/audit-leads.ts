/* What a program can tell the auditor of phase 7 about a feature's source files. */
import { unique } from '../../../core/collections.js';
import type { Finding } from '../../../report/findings.js';
import { readTexts } from '../../../sources/files/file-tree.js';
import type { Context } from '../../context.js';
import { findPatterns, mayHoldPatterns } from '../change/patterns.js';
import { listsDependencies } from '../change/unpinned.js';
import type { Evidence } from './evidence.js';

export interface AuditLeads {
  /** The source files of the feature's components. */
  files: string[];
  sightings: Finding[];
  /** Each importer with a file that it imports. */
  pairs: [string, string][];
}

export async function findAuditLeads(
  context: Context,
  evidences: readonly Evidence[],
): Promise<Map<Evidence, AuditLeads>> {
  const filesOf = ({ sources }: Evidence): string[] => unique([...sources.values()].flat());
  const all = unique(evidences.flatMap(filesOf));
  const listed = all.length === 0 ? [] : (await context.files.list()).map(({ path }) => path);
  const manifests = listed.filter((path) => !path.includes('/') && listsDependencies(path));
  const texts = await readTexts(context.files, [...all, ...manifests].filter(mayHoldPatterns));
  const sightings = findPatterns([...texts].map(([path, after]) => ({ path, before: '', after })));

  return new Map(
    evidences.map((evidence) => {
      const files = filesOf(evidence);
      const own = new Set([...files, ...manifests]);
      return [evidence, { files, sightings: sightings.filter(({ path }) => own.has(path ?? '')), pairs: [] }];
    }),
  );
}
