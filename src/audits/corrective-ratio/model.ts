import type { Verdict } from '../../project/commits/verdict.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { MilestoneSource } from './settings.js';

/** The pull request or branch that brought some work in. */
export interface Pull {
  number?: number;
  title: string;
  branch: string;
  /** What a squash commit's body says besides the commits that it lists. */
  description?: string;
  milestone?: number;
}

/** One commit as its author made it. A squash merge stands for several. */
export interface Work {
  /** The commit in the history: its own, or the squash that holds it. */
  sha: string;
  /** That commit's place in the history, from 0 for the oldest. Unlike a time, no two commits share one. */
  position: number;
  /** When it was merged, in seconds since the epoch. */
  landedAt: number;
  message: string;
  squashed: boolean;
  /** How many commits share its SHA, and so its files. */
  parts: number;
  /** The same for all the work that reached the main line together: a pull request, a merge or a rebase. */
  landing: string;
  opensLanding: boolean;
  pull: Pull | undefined;
}

export interface PlaceInPlan {
  path: string;
  line: number;
  /** The last commit whose plan had it, where today's has not. */
  at?: string;
}

/** A plan's task or, in a GitHub milestone, a pull request. */
export interface MilestoneTask {
  id: string;
  description: string;
  /** Paths, folders and globs, as the plan gives them. */
  files: string[];

  dependsOn: string[];
  place?: PlaceInPlan;
  /** The position of the last commit that changed its wording. */
  rewordedAt?: number;
}

export interface MilestoneEntry {
  work: Work;
  verdict: Verdict;
  /** Empty where the commit names only the milestone. */
  tasks: MilestoneTask[];
  /** How a commit that names no task or milestone was placed. */
  placedBy?: PlacedBy;
  /** A fix to work that had already merged. Other fixes were made before the merge, as in review. */
  escaped?: boolean;
}

/** By the tasks that it or its pull request ticks, by the feature's name or branch, or by the feature's files. */
export type PlacedBy = 'ticks' | 'name' | 'files';

export interface Milestone {
  id: string;
  title: string;
  place?: PlaceInPlan;
  /** Most of its commits name no task or milestone, and were placed by other evidence. */
  isInferred?: boolean;
  /** Its number on GitHub. */
  number?: number;
  tasks: MilestoneTask[];
  /** Oldest first. */
  entries: MilestoneEntry[];
}

export interface LeftOut {
  work: Work;
  reason: string;
}

export interface Grouping {
  source: MilestoneSource;
  /** Says what the milestones were read from, to follow "from". */
  origin: string;
  /** In the plan's order, or oldest first. */
  milestones: Milestone[];
  leftOut: LeftOut[];
  /** What a reader needs to know to trust the counts. */
  remarks: string[];
  /** It has only the plans that the change under review adds to. */
  isOfChange?: boolean;
}

/** How many of the newest tags or quarters are still of interest. */
export const recentPeriods = 12;

/** Tags and quarters are only spans of time, so a high ratio there says nothing of a plan. */
export function isPeriod(source: MilestoneSource): boolean {
  return source === 'tag' || source === 'quarter';
}

export function hasEscaped({ escaped }: MilestoneEntry): boolean {
  return escaped === true;
}

export function isFix({ verdict }: MilestoneEntry): boolean {
  return verdict.corrective;
}

/** What describes the whole commit in the history: for a part of a squash, the title of its pull request. */
export function commitTitleOf({ parts, pull, message }: Work): string {
  return (parts > 1 && pull?.title) || subjectOf(message);
}
