/* The tasks that a change ticks or names. Only the plans that it touches or names are read. */
import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { readTexts, selectFiles } from '../../sources/files/file-tree.js';
import { globMatcher } from '../../sources/files/globs.js';
import { isMerge, subjectOf } from '../../sources/history/commits.js';
import { commitsOrNone, type Change, type Context } from '../context.js';
import { readChecklist } from './checklist.js';
import { isFeaturePlan, planName, usualPlan } from './find-plans.js';
import { PlanNames } from './plan-names.js';
import { readPlan } from './read-plan.js';
import { taskKey, mentionReader, namedIds, type TaskId } from './task-ids.js';

export interface PlanTask {
  plan: string;
  line: number;
  /** Undefined for a checkbox with no id or number. */
  id: TaskId | undefined;
  written: string;
  title: string;
  /** As written, with what is listed under it. */
  source: string;
  done: boolean;
}

export interface ClaimedTask extends PlanTask {
  action: 'ticked' | 'named';
  /** Its text at the base, where it had one. */
  previousSource?: string;
}

/** In a message's body, a task is often named only to say that it is left for later. */
const claimsInBody = /^[^\w\n]*(?:implement(?:s|ed)?|complete[sd]?|close[sd]?|finishe[sd]|tasks?(?= ?:))\b.*/gim;
const disclaims = /\b(?:not|except|later|next|remain\w*|defer\w*|follow-?up|pending|todo)\b/i;

/** `patterns` are the user's places for plans, if any. */
export async function findClaimedTasks(
  { files }: Pick<Context, 'files'>,
  change: Change,
  patterns: readonly string[] | undefined,
): Promise<ClaimedTask[]> {
  const isPlan = patterns
    ? globMatcher(patterns.map((pattern) => posix.normalize(pattern)))
    : (path: string): boolean => path === usualPlan || (path.endsWith('.md') && isFeaturePlan(path));
  const all = (await selectFiles(files, isPlan)).map(({ path }) => ({ path, name: planName(path) }));
  if (all.length === 0) return [];

  const changes = await change.changedFiles();
  const removed = new Map(
    changes.flatMap(({ path, status }) => (status === 'removed' && isPlan(path) ? [[planName(path), path]] : [])),
  );
  const touched = changes
    .filter(({ path, status }) => status !== 'removed' && isPlan(path))
    // An archived plan may differ too much to be seen as renamed.
    .map(({ path, previousPath, status }) => ({
      path,
      was: previousPath ?? (status === 'added' ? removed.get(planName(path)) : path),
    }));

  const said = await statementsOf(change);
  const named = new PlanNames(all).namedIn([...said.texts, said.branch].join('\n')).map(({ path }) => path);
  const general = all.length === 1 ? all : all.filter(({ path }) => path === usualPlan);
  const meant =
    [named, touched.map(({ path }) => path), general.map(({ path }) => path)].find((some) => some.length > 0) ?? [];

  const texts = await readTexts(files, uniq([...touched.map(({ path }) => path), ...meant]));
  const oldTexts = await readTexts(
    change.baseFiles,
    touched.flatMap(({ was }) => was ?? []),
  );
  const tasks = new Map([...texts].map(([path, text]) => [path, tasksIn(path, text)]));
  const ticked = touched.flatMap(({ path, was = '' }) =>
    newlyTicked(tasksIn(was, oldTexts.get(was) ?? ''), tasks.get(path) ?? []),
  );
  const isTicked = new Set(ticked.map(({ plan, line }) => `${plan} ${line}`));
  const mentioned = namedTasks(
    meant.flatMap((path) => tasks.get(path) ?? []),
    said,
  );
  return [
    ...ticked,
    ...mentioned.flatMap((task): ClaimedTask | [] =>
      isTicked.has(`${task.plan} ${task.line}`) ? [] : { ...task, action: 'named' },
    ),
  ];
}

interface Statements {
  texts: string[];
  branch: string;
}

async function statementsOf(change: Change): Promise<Statements> {
  const { title = '', body = '', branch = '' } = change.pullRequest ?? {};
  const messages = (await commitsOrNone(change)).flatMap((commit) => (isMerge(commit) ? [] : commit.message));
  const inBodies = [body, ...messages].flatMap((text) => text.match(claimsInBody) ?? []);
  return { texts: [title, ...messages.map(subjectOf), ...inBodies.filter((line) => !disclaims.test(line))], branch };
}

export function tasksIn(plan: string, text: string): PlanTask[] {
  if (text === '') return [];
  const items = new Map(readChecklist(plan, text).map((item) => [item.line, item]));
  const rows = readPlan(plan, text).tasks;
  if (rows.length === 0)
    return [...items.values()].map(({ line, done, source, ...item }) => ({
      plan,
      line,
      id: undefined,
      written: '',
      title: item.title(),
      source,
      done,
    }));
  const lines = text.split(/\r\n|\r|\n/);
  return rows.map(({ line, id, written, description, done }) => {
    const source = items.get(line)?.source ?? lines[line - 1] ?? '';
    return { plan, line, id, written, title: description, source, done };
  });
}

/** A task that was done already is known by its words, since a plan may be renumbered, or else by its id. */
function newlyTicked(before: readonly PlanTask[], after: readonly PlanTask[]): ClaimedTask[] {
  const idOf = ({ id }: PlanTask): string | undefined => id && taskKey(id);
  const [byTitle, byId] = [groupBy(before, ({ title }) => title), groupBy(before, idOf)];
  const titles = new Set(after.map(({ title }) => title));
  return after.flatMap((task): ClaimedTask | [] => {
    if (!task.done) return [];
    const sameTitle = byTitle.get(task.title) ?? [];
    const reworded = task.id && byId.get(idOf(task))?.find(({ title }) => !titles.has(title));
    const old = sameTitle.find((one) => task.id && idOf(one) === idOf(task)) ?? sameTitle.shift() ?? reworded;
    return old?.done ? [] : { ...task, action: 'ticked', previousSource: old?.source };
  });
}

/** An id that several of the plans use names none of them. */
function namedTasks(tasks: readonly PlanTask[], { texts, branch }: Statements): PlanTask[] {
  const withIds = tasks.filter((task): task is PlanTask & { id: TaskId } => task.id !== undefined);
  const mentionsIn = mentionReader(new Set(withIds.map(({ id }) => id.prefix)));
  const mentions = [...uniq(texts).flatMap((text) => mentionsIn(text)), ...mentionsIn(branch, true)];
  const found = mentions.map((mention) => namedIds(mention, withIds));
  const certain = new Set<PlanTask>(found.filter((own) => new Set(own.map(({ plan }) => plan)).size === 1).flat());
  return tasks.filter((task) => certain.has(task));
}
