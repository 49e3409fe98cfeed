import { code, fileLink, type Inline } from '../../report/document.js';

/** "42%", "0.7%", or a dash for what was not measured. */
export function percent(share: number | null | undefined): string {
  if (share === null || share === undefined) return '–';
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

/** "3 hours", "12 days", "2.5 years". */
export function describeHours(hours: number): string {
  if (hours < 1) return 'under an hour';
  if (hours < 1.5) return '1 hour';
  if (hours < 48) return `${Math.round(hours)} hours`;
  return hours < 730 * 24 ? `${Math.round(hours / 24)} days` : `${(hours / 24 / 365).toFixed(1)} years`;
}

export function testLabel(id: string, unmapped: boolean | undefined): Inline {
  return unmapped ? code(id) : fileLink(id);
}
