import { enumerate } from '../../../core/wording.js';
import { markKinds, type Problem } from './feature.js';
import type { Outline } from './sections.js';
import type { CriterionIndex } from './references.js';

const mark = /^gate: ?([\w-]+)\s*((?:(?:[\w-]{1,60}\/)?AC-?[\w.]{1,30}(?:, ?)?)*)[\s:—–\ufffd-]*(.*)$/is;

/** Puts people's marks on the criteria that they name. A mark in a criterion's own row needs no id. */
export function applyMarks(outlines: readonly Outline[], index: CriterionIndex, ignored: Problem[]): void {
  for (const { path, comments } of outlines) {
    for (const { line, text } of comments) {
      const [, name, ids = '', reason = ''] = mark.exec(text) ?? [];
      if (name === undefined) continue;
      const kind = markKinds.find((known) => known === name.toLowerCase());
      const inRow = index.all.filter((criterion) => criterion.path === path && criterion.line === line);
      const ignore = (why: string): number =>
        ignored.push({ path, line, message: `\`gate:${name}\` is ignored: ${why}.` });

      if (!kind) ignore(`the marks are ${enumerate(markKinds.map((known) => `\`gate:${known}\``))}`);
      else if (ids === '' && inRow.length === 0) ignore('it names no criterion');
      else if (reason === '') ignore('it gives no reason');
      else for (const criterion of ids ? index.namedIn(ids, { path, line }) : inRow) criterion.marks[kind] = reason;
    }
  }
}
