import { join, posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { UsageError } from '../../core/errors.js';
import type { Context } from '../../project/context.js';
import { readText } from '../../sources/files/file-tree.js';
import { statOf } from '../../sources/files/named-files.js';
import { workTree } from '../../sources/files/work-tree.js';
import type { ExternalRecord } from '../records/regression.js';
import { readRegRecord, readSessionRecords } from './record-formats.js';

type RecordContext = Pick<Context, 'root' | 'workTree' | 'caveats'>;

/** What aiwg has learnt, and what Hindsight exports, is derived from records and would count them twice. */
const derived = /(?:^|\/)(?:learning|patterns)\/|(?:^|\/)README\.md$/i;

/** A file or a record that cannot be read is named in a note, and the rest are read. */
export async function readAiwgRecords(project: RecordContext, folders: readonly string[]): Promise<ExternalRecord[]> {
  const externals: ExternalRecord[] = [];
  for (const path of await listRecordFiles(project.root, folders)) {
    // Few projects have such files, and their parsers are much to load.
    const { entriesOf } = await import('./entries.js');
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
  const present = folders.filter((folder) => statOf(join(root, folder))?.isDirectory());
  const listed = await Promise.all(
    present.map(async (folder) =>
      (await workTree(join(root, folder)).list()).map(({ path }) => posix.join(folder, path)),
    ),
  );
  return uniq(listed.flat()).filter((path) => /\.(?:ya?ml|json|md)$/i.test(path) && !derived.test(path));
}
