import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Log } from '../../core/log.js';
import type { Report } from '../../report/report.js';
import { foreignFileRefusal, isForeignFile, renderSavedFile } from '../../report/saved-file.js';
import { writeProjectFile } from '../../sources/files/containment.js';
import { readNamedFile } from '../../sources/files/named-files.js';
import { decodeText } from '../../sources/files/text.js';
import type { OpenedProject } from './open-project.js';

export function saveReports(
  { saved = [], partial, degraded }: Report,
  { context, links }: OpenedProject,
  log: Log,
): void {
  if (saved.length === 0 || partial) {
    log.warn(saved.length === 0 ? 'There is no report to write.' : 'The report is partial, so it was not written.');
    return;
  }
  const foreign: string[] = [];
  for (const document of saved) {
    const { path } = document;
    const target = join(context.root, path);
    const exists = existsSync(target) && statSync(target).isFile();
    if (exists && isForeignFile(readNamedFile(target, decodeText, { label: path }))) foreign.push(path);
    else if (exists && degraded) log.warn(`GitHub could not be read in full, so ${path} was not replaced.`);
    else {
      writeProjectFile(context.root, path, renderSavedFile(document, links));
      log.info(`Wrote ${path}`);
    }
  }
  if (foreign.length > 0) throw foreignFileRefusal(foreign);
}
