import { globMatcher } from '../../../sources/files/globs.js';
import type { Task } from '../model.js';

/** Whether the plan lists this file for the task: in full, by its last parts, by its folder or by a glob. */
export function listsFile({ files }: Task, path: string): boolean {
  return files.some((listed) => {
    if (listed.includes('*')) return globMatcher([listed, `**/${listed}`])(path);
    return listed.endsWith('/') ? `/${path}`.includes(`/${listed}`) : `/${path}`.endsWith(`/${listed}`);
  });
}
