import type { Citation } from '../reading/test-digest.js';
import { clearLead } from './inference.js';
import { answersTo } from './name-index.js';
import type { Pools } from './pools.js';

const longestRange = 30;

/** FR-028-032 may be one id, criterion 32 of spec 28, or the criteria from 28 to 32. Only the specs can tell. */
export function spellOut(citation: Citation, pools: Pools): Citation[] {
  const [, stem = '', first = '', last = ''] = /^(\D+)(\d+)-(\d+)$/.exec(citation.id) ?? [];
  const [from, to] = [Number(first), Number(last)];
  if (first.length !== last.length || to <= from || to - from > longestRange) return [citation];

  const pool = pools.of(citation);
  const isOneId = pool.entries.some(({ feature }, position) => {
    if (pool.alias === undefined) return true;
    const fits = to === from + 1 || (pool.fit(citation).scores[position] ?? 0) >= clearLead / 2;
    return fits && answersTo(feature, pool.alias);
  });
  if (isOneId) return [citation];

  return Array.from({ length: to - from + 1 }, (_, index): Citation => {
    const number = from + index;
    return {
      ...citation,
      id: stem + String(number).padStart(first.length, '0'),
      key: citation.key.replace(/\d+-\d+$/, String(number)),
      scopedKey: undefined,
      range: number === from || number === to ? 'end' : 'inside',
    };
  });
}
