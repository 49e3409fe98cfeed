import type { Analysis } from '../analysis.js';
import type { PlacedSuppression } from '../coverage.js';
import type { Problem } from './problems.js';

type Marker = Pick<Problem, 'path' | 'line' | 'id' | 'key'> & { reason: string };

/** Suppressions and exemptions that can go, or that give no reason. */
export function markerProblems({ suppressions, exemptions }: Analysis): Problem[] {
  return [
    ...suppressions.map((marker) => problemWith('suppression', { ...marker, path: marker.spec }, whyNeedless(marker))),
    ...exemptions.map((marker) =>
      problemWith('exemption', marker, marker.isNeeded ? undefined : 'no test here would be reported without it'),
    ),
  ].filter((problem) => problem !== undefined);
}

function whyNeedless({ criterion }: PlacedSuppression): string | undefined {
  if (!criterion) return 'this spec does not define it';
  return criterion.credits[0] && `\`${criterion.credits[0].link.path}\` tests it`;
}

function problemWith(noun: string, marker: Marker, needless: string | undefined): Problem | undefined {
  const { path, line, id, key, reason } = marker;
  if (needless) {
    const message = id
      ? `The ${noun} of ${id} is no longer needed: ${needless}. Remove it.`
      : `This ${noun} names no criterion, so it does nothing. Add an id and a reason, or remove it.`;
    return { path, line, id, key, rule: `unneeded-${noun}`, level: 'notice', message };
  }
  if (reason) return undefined;
  const message = `The ${noun} of ${id} gives no reason. Add one after the id.`;
  return { path, line, id, key, rule: `${noun}-without-reason`, level: 'warning', message };
}
