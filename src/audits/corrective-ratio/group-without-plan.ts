import { uniq } from 'es-toolkit';
import { append, getOrAdd } from '../../core/collections.js';
import type { ForgeMilestone } from '../../sources/forge/forge.js';
import { onlyFixesCi, reasons } from './left-out.js';
import type { MilestoneEntry, Grouping, LeftOut, Milestone, MilestoneTask } from './model.js';
import type { Releases } from './releases.js';

/** Work that has been judged, and the paths changed by the corrective part of it that touches CI. */
export interface ClassifiedWork {
  entries: readonly MilestoneEntry[];
  files: ReadonlyMap<string, string[]>;
}

const unreleased = 'unreleased';

export function groupByGitHubMilestone(classified: ClassifiedWork, known: readonly ForgeMilestone[]): Grouping {
  const { groups, leftOut } = distribute(classified, ({ work }) => work.pull?.milestone);
  const milestones = known.flatMap(({ number, title }): Milestone[] => {
    const pulls = new Map<number | undefined, MilestoneTask>();
    const entries = (groups.get(number) ?? []).map((entry) => {
      const { number: pull, title: description = '' } = entry.work.pull ?? {};
      const task = getOrAdd(pulls, pull, () => ({ id: `#${pull ?? ''}`, description, files: [], dependsOn: [] }));
      return { ...entry, tasks: [task] };
    });
    return entries.length === 0 ? [] : [{ id: title, title, number, tasks: [...pulls.values()], entries }];
  });
  return { source: 'milestone', origin: "GitHub's milestones", milestones, leftOut, remarks: [] };
}

export function groupByRelease(classified: ClassifiedWork, { names, byPosition, remarks }: Releases): Grouping {
  const { groups, leftOut } = distribute(classified, ({ work }) => byPosition[work.position] ?? unreleased);
  return {
    source: 'tag',
    origin: 'release tags',
    milestones: periods(uniq([...names, unreleased]), groups),
    leftOut,
    remarks,
  };
}

export function groupByQuarter(classified: ClassifiedWork): Grouping {
  const { groups, leftOut } = distribute(classified, ({ work }) => {
    const date = new Date(work.landedAt * 1000);
    return `${date.getUTCFullYear()}-Q${Math.floor(date.getUTCMonth() / 3) + 1}`;
  });
  return {
    source: 'quarter',
    origin: 'calendar quarters',
    milestones: periods([...groups.keys()].sort(), groups),
    leftOut,
    remarks: [],
  };
}

function distribute<Key>(
  { entries, files }: ClassifiedWork,
  keyOf: (entry: MilestoneEntry) => Key | undefined,
): { groups: Map<Key, MilestoneEntry[]>; leftOut: LeftOut[] } {
  const groups = new Map<Key, MilestoneEntry[]>();
  const leftOut: LeftOut[] = [];
  for (const entry of entries) {
    const { work, verdict } = entry;
    const key = keyOf(entry);
    if (key === undefined) continue;
    const paths = verdict.corrective ? files.get(work.sha) : undefined;
    if (paths && onlyFixesCi(work, paths, () => false)) leftOut.push({ work, reason: reasons.ciRepairWithoutTask });
    else append(groups, key, entry);
  }
  return { groups, leftOut };
}

function periods(ids: readonly string[], groups: ReadonlyMap<string, MilestoneEntry[]>): Milestone[] {
  return ids.flatMap((id) => {
    const entries = groups.get(id);
    return entries ? { id, title: id, tasks: [], entries } : [];
  });
}
