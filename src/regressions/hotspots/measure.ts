import { isSourceFile, saysItIsGenerated } from '../../project/roles.js';
import type { Git } from '../../sources/git/git.js';
import { readBlobs } from '../../sources/git/objects.js';
import type { TreeEntry } from '../../sources/history/history.js';
import type { Cache } from '../../state/cache.js';
import { fileKey, KeyedCache } from '../../state/keyed-cache.js';

export interface FileMeasures {
  lines: number;
  /** The branches and loops in it: a cyclomatic complexity that needs no parser. */
  decisions: number;
  /** It is binary, or says that a program wrote it. */
  generated: boolean;
}

const decision = /\b(?:if|elif|for|while|case|catch|except|rescue)\b|&&|\|\|/g;
const commentLine = /^[ \t]*(?:\/\/|\/\*|\*|#).*$/gm;

/** By path. A file that the clone lacks is absent. */
export async function measureFiles(
  git: Git,
  cache: Cache,
  files: readonly TreeEntry[],
): Promise<Map<string, FileMeasures>> {
  const known = new KeyedCache<FileMeasures>(cache, 'file-measures');
  const measures = await known.of(files, fileKey, async (missing) => {
    const contents = await readBlobs(
      git,
      missing.map(({ blob }) => blob),
    );
    return missing.map(({ path, blob }) => {
      const content = contents.get(blob);
      return content && measure(path, content);
    });
  });
  known.save();
  return new Map([...measures].map(([{ path }, measured]) => [path, measured]));
}

function measure(path: string, content: Buffer): FileMeasures {
  if (content.subarray(0, 8000).includes(0)) return { lines: 0, decisions: 0, generated: true };
  const text = content.toString('latin1');
  return {
    lines: text.trimEnd().split('\n').length,
    decisions: isSourceFile(path) ? (text.replace(commentLine, '').match(decision)?.length ?? 0) : 0,
    generated: saysItIsGenerated(text),
  };
}
