import picomatch from 'picomatch';
import { forwardSlashes } from './paths.js';

/** Matches project paths against glob patterns. A leading `!` excludes, and backslashes separate folders. */
export function globMatcher(patterns: readonly string[], { ignoreCase = false } = {}): (path: string) => boolean {
  const tidy = patterns.map(forwardSlashes).filter((pattern) => !/^!?$/.test(pattern));
  const ignore = tidy.filter(isExclusion).map((pattern) => pattern.slice(1));
  const matches = picomatch(
    tidy.filter((pattern) => !isExclusion(pattern)),
    { dot: true, nocase: ignoreCase, windows: false, ignore },
  );
  return (path) => matches(path);
}

/** `!(a|b)` is a pattern of its own, and no exclusion. */
export function isExclusion(pattern: string): boolean {
  return /^!(?!\()/.test(pattern);
}
