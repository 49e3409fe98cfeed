import { chunk } from 'es-toolkit';
import { isSourceFile } from '../../sources/files/file-kinds.js';
import type { Git } from '../../sources/git/git.js';
import { readBlobs } from '../../sources/git/objects.js';
import type { TreeEntry } from '../../sources/history/history.js';
import type { Cache } from '../../state/cache.js';

export interface Measures {
  lines: number;
  /** The branches and loops in it: a cyclomatic complexity that needs no parser. */
  decisions: number;
  /** It is binary, or says that a program wrote it. */
  generated: boolean;
}

const cacheVersion = 1;
const blobsPerRead = 2000;
const decision = /\b(?:if|elif|for|while|case|catch|except|rescue)\b|&&|\|\|/g;
const commentLine = /^[ \t]*(?:\/\/|\/\*|\*|#).*$/gm;
const generatedNotice =
  /^\W{1,8}(?:@generated|(?:code|this file (?:is|was)) (?:auto-?|automatically )?generated\b|auto-?generated\b|generated (?:automatically|by)\b)/im;

/** By blob. One that the clone lacks is absent. */
export async function measureFiles(
  git: Git,
  cache: Cache,
  files: readonly TreeEntry[],
): Promise<Map<string, Measures>> {
  const known =
    (cache.read('file-measures', cacheVersion) as Map<string, Measures> | undefined) ?? new Map<string, Measures>();
  const unknown = files.filter(({ blob }) => !known.has(blob));
  for (const batch of chunk(unknown, blobsPerRead)) {
    const contents = await readBlobs(
      git,
      batch.map(({ blob }) => blob),
    );
    for (const { path, blob } of batch) {
      const content = contents.get(blob);
      if (content) known.set(blob, measure(path, content));
    }
  }
  const wanted = new Set(files.map(({ blob }) => blob));
  const measures = new Map([...known].filter(([blob]) => wanted.has(blob)));
  if (unknown.length > 0) cache.write('file-measures', cacheVersion, measures);
  return measures;
}

function measure(path: string, content: Buffer): Measures {
  if (content.subarray(0, 8000).includes(0)) return { lines: 0, decisions: 0, generated: true };
  const text = content.toString('latin1');
  return {
    lines: text.trimEnd().split('\n').length,
    decisions: isSourceFile(path) ? (text.replace(commentLine, '').match(decision)?.length ?? 0) : 0,
    generated: generatedNotice.test(text.slice(0, 500)),
  };
}
