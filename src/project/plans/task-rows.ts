import { memoize, uniq } from 'es-toolkit';
import { globMatcher } from '../../sources/files/globs.js';
import { cellOf, findColumn, type MarkdownTable } from '../../sources/markdown/tables.js';
import { labelInCell } from './labels.js';
import { leadingNumber, leadingTaskId, type TaskId } from './task-ids.js';

/** What one place in a plan says of a task. */
export interface TaskRow {
  id: TaskId;
  written: string;
  line: number;
  /** Its milestone, where the row itself names one. */
  label?: string;
  description: string;
  files: string[];
  dependsOn: string[];
  done: boolean;
}

export const milestoneHeaders = ['Milestone', 'M', 'Phase', 'Sprint', 'WP', 'Work package'];

export function tableRows(table: MarkdownTable): TaskRow[] {
  const column = (...names: string[]): number | undefined => findColumn(table, names);
  const [id = 0, milestone] = [column('ID', 'Task ID', 'Task', 'Subtask'), column(...milestoneHeaders)];
  const [files, dependencies] = [column('Files to touch', 'Files', 'File'), column('Depends on', 'Dependencies')];
  const outcome = column('Expected outcome', 'Outcome', 'Description', 'Title', 'Summary') ?? column('Task', 'Name');
  const listsRequirements = /requirement|criteri|stor(?:y|ies)|risk/i.test(table.headers[id] ?? '');
  return table.rows.flatMap((row) => {
    const label = labelInCell(cellOf(row, milestone), table.headers[milestone ?? 0] ?? '');
    const found = leadingTaskId(cellOf(row, id), label !== undefined && !listsRequirements);
    if (!found) return [];
    const description = cellOf(row, outcome);
    return {
      ...found,
      line: row.line,
      label,
      description,
      files: pathsIn(files === undefined ? description : cellOf(row, files)),
      dependsOn: dependenciesIn(`depends on ${cellOf(row, dependencies)}; ${description}`),
      done: row.sources[id]?.includes('~~') ?? false,
    };
  });
}

/** Rows with no table around them: `T-001 | M1 | files | layer | bucket | outcome`, wrapped onto lines that begin with a pipe. */
export function pipeRows(source: string, firstLine: number): TaskRow[] {
  const rows: { line: number; text: string }[] = [];
  for (const [index, text] of source.split('\n').entries()) {
    const bare = text.replace(/[*~`]/g, '').trim();
    const previous = rows.at(-1);
    const unfenced = bare.replace(/^\| */, '');
    if (leadingTaskId(unfenced, true) && unfenced.includes('|')) rows.push({ line: firstLine + index, text: unfenced });
    else if (previous && bare.startsWith('|')) previous.text += ` ${bare}`;
  }
  return rows.flatMap(({ line, text }) => {
    const [id = '', milestone = '', files = '', , , description = ''] = text.split('|').map((cell) => cell.trim());
    const [found, label] = [leadingTaskId(id, true), labelInCell(milestone, '')];
    if (!found || label === undefined) return [];
    return {
      ...found,
      line,
      label,
      description,
      files: pathsIn(files),
      dependsOn: dependenciesIn(text),
      done: false,
    };
  });
}

/** A list item or a heading that begins with a task's id. `checked` is undefined where it has no checkbox. */
export function textRow(text: string, line: number, checked: boolean | undefined): TaskRow | undefined {
  const start = text.replace(/^[^\p{L}\d]+/u, '');
  const found = leadingTaskId(start, checked !== undefined);
  return found && describedRow(found, start, line, checked);
}

/** A checkbox that begins with a number, such as `- [ ] 1.2 Remove an item`. */
export function numberedRow(text: string, line: number, checked: boolean): TaskRow | undefined {
  const start = text.replace(/^[^\p{L}\d]+/u, '');
  const found = leadingNumber(start);
  return found && describedRow(found, start, line, checked);
}

function describedRow(found: Pick<TaskRow, 'id' | 'written'>, start: string, line: number, checked = false): TaskRow {
  const description = start.slice(found.written.length).replace(/^(?:[\s:.*)\]—–\ufffd-]|\[\w{1,5}\]|\(P\))+/, '');
  return {
    ...found,
    line,
    description,
    files: pathsIn(description),
    dependsOn: dependenciesIn(description),
    done: checked,
  };
}

export function pathsIn(text: string): string[] {
  const words = text.split(/[\s,;:()'"`]+/).map((word) => word.replace(/^\.\/|\.$/g, ''));
  const isPath = (word: string): boolean =>
    word.length < 300 &&
    /^[\w@.*{}[\]/-]+$/.test(word) &&
    /[\w*]{2}\.[a-z]\w{0,7}$|\w\/\**$|\/.*\.\w+$|file$/.test(word);
  return uniq(words.filter((word) => isPath(word) && !/^[a-z]*file$/.test(word)));
}

function dependenciesIn(text: string): string[] {
  const lists = [...text.matchAll(/depends[ _]on:? ([^;|)]{0,200})/gi)].map(([, list = '']) => list);
  return uniq(
    lists.flatMap((list) => list.split(/[\s,]+/).flatMap((word) => leadingTaskId(word, true)?.written ?? [])),
  );
}

const listedGlob = memoize((listed: string) => globMatcher([listed, `**/${listed}`]));

/** Whether the plan lists this file for the task: in full, by its last parts, by its folder or by a glob. */
export function listsFile({ files }: Pick<TaskRow, 'files'>, path: string): boolean {
  return files.some((listed) => {
    if (listed.includes('*')) return listedGlob(listed)(path);
    if (listed.endsWith('/')) return `/${path}`.includes(`/${listed}`);
    return path.endsWith(listed) && (path.length === listed.length || path.at(-listed.length - 1) === '/');
  });
}
