import { round } from 'es-toolkit';
import { shorten } from '../core/wording.js';
import type { Chart } from './document.js';
import { mermaidString } from './inert-text.js';

// Mermaid's own first colour is too pale to see on GitHub's light theme.
const style = `%%{init: {"xyChart": {"width": 800, "height": 320}, "themeVariables": {"xyChart": {"plotColorPalette": "#4493f8, #d1242f, #bf8700, #1a7f37, #8250df"}}}}%%`;

export function mermaidChart({ title, labels, axis, series }: Chart): string {
  const highest = Math.max(0, ...series.flatMap(({ values }) => values));
  return [
    style,
    'xychart-beta',
    `  title ${mermaidString(title)}`,
    `  x-axis [${distinctLabels(labels).join(', ')}]`,
    `  y-axis ${mermaidString(axis)} 0 --> ${round(highest * 1.1, 3) || 1}`,
    ...series.map(({ style, values }) => `  ${style} [${values.map((value) => round(value, 3)).join(', ')}]`),
  ].join('\n');
}

/** Mermaid draws equal labels as one category. */
function distinctLabels(labels: readonly string[]): string[] {
  const uses = new Map<string, number>();
  return labels.map((label) => {
    const quoted = mermaidString(shorten(label, 24));
    const use = (uses.get(quoted) ?? 0) + 1;
    uses.set(quoted, use);
    return use === 1 ? quoted : `${quoted.slice(0, -1)} (${use})"`;
  });
}
