/* What can be told of one line of a patch, without the rest of its file. */

const comment = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s)/;
const importLine = /^\s*(?:#\s*include\b|import\s|from\s+\S+\s+import\s|using\s|use\s)/;

/** Whether a line can change what a program does, unlike a comment, a blank line or a lone bracket. */
export function isCode(line: string): boolean {
  return /\w/.test(line) && !comment.test(line);
}

export function isImport(line: string): boolean {
  return importLine.test(line);
}

export function withoutSpaces(line: string): string {
  return line.replace(/\s+/g, '');
}

/** The same for a line however it is spaced or quoted. Undefined for comments, imports and lone brackets. */
export function lineKey(line: string): string | undefined {
  if (!isCode(line) || isImport(line)) return undefined;
  return withoutSpaces(line).replace(/[,;]$/, '').replaceAll('"', "'");
}
