import { uniq } from 'es-toolkit';
import { append } from '../../../core/collections.js';
import type { Feature } from '../features.js';
import { normaliseName, type NameMention } from '../../../project/specs/spec-names.js';

/** Finds the features that a name in a test file stands for. */
export class NameIndex {
  readonly #byName = new Map<string, Feature[]>();
  /** By the paths of their folders and their documents. */
  readonly #byPath = new Map<string, Feature>();
  readonly #byShortName = new Map<string, Feature[]>();
  readonly #byNumber = new Map<number, Feature[]>();

  constructor(features: readonly Feature[]) {
    for (const feature of features) {
      const name = normaliseName(feature.name);
      append(this.#byName, name, feature);
      const paths = new Set([...feature.entries.values()].map(({ spec }) => spec)).add(feature.root.replace(/\/$/, ''));
      for (const path of paths) this.#byPath.set(normaliseName(path), feature);
      for (const short of shortNamesOf(name)) append(this.#byShortName, short, feature);
      const number = /^(\d{1,4})-(?!\d\d-\d\d)/.exec(name)?.[1];
      if (number) append(this.#byNumber, Number(number), feature);
    }
  }

  /** `from` is the test file's path. */
  find({ name, form, file }: Pick<NameMention, 'name' | 'form' | 'file'>, from = ''): Feature[] {
    const exact = file && this.#atPath(file, from);
    if (exact) return [exact];
    if (form === 'file') return [];
    if (form === 'path') return this.#underSpecs(name.split('/'));
    if (/^\d+$/.test(name)) {
      // "Feature 1" more often counts things in the test than names the spec 001.
      const isSpecNumber = ((form === 'label' || form === 'tag') && name.length > 1) || name.startsWith('0');
      return (isSpecNumber ? this.#byNumber.get(Number(name)) : undefined) ?? [];
    }
    // A bare word is a name only where the text says so.
    if (form === 'slug' && !/[-\d]/.test(name)) return [];
    return this.#byName.get(name) ?? this.#byShortName.get(name) ?? [];
  }

  /** A path may start at the root, at a sub-project that holds the test, or above the root. */
  #atPath(file: string, from: string): Feature | undefined {
    const parts = file.split('/').filter((part) => !/^\.*$/.test(part));
    const folders = normaliseName(from).split('/').slice(0, -1);
    const readings = [
      parts,
      ...folders.map((_, up) => [...folders.slice(0, folders.length - up), ...parts]),
      ...parts.slice(2).map((_, cut) => parts.slice(cut + 1)),
    ];
    return readings.map((reading) => this.#byPath.get(reading.join('/'))).find(Boolean);
  }

  /** The features whose root ends in the most of these parts, counted from the first. */
  #underSpecs(parts: readonly string[]): Feature[] {
    for (let length = parts.length; length > 0; length--) {
      const ending = `/${parts.slice(0, length).join('/')}`;
      const named = (this.#byName.get(parts[length - 1] ?? '') ?? []).filter(({ root }) =>
        `/${normaliseName(root).replace(/\/$|\.\w+$/, '')}`.endsWith(ending),
      );
      if (named.length > 0) return named;
    }
    return this.find({ name: parts[0] ?? '', form: 'label' });
  }

  /** The features after which a test file or one of its folders is named, number and all. */
  ofPath(path: string): Feature[] {
    return normaliseName(path)
      .split('/')
      .map((part) => part.replace(/\..*|^test-|-test(?=\.)/g, ''))
      .flatMap((name) => (/\d/.test(name) ? (this.#byName.get(name) ?? []) : []));
  }
}

/** Whether the CE of AC-CE-004 can stand for this feature: its initials, one of its words, or its number. */
export function hasAlias(feature: Feature, alias: string): boolean {
  const wanted = alias.toLowerCase();
  const words = normaliseName(feature.name).split('-');
  if (/^\d+$/.test(wanted)) return Number(words[0]) === Number(wanted);
  const initials = words.flatMap((word) => (/^\d/.test(word) ? [] : word.charAt(0))).join('');
  return initials === wanted || (wanted.length > 2 && words.includes(wanted));
}

/** `012-cart-expiry-01KYRRM5` is also `cart-expiry` and `01KYRRM5`, and `CART-002-expiry` is also `CART-002`. */
function shortNamesOf(name: string): string[] {
  const [, stem = name, serial] = /^(.*)-(\d[a-z\d]{7,25})$/.exec(name) ?? [];
  const unnumbered = stem.replace(/^(?:\d+-)+/, '');
  const featureKey = /^(?:[a-z]+-){1,3}\d+(?=[-.])/.exec(name)?.[0];
  const unlabelled = name.replace(/^spec-|[-.](?:spec|requirements)$/, '');
  return uniq([stem, serial, unnumbered, featureKey, unlabelled]).filter(
    (short): short is string => short !== undefined && short !== name,
  );
}
