import { posix } from 'node:path';
import { memoize, uniq } from 'es-toolkit';
import { append, countWhile, groupBy } from '../../../core/collections.js';
import { parseConventional } from '../../../project/commits/conventional.js';
import { PlanNames } from '../../../project/plans/plan-names.js';
import { folderOf, upwardsFrom } from '../../../sources/files/paths.js';
import { subjectOf } from '../../../sources/history/commits.js';
import { planFolder } from '../left-out.js';
import type { Work } from '../model.js';
import { allTasksOf, isFeature, isNumberedFeature, type TrackedPlan } from './plan-history.js';

/** A larger pull request, such as a release, holds the work of many features. */
export const mostCommitsOfOneFeature = 50;

/** Looks plans up by name, path and time, so that a commit is compared with a few of them and not with all. */
export class PlanIndex {
  /** Every path that a plan has had. */
  readonly paths: ReadonlySet<string>;
  /** The plans that are not a feature's. */
  readonly general: TrackedPlan[];
  readonly #byName: Map<string, TrackedPlan[]>;
  readonly #names: PlanNames<TrackedPlan>;
  readonly #byFolder = new Map<string, TrackedPlan[]>();
  readonly #byListedName = new Map<string, TrackedPlan[]>();
  readonly #oldestFirst: TrackedPlan[];
  readonly #above = memoize((folder: string) =>
    upwardsFrom(folder)
      .reverse()
      .flatMap((above) => this.#byFolder.get(above.slice(0, -1)) ?? []),
  );

  /** By landing, the features whose plans a pull request of several commits brought in. */
  readonly #started = new Map<string, TrackedPlan[]>();

  constructor(
    readonly plans: readonly TrackedPlan[],
    work: readonly Work[],
  ) {
    this.paths = new Set(plans.flatMap(({ paths }) => paths));
    this.general = plans.filter((plan) => !isFeature(plan));
    this.#byName = groupBy(plans, ({ name }) => name.toLowerCase());
    this.#names = new PlanNames(plans);
    this.#oldestFirst = plans.toSorted((a, b) => a.created.position - b.created.position);
    const landingAt = new Map(work.map(({ position, landing }) => [position, landing]));
    const landings = groupBy(work, ({ landing }) => landing);
    for (const plan of plans) {
      const landing = landingAt.get(plan.created.position) ?? '';
      const commits = new Set(landings.get(landing)?.map(({ sha }) => sha)).size;
      if (isFeature(plan) && commits > 1 && commits <= mostCommitsOfOneFeature) append(this.#started, landing, plan);
      for (const folder of uniq(plan.paths.flatMap((path) => planFolder(path) ?? [])))
        append(this.#byFolder, folder, plan);
      const listed = allTasksOf(plan).flatMap(({ task }) => task.files);
      for (const name of uniq(listed.map(lastLiteralName))) append(this.#byListedName, name, plan);
    }
  }

  namedIn(text: string): TrackedPlan[] {
    return this.#names.namedIn(text);
  }

  /**
   * In its subject, or its pull request's title or branch. A name of one word counts as a scope: `feat(cart)`. A name
   * with no number may also be a module's, so it gives way to the one feature whose plan the pull request brought in.
   */
  namedInHeadline({ message, pull, landing }: Work): TrackedPlan[] {
    const subject = subjectOf(message);
    const named = this.namedIn(`${subject}\n${pull?.title ?? ''}\n${pull?.branch ?? ''}`);
    const started = this.#started.get(landing) ?? [];
    if (started.length === 1 && !named.some(isNumberedFeature)) return started;
    return named.length > 0 ? named : this.#featuresCalled(parseConventional(subject)?.scope ?? '');
  }

  ofBranch(branch: string): TrackedPlan | undefined {
    if (branch === '') return undefined;
    const named = this.#names.spelledOutIn(branch.toLowerCase()).filter(isNumberedFeature);
    return named.at(-1) ?? this.#featuresCalled(posix.basename(branch)).at(-1);
  }

  /** The plans in whose folder a file lies. */
  holding(path: string): TrackedPlan[] {
    return this.#above(folderOf(path));
  }

  /** Includes every plan that lists one of the files, and perhaps others. */
  mayList(paths: readonly string[]): TrackedPlan[] {
    const names = uniq(paths.flatMap((path) => [...path.split('/'), '']));
    return uniq(names.flatMap((name) => this.#byListedName.get(name) ?? []));
  }

  /** The newest plans at that position, and the older ones that were still to be edited. */
  activeAt(position: number): TrackedPlan[] {
    const written = countWhile(this.#oldestFirst, ({ created }) => created.position <= position);
    const newest = this.#oldestFirst[written - 1]?.created.position;
    return this.#oldestFirst.filter(
      ({ created, lastEdited }, rank) =>
        rank < written && (created.position === newest || lastEdited.position >= position),
    );
  }

  #featuresCalled(name: string): TrackedPlan[] {
    return this.#byName.get(name.toLowerCase())?.filter(isFeature) ?? [];
  }
}

/** A name that every path which matches the listed file, folder or glob has. Empty where there is none. */
function lastLiteralName(listed: string): string {
  return listed.split('/').findLast((name) => name !== '' && !(listed.includes('*') && /[*{}[\]]/.test(name))) ?? '';
}
