/* What a program can tell the auditor of phase 7 about a feature's source files. */
import { uniq } from 'es-toolkit';
import type { Finding } from '../../../report/findings.js';
import { listPaths, readTexts } from '../../../sources/files/file-tree.js';
import type { Context } from '../../../project/context.js';
import { isProductCode } from '../../../project/roles.js';
import { findPatterns, mayHoldPatterns } from '../change/patterns.js';
import { listsDependencies } from '../change/unpinned.js';
import type { FeatureEvidence } from './evidence.js';

export interface AuditLeads {
  /** The source files of the feature's components. */
  files: string[];
  patternFindings: Finding[];
  /** Each importer with a file that it imports. */
  pairs: [string, string][];
}

export async function findAuditLeads(
  context: Context,
  evidences: readonly FeatureEvidence[],
): Promise<Map<FeatureEvidence, AuditLeads>> {
  const filesOf = ({ sources }: FeatureEvidence): string[] => uniq([...sources.values()].flat());
  const all = uniq(evidences.flatMap(filesOf));
  const listed = all.length === 0 ? [] : await listPaths(context.files);
  const pairs = all.length === 0 ? [] : await findPairs(context, listed, new Set(all));
  const manifests = listed.filter((path) => !path.includes('/') && listsDependencies(path));
  const texts = await readTexts(context.files, [...all, ...manifests].filter(mayHoldPatterns));
  const patternFindings = await findPatterns([...texts].map(([path, after]) => ({ path, before: '', after })));

  return new Map(
    evidences.map((evidence) => {
      const files = filesOf(evidence);
      const own = new Set([...files, ...manifests]);
      return [
        evidence,
        {
          files,
          patternFindings: patternFindings.filter(({ path }) => own.has(path ?? '')),
          pairs: pairs.filter((pair) => pair.some((path) => own.has(path))),
        },
      ];
    }),
  );
}

/** The imports of business code that have one of these files at either end. */
async function findPairs(
  context: Context,
  listed: readonly string[],
  files: ReadonlySet<string>,
): Promise<[string, string][]> {
  const { readImportGraph } = await import('../../../project/imports/read-imports.js');
  const graph = await readImportGraph(context.files, { cache: context.cache });
  return listed.filter(isProductCode).flatMap((importer) =>
    uniq(graph.linksOf(importer).flatMap((link) => (link.implicit ? [] : link.files)))
      .filter((imported) => files.has(importer) || files.has(imported))
      .map((imported): [string, string] => [importer, imported]),
  );
}
