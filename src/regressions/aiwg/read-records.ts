import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { UsageError } from '../../core/errors.js';
import type { Context } from '../../project/context.js';
import { readText } from '../../sources/files/file-tree.js';
import { workTree } from '../../sources/files/work-tree.js';
import { parseYamlFile } from '../../sources/files/yaml-file.js';
import { readMarkdown } from '../../sources/markdown/document.js';
import { cellOf, findColumn } from '../../sources/markdown/tables.js';
import type { ExternalRecord } from '../records/regression.js';
import { listAt, textAt } from './fields.js';
import { readRegRecord, readSessionRecords } from './record-formats.js';

type Project = Pick<Context, 'root' | 'workTree' | 'caveats'>;

/** What aiwg has learnt, and what Hindsight exports, is derived from records and would count them twice. */
const derived = /(?:^|\/)(?:learning|patterns)\/|(?:^|\/)README\.md$/i;
const registerColumns = {
  id: ['ID', 'Regression ID'],
  status: ['Status'],
  introduced: ['Introduced'],
  detected: ['Detected'],
  fixed: ['Fixed'],
  root_cause: ['Root Cause', 'Root Cause Summary'],
  title: ['Title', 'Description', 'Trigger'],
};

/** A file or a record that cannot be read is named in a note, and the rest are read. */
export async function readAiwgRecords(project: Project, folders: readonly string[]): Promise<ExternalRecord[]> {
  const externals: ExternalRecord[] = [];
  for (const path of await listRecordFiles(project.root, folders)) {
    const skip = (problem: string): void => {
      project.caveats.note(`${problem} It was skipped.`);
    };
    try {
      const entries = entriesOf(path, (await readText(project.workTree, path)) ?? '');
      if (entries.length === 0) skip(`${path} holds no regression record.`);
      entries.forEach((entry, index) => {
        const read = readSessionRecords(entry) ?? readRegRecord(entry);
        const place = entries.length > 1 ? `Entry ${index + 1} of ${path}` : path;
        if (read) externals.push(...[read].flat());
        else
          skip(
            `${place} is neither a regression record, with a REG id and a status, cause or fix, nor a debugging session.`,
          );
      });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      skip(error.problem);
    }
  }
  return externals;
}

/** From the disk, since debug memory is often kept out of git. */
async function listRecordFiles(root: string, folders: readonly string[]): Promise<string[]> {
  const present = folders.filter((folder) => isFolder(join(root, folder)));
  const listed = await Promise.all(
    present.map(async (folder) =>
      (await workTree(join(root, folder)).list()).map(({ path }) => posix.join(folder, path)),
    ),
  );
  return uniq(listed.flat()).filter((path) => /\.(?:ya?ml|json|md)$/i.test(path) && !derived.test(path));
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function entriesOf(path: string, text: string): unknown[] {
  if (/\.md$/i.test(path)) return markdownEntries(path, text);
  const { data } = parseYamlFile(path, text, 'failsafe');
  if (Array.isArray(data)) return data;
  const listed = textAt(data, 'regression_id', 'id') === undefined ? listAt(data, 'regressions', 'records') : [];
  return listed.length > 0 ? listed : data ? [data] : [];
}

/** A record as front matter, or the rows of a register. */
function markdownEntries(path: string, text: string): unknown[] {
  const { lines, blocks } = readMarkdown(path, text);
  const yaml = blocks[0]?.kind === 'frontMatter' ? lines.slice(0, blocks[0].lastLine - 1).join('\n') : '';
  const frontMatter = yaml && parseYamlFile(path, yaml, 'failsafe').data;
  if (readRegRecord(frontMatter)) return [frontMatter];
  return blocks.flatMap(({ table }) => {
    if (!table) return [];
    const columns = Object.entries(registerColumns).map(([field, names]) => [field, findColumn(table, names)] as const);
    const rows = table.rows.map((row) =>
      Object.fromEntries(columns.map(([field, column]) => [field, cellOf(row, column)])),
    );
    return rows.filter(({ id }) => /^REG-\d/i.test(id ?? ''));
  });
}
