import type { MemorySettings } from '../settings.js';
import type { Regression } from './regression.js';

/** Applies what people have corrected in the config. Returns the names that fit no record. */
export function applyCorrections(records: readonly Regression[], corrections: MemorySettings['corrections']): string[] {
  const unknown: string[] = [];
  for (const [name, { category, 'false-alarm': falseAlarm }] of Object.entries(corrections)) {
    const wanted = name.toLowerCase();
    const record = records.find(
      ({ id, fixCommit }) => id.toLowerCase() === wanted || (wanted.length >= 7 && fixCommit?.startsWith(wanted)),
    );
    if (!record) {
      unknown.push(name);
      continue;
    }
    record.falseAlarm = falseAlarm ?? record.falseAlarm;
    if (category === undefined) continue;
    record.guessedCategory ??= record.category;
    Object.assign(record, { category, confidence: 1, evidence: ['corrected in the config'] });
  }
  return unknown;
}
