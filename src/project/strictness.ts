/*
 * A change does not set the terms on which it is judged. Each setting of the config file says here whose value counts
 * when a change alters it: end its schema with, for example, `.register(strictness, higherIsStricter)`.
 */
import { difference, isEqual, union } from 'es-toolkit';
import { z } from 'zod';
import type { Fields } from '../core/plain-data.js';
import type { FileTree } from '../sources/files/file-tree.js';

export interface StrictnessContext {
  /** The change's files. */
  files: FileTree;
  /** The base's section, with its defaults. */
  section: Fields;
}

export interface Strictness {
  /** Takes the setting's own type of value, and a {@link StrictnessContext}. Call it through {@link chosenValue}. */
  choose: (base: never, own: never, comparison: never) => unknown;
  /** Whether to say only that the change's value waits for the merge, since it need not be the looser one. */
  isUnordered?: (base: unknown) => boolean;
}

export const strictness = z.registry<Strictness>();

/** The value that judges the change, or a promise of it. If that is not the change's own, the change is the looser. */
export function chosenValue(
  { choose }: Strictness,
  base: unknown,
  own: unknown,
  comparison: StrictnessContext,
): unknown {
  return choose(base as never, own as never, comparison as never);
}

/** Says where things are, so the change's own value counts. */
export const location: Strictness = { choose: (_: unknown, own: unknown) => own };

/** Has no bearing on whether a change passes. */
export const advisory: Strictness = location;

/** Says where evidence is. A change may move it, but not leave it out. */
export const evidenceLocation: Strictness = {
  choose: (base: unknown, own: unknown) => (own === undefined || isEqual(own, []) ? base : own),
};

/** Bears on the verdict, but no value is stricter than another. */
export const fromBase: Strictness = { choose: (base: unknown) => base, isUnordered: () => true };

/** A command that judges the change. Replacing it may loosen anything, and a first one is not yet trusted. */
export const command: Strictness = { ...fromBase, isUnordered: (base) => base === undefined };

export const higherIsStricter: Strictness = { choose: (base: number, own: number) => Math.max(base, own) };
export const lowerIsStricter: Strictness = { choose: (base: number, own: number) => Math.min(base, own) };

export function loosestFirst(...order: readonly unknown[]): Strictness {
  return { choose: (base: unknown, own: unknown) => (order.indexOf(own) < order.indexOf(base) ? base : own) };
}

export const onIsStricter = loosestFirst(false, true);

/** A list of what is checked. A change may add to it. */
export const longerIsStricter: Strictness = {
  choose: (base: string[], own: string[]) => [
    ...own.filter((entry) => !isExclusion(entry) || base.includes(entry)),
    ...base.filter((entry) => !isExclusion(entry) && !own.includes(entry)),
  ],
};

/** A list of what is excused. A change may take entries out, and neither adds nor alters one for itself. */
export const shorterIsStricter: Strictness = {
  choose: (base: unknown[], own: unknown[]) => [
    ...own.filter((entry) => isExclusion(entry) || base.some((other) => isEqual(entry, other))),
    ...base.filter((entry) => isExclusion(entry) && !own.includes(entry)),
  ],
};

/** A glob with a leading `!` counts the other way. */
function isExclusion(entry: unknown): boolean {
  return typeof entry === 'string' && entry.startsWith('!');
}

/** A mapping whose values are compared one by one. `unlisted` is what an absent key means. */
export function forEachKey(order: Strictness, unlisted: unknown): Strictness {
  return {
    choose(base: Fields, own: Fields, comparison: StrictnessContext) {
      const chosen = { ...own };
      for (const key of Object.keys({ ...base, ...own })) {
        const value = chosenValue(order, base[key] ?? unlisted, own[key] ?? unlisted, comparison);
        if (value !== (own[key] ?? unlisted)) chosen[key] = value;
      }
      return chosen;
    },
  };
}

type Globs = string[] | undefined;

/**
 * Globs for what an audit judges. They may follow files that move, but not drop one that the change still has.
 * `select` gives the files that the audit would judge with such globs.
 */
export function scope(select: (globs: Globs, comparison: StrictnessContext) => Promise<string[]>): {
  choose: (base: Globs, own: Globs, comparison: StrictnessContext) => Promise<Globs>;
} {
  return {
    async choose(base, own, comparison) {
      const [before, after] = [await select(base, comparison), await select(own, comparison)];
      if (difference(before, after).length === 0) return own;
      return difference(after, before).length === 0 ? base : union(before, after).map(asGlob);
    },
  };
}

function asGlob(path: string): string {
  return path.replace(/[*?[\]{}()]/g, '[$&]').replace(/^!/, '?');
}

/** How a setting is classified, or else the settings that it groups. Undefined if it is neither. */
export function classificationOf(schema: z.core.$ZodType): Strictness | z.ZodObject | undefined {
  const own = strictness.get(schema);
  if (own) return own;
  if (schema instanceof z.ZodObject) return schema;
  const wraps = schema instanceof z.ZodPrefault || schema instanceof z.ZodDefault || schema instanceof z.ZodOptional;
  return wraps ? classificationOf(schema.unwrap()) : undefined;
}
