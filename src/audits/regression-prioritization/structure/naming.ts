import { memoize, uniq } from 'es-toolkit';
import { append } from '../../../core/collections.js';
import { braunBlanquet, singular, tokenise } from '../../../project/words.js';
import { folderOf, nameOf } from '../../../sources/files/paths.js';

export interface NameMatch {
  /** From 0 to 1. */
  likeness: number;
  path: string;
  /** The test is named after the file, as `cart.test.ts` is after `cart.ts`. */
  isNamesake: boolean;
}

interface PathWords {
  path: string;
  name: string[];
  folders: string[];
}

const fillers = new Set(
  'test tests spec specs it case src source lib main java kotlin unit integration index init snapshots'.split(' '),
);
/** A word that very many changed files share singles none of them out. */
const mostFilesPerWord = 20;

/** What a file's importers are likely to call it: its name, or its folder's for an index file, in camel case. */
export function moduleNameOf(path: string): string {
  const name = nameOf(path.replace(/\/(index|__init__)(\.\w+)?$/, '')).replace(/\.\w+$/, '');
  return name.replace(/[-.](\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** Gives, for any path, the changed file that its name and folders are most like. */
export function nameMatcher(changedPaths: readonly string[]): (path: string) => NameMatch | undefined {
  const folderWords = memoize(namingWords);
  function describe(path: string): PathWords {
    const folders = folderWords(folderOf(path));
    const name = namingWords(nameOf(path).replace(/(\.[cm]?[jt]sx?)?\.\w+$/, ''));
    return { path, name: name.length > 0 ? name : namingWords(nameOf(folderOf(path).slice(0, -1))), folders };
  }

  const changedByWord = new Map<string, PathWords[]>();
  for (const changed of changedPaths.map(describe)) {
    for (const key of uniq([changed.name.join(''), ...changed.name, ...changed.folders.slice(-1)]))
      append(changedByWord, key, changed);
  }

  return (path) => {
    const { name, folders } = describe(path);
    const whole = name.join('');
    let best: NameMatch | undefined;
    for (const key of [whole, ...name, ...folders.slice(-1)]) {
      for (const changed of changedByWord.get(key)?.slice(0, mostFilesPerWord) ?? []) {
        const isNamesake = whole !== '' && whole === changed.name.join('');
        const inFolderOfThatName = folders.at(-1) === changed.name.join('');
        const byName = isNamesake ? 1 : Math.max(0.7 * braunBlanquet(name, changed.name), inFolderOfThatName ? 0.5 : 0);
        const likeness =
          0.75 * byName +
          0.25 * (folders.length + changed.folders.length === 0 ? byName : braunBlanquet(folders, changed.folders));
        if (likeness > (best?.likeness ?? 0)) best = { likeness, path: changed.path, isNamesake };
      }
    }
    return best;
  };
}

/** In lower case and singular, without the words that only say "source" or "test". */
function namingWords(text: string): string[] {
  return tokenise(text)
    .filter((word) => !fillers.has(word))
    .map(singular);
}
