import { count, shorten } from '../../../core/wording.js';
import {
  abridged,
  commitLink,
  details,
  link,
  status,
  table,
  type Block,
  type Inline,
  type Tone,
} from '../../../report/document.js';
import { subjectOf } from '../../../sources/history/commits.js';
import type { Flag } from '../assessment.js';
import type { MilestoneEntry, LeftOut, Milestone, PlaceInPlan } from '../model.js';
import type { MilestoneSource } from '../settings.js';

/* What the report on a repository and the report on a change both show. */

export const title = 'Corrective ratio';

export const nouns: Record<MilestoneSource, string> = {
  plan: 'milestone',
  milestone: 'milestone',
  tag: 'release',
  quarter: 'quarter',
};

export const flagTones: Record<Flag, Tone> = { healthy: 'good', watch: 'caution', red: 'bad', 'too-few': 'muted' };
const mostLeftOutShown = 200;

export function flagStatus(flag: Flag): Inline {
  return status(flagTones[flag], flag);
}

export function linked(label: string, place: PlaceInPlan | undefined): Inline {
  return place ? link({ kind: 'file', ...place }, label) : label;
}

export function milestoneName({ id, title, place }: Milestone): Inline[] {
  const name = title.replace(/ [([]Priority:.*/, '');
  return name === '' || name === id ? [linked(id, place)] : [linked(id, place), `: ${shorten(name, 40)}`];
}

export function nameInProse({ id }: Milestone): string {
  return id === 'unreleased' ? 'the unreleased work' : id;
}

export function commitTable(entries: readonly MilestoneEntry[]): Block {
  const rows = entries.map(({ work, verdict }) => [
    commitLink(work.sha),
    shorten(subjectOf(work.message), 110),
    verdict.reason,
  ]);
  return table(['Commit', 'Subject', 'Corrective because'], rows);
}

export function leftOutDetails(leftOut: readonly LeftOut[]): Block {
  const rows = leftOut
    .toReversed()
    .map(({ work, reason }) => [commitLink(work.sha), shorten(subjectOf(work.message), 110), reason]);
  return newestInFold(`${count(rows.length, 'commit')} left out of both counts`, rows, mostLeftOutShown, (some) => [
    table(['Commit', 'Subject', 'Left out because'], some),
  ]);
}

/** A fold of items that come newest first. Markdown and the terminal show only `most` of them, and say so. */
export function newestInFold<Item>(
  summary: string,
  items: Item[],
  most: number,
  blocksOf: (items: Item[]) => Block[],
): Block {
  const part = items.length > most ? ` (the newest ${most} here, all in the JSON)` : '';
  return abridged([details(summary + part, blocksOf(items.slice(0, most)))], [details(summary, blocksOf(items))]);
}
