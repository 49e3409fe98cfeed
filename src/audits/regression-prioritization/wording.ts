import { code, fileLink, type Inline } from '../../report/document.js';

/** "42%", "0.7%", or a dash for what was not measured. */
export function percent(share: number | null | undefined): string {
  if (share === null || share === undefined) return '–';
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

export function testLabel(id: string, unmapped: boolean | undefined): Inline {
  return unmapped ? code(id) : fileLink(id);
}
