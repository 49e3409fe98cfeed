import { escapeRegExp, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';

const featureNumber = /(?:\b(?:specs?|feature|increment)[ /#-]?|(?:\bf|[(/]|^)(?=\d{3}))(\d{1,4})(?![\da-z]|\.\d)/gm;

/** Finds the plans that a text names. */
export class PlanNames<Plan extends { name: string }> {
  /** Only by their whole names, in lower-case text. */
  readonly spelledOutIn: (text: string) => Plan[];
  readonly #findSlugs: (text: string) => Plan[];
  readonly #byNumber: Map<number, Plan[]>;

  constructor(plans: readonly Plan[]) {
    this.#byNumber = groupBy(plans, ({ name }) => Number(/^f?(\d+)-/i.exec(name)?.[1] ?? -1));
    this.spelledOutIn = nameFinder(plans, (name) => (name.includes('-') ? name : undefined));
    this.#findSlugs = nameFinder(plans, (name) => /^\d+-(.+-.+)/.exec(name)?.[1]);
  }

  /** By `002-cart`, by `Spec 002`, `feat(002)` or `F002`, or by a slug of several words. */
  namedIn(text: string): Plan[] {
    const lowered = text.toLowerCase();
    const byName = this.spelledOutIn(lowered);
    if (byName.length > 0) return byName;
    // The second half of "T004/006" is a task.
    const numbers = [...lowered.replace(/\bt-?\d+[a-z]?(?:\/\d+)+/g, '').matchAll(featureNumber)];
    const byNumber = uniq(numbers.flatMap(([, digits]) => this.#byNumber.get(Number(digits)) ?? []));
    return byNumber.length > 0 ? byNumber : this.#findSlugs(lowered);
  }
}

/** Searches lower-case text for all the names at once, the longest first. */
function nameFinder<Plan extends { name: string }>(
  plans: readonly Plan[],
  keyOf: (name: string) => string | undefined,
): (text: string) => Plan[] {
  const byKey = groupBy(plans, ({ name }) => keyOf(name.toLowerCase()));
  const keys = [...byKey.keys()].filter((key) => key !== undefined).sort((a, b) => b.length - a.length);
  const anyKey = new RegExp(`(?<![a-z\\d])(?:${keys.map(escapeRegExp).join('|') || '(?!)'})(?![a-z\\d])`, 'g');
  return (text) => uniq(text.match(anyKey) ?? []).flatMap((key) => byKey.get(key) ?? []);
}
