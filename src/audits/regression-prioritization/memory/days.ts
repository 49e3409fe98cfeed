export const secondsPerDay = 86_400;

/** Both times are in seconds since the epoch. */
export function daysBetween(earlier: number, later: number): number {
  return (later - earlier) / secondsPerDay;
}

/** "3 hours", "12 days", "2.5 years". */
export function describeHours(hours: number): string {
  if (hours < 1) return 'under an hour';
  if (hours < 1.5) return '1 hour';
  if (hours < 48) return `${Math.round(hours)} hours`;
  return hours < 730 * 24 ? `${Math.round(hours / 24)} days` : `${(hours / 24 / 365).toFixed(1)} years`;
}
