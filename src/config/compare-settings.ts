import { isEqual } from 'es-toolkit';
import { z } from 'zod';
import { isFields, type Fields } from '../core/plain-data.js';
import { chosenValue, classificationOf, fromBase, type StrictnessContext } from '../project/strictness.js';

/** One thing, as a change and its base have it. */
export interface Versions<Value> {
  own: Value;
  /** At the tip of the branch that the change is for. */
  base: Value;
  /** Where the change left that branch. It tells the change's edits from the branch's. */
  mergeBase: Value;
}

/** An edit that does not count for the change that makes it. */
export interface HeldEdit {
  keys: string[];
  loosens: boolean;
}

export interface Compared {
  /** The settings for which the change's own value does not count, with the value that does. */
  overrides: Fields;
  held: HeldEdit[];
}

/** The values are the schema's output, so that a missing key is compared as its default. */
export async function compareSettings(
  schema: z.ZodObject,
  versions: Versions<Fields>,
  comparison: StrictnessContext,
): Promise<Compared> {
  const compared: Compared = { overrides: {}, held: [] };
  for (const [key, setting] of Object.entries<z.core.$ZodType>(schema.shape)) {
    const values = mapVersions(versions, (fields) => fields[key]);
    if (isEqual(values.own, values.base)) continue;
    const { value, held } = await compareSetting(setting, values, comparison);
    if (!isEqual(value, values.own)) compared.overrides[key] = value;
    compared.held.push(...held.map(({ keys, loosens }) => ({ keys: [key, ...keys], loosens })));
  }
  return compared;
}

export function mapVersions<From, To>(versions: Versions<From>, convert: (value: From) => To): Versions<To> {
  return { own: convert(versions.own), base: convert(versions.base), mergeBase: convert(versions.mergeBase) };
}

async function compareSetting(
  setting: z.core.$ZodType,
  values: Versions<unknown>,
  comparison: StrictnessContext,
): Promise<{ value: unknown; held: HeldEdit[] }> {
  const classification = classificationOf(setting) ?? fromBase;
  if (classification instanceof z.ZodObject) {
    const groups = mapVersions(values, (value) => (isFields(value) ? value : {}));
    const { overrides, held } = await compareSettings(classification, groups, comparison);
    return { value: { ...groups.own, ...overrides }, held };
  }
  const { own, base, mergeBase } = values;
  const value = await chosenValue(classification, base, own, comparison);
  if (isEqual(value, own)) return { value, held: [] };
  // A change that has only fallen behind is held to the base's stricter value, and is not to blame.
  const isEdited = !isEqual(await chosenValue(classification, mergeBase, own, comparison), own);
  const loosens = !classification.isUnordered?.(base);
  const places = loosens && isFields(value) && isFields(own) ? differingKeys(value, own).map((key) => [key]) : [[]];
  return { value, held: isEdited ? places.map((keys) => ({ keys, loosens })) : [] };
}

function differingKeys(chosen: Fields, own: Fields): string[] {
  return Object.keys(chosen).filter((key) => !isEqual(chosen[key], own[key]));
}
