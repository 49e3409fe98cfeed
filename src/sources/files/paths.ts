/* Paths with forward slashes. A folder is a prefix: empty for the project's root, and otherwise ending in a slash. */

export function forwardSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Whether two paths may name one file from different folders, as `cart.ts` and `src/cart.ts` may. */
export function oneEndsWithOther(a: string, b: string): boolean {
  return a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}

export function parentOf(folder: string): string {
  return folderOf(folder.slice(0, -1));
}

/** The folder and those above it, nearest first. */
export function upwardsFrom(folder: string): string[] {
  const folders = [folder];
  for (let current = folder; current !== ''; folders.push(current)) current = parentOf(current);
  return folders;
}

/** Where a relative path leads, with no trailing slash. A way out of the project keeps its `..`, and so finds no file. */
export function resolvePath(folder: string, way: string): string {
  const steps: string[] = [];
  for (const step of `${folder}${way}`.split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.' && step !== '') steps.push(step);
  }
  return steps.join('/');
}

export function asFolder(path: string): string {
  return path === '' ? '' : `${path}/`;
}
