import { posix } from 'node:path';
import { memoize, uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { enumerateAsCode } from '../../../core/wording.js';
import { idGrammar } from '../../../project/specs/ids.js';
import type { Place } from '../../../report/change-facts.js';
import { markKinds, type GateCriterion, type DocumentProblem } from './feature.js';
import type { Outline } from './sections.js';

export const criterionIds = memoize(() => idGrammar(['AC']));

export function storyIdsIn(text: string): string[] {
  return text.toUpperCase().match(/\bUS-?[A-Z]{0,4}\d+/g) ?? [];
}

/** The module that a document of split work describes: its file's name, less the phase and the kind of document. */
export function moduleOf(path: string): string {
  const name = posix.basename(path).replace(/\.\w+$/, '');
  const kind = /^(p\d-)?((product-design|requirements|technical-(solution|design)|design|test-plan|pre-release)-)?/i;
  return name.replace(kind, '');
}

export function keyOf({ id }: Pick<GateCriterion, 'id'>): string | undefined {
  return criterionIds().find(id).at(-1)?.key;
}

/** Finds the criteria that a cell names: singly, in lists such as `AC-1, 2` or in ranges such as `AC-1..4`. */
export class CriterionIndex {
  readonly #byKey: Map<string | undefined, GateCriterion[]>;

  constructor(
    readonly all: readonly GateCriterion[],
    private readonly ignored: DocumentProblem[],
  ) {
    this.#byKey = groupBy(all, keyOf);
  }

  namedIn(cell: string, { path, line }: Place): GateCriterion[] {
    const ignore = (message: string): [] => {
      // With no criteria at all, the requirements are at fault and not each reference.
      if (this.#byKey.size > 0) this.ignored.push({ path, line, message });
      return [];
    };
    // AC-I1..I4 is AC-I1..4.
    const text = cell.replace(/(AC-([A-Z]{1,4})\d{1,4}\.\.)\2/g, '$1');
    const named = criterionIds()
      .find(text)
      .flatMap(({ id, key, scopedKey, start, range }) => {
        const candidates = this.#byKey.get(scopedKey ?? key) ?? this.#byKey.get(key);
        if (!candidates) return range === 'inside' ? [] : ignore(`\`${id}\` is not a criterion of this feature.`);
        if (candidates.length === 1) return candidates;
        const own =
          candidates.find((one) => text.endsWith(`${moduleOf(one.path)}/`, start)) ??
          candidates.find((one) => moduleOf(one.path) === moduleOf(path));
        return own ?? ignore(`Several modules define \`${id}\`. Name one, as in \`${candidates[0]?.id ?? id}\`.`);
      });
    return uniq(named);
  }
}

const mark = /^gate: ?([\w-]+)\s*((?:(?:[\w-]{1,60}\/)?AC-?[\w.]{1,30}(?:, ?)?)*)[\s:—–\ufffd-]*(.*)$/is;

/** Puts people's marks on the criteria that they name. A mark in a criterion's own row needs no id. */
export function applyMarks(outlines: readonly Outline[], index: CriterionIndex, ignored: DocumentProblem[]): void {
  for (const { path, comments } of outlines) {
    for (const { line, text } of comments) {
      const [, name, ids = '', reason = ''] = mark.exec(text) ?? [];
      if (name === undefined) continue;
      const kind = markKinds.find((known) => known === name.toLowerCase());
      const inRow = index.all.filter((criterion) => criterion.path === path && criterion.line === line);
      const ignore = (why: string): number =>
        ignored.push({ path, line, message: `\`gate:${name}\` is ignored: ${why}.` });

      if (!kind) ignore(`the marks are ${enumerateAsCode(markKinds.map((known) => `gate:${known}`))}`);
      else if (ids === '' && inRow.length === 0) ignore('it names no criterion');
      else if (reason === '') ignore('it gives no reason');
      else for (const criterion of ids ? index.namedIn(ids, { path, line }) : inRow) criterion.marks[kind] = reason;
    }
  }
}
