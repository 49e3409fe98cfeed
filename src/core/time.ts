export const secondsPerDay = 86_400;

/** Both times are in seconds since the epoch. */
export function daysBetween(earlier: number, later: number): number {
  return (later - earlier) / secondsPerDay;
}
