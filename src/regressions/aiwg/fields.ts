/* A model writes aiwg's files from templates, and their shapes vary. These read what is there and ignore the rest. */
import { valueAt } from '../../core/plain-data.js';
import { forwardSlashes } from '../../sources/files/paths.js';

const absent = new Set<unknown>([undefined, null, '', 'null', '~']);

/** The value at the first of these dotted paths that has one. */
export function firstValueAt(data: unknown, ...paths: string[]): unknown {
  return paths.map((path) => valueAt(data, path.split('.'))).find((value) => !absent.has(value));
}

export function textAt(data: unknown, ...paths: string[]): string | undefined {
  const value = firstValueAt(data, ...paths);
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined;
}

export function listAt(data: unknown, ...paths: string[]): unknown[] {
  const value = firstValueAt(data, ...paths);
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

/** Paths as reports spell them. One that leads out of the project is left out. */
export function pathsAt(data: unknown, ...paths: string[]): string[] {
  return paths
    .flatMap((path) => listAt(data, path))
    .flatMap((item) => (typeof item === 'string' ? forwardSlashes(item.trim()).replace(/^\.\//, '') : []))
    .filter((path) => path !== '' && !/^(?:\/|\w:)|(?:^|\/)\.\.(?:\/|$)/.test(path));
}

export function shaAt(data: unknown, ...paths: string[]): string | undefined {
  return /\b[0-9a-f]{7,64}\b/i.exec(textAt(data, ...paths) ?? '')?.[0].toLowerCase();
}

/** An ISO date or time, in seconds since the epoch. Without a zone it is UTC, so that no machine's clock matters. */
export function timeAt(data: unknown, ...paths: string[]): number | undefined {
  const [, day, clock = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?)?/i.exec(
      textAt(data, ...paths) ?? '',
    ) ?? [];
  const time = Date.parse(`${day ?? ''}T${clock}${zone.toUpperCase()}`);
  return Number.isNaN(time) ? undefined : time / 1000;
}
