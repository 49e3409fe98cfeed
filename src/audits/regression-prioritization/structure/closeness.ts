import type { StructuralSignal } from './signals.js';

/** From 0 to 1: how closely a test is tied to a change by the code's structure alone. */
export function closeness({ usage, importDistance, naming, coChange }: StructuralSignal): number {
  const byImports = importDistance === undefined ? 0 : 1 / importDistance;
  return 0.45 * Math.sqrt(usage) + 0.2 * byImports + 0.2 * naming + 0.15 * Math.sqrt(coChange);
}
