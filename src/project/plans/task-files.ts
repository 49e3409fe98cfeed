/* The files that a task names, and which of them are certainly missing. In doubt, a file is not missing. */
import { posix } from 'node:path';
import { memoize, uniq } from 'es-toolkit';
import { append, groupBy } from '../../core/collections.js';
import { withoutHtmlComments } from '../../core/wording.js';
import { globMatcher } from '../../sources/files/globs.js';
import { isMarkdown, isSourceFile, isTestFile, roleOf, testSubjectOf } from '../roles.js';
import { keywordsOf, overlapCoefficient, type Keywords } from '../words.js';
import type { ClaimedTask } from './claimed-tasks.js';

/** The task takes files away, leaves a choice, or was closed without being done. */
const promisesNoFile =
  /\b(?:delet|remov|renam|replac|deprecat|consolidat|supersed|obsolet|descop|defer|cancel|abandon|retir|elimin|supprim|entfern)\w*|\b(?:drop(?:s|ped|ping)?|mov(?:e[sd]?|ing)|migrat(?:e[sd]?|ing)|merg(?:e[sd]?|ing)|split|inlined?|folded|convert(?:ed)?|clean(?:ed)? ?up|purge|prune|skip(?:ped)?|n\/a|optional(?:ly)?|instead|no longer|no-op|not (?:needed|required|applicable|exist|created?|implemented|done)|(?:do not|don't|never) (?:add|create)|(?:if|as|when|where) (?:\w+ ){0,2}(?:needed|necessary|required|applicable|present|exists?|missing|any)|covered (?:by|in)|already|absent|absence|gone|unused|dead|legacy|temporar\w+|scratch|throwaway|or (?:similar|equivalent)|(?:other|another|separate|upstream|external) repo\w*|(?:git)?ignored?|generated?)\b|~~|→|->|削除|删除|刪除|移除|移動|移动|重命名|廃止|不要|スキップ|삭제|제거|удал|lösch/i;
/** What stands directly before the place where the work goes. Any other name may be only a model or a remark. */
const leadsToPlace =
  /(?:\b(?:add|create|write|implement|update|extend|edit|modify|in|into|to|at|under|and|files?|tests?|module|component|T-?\d+)|^|[,:(|\]—–-]|\d\.?|[^\0-\x7f])[\s`'"*]*$/i;
const leadsToExample =
  /(?:\b(?:e\.g|such as|for (?:example|instance)|similar to|as in|same as|(?:pattern|precedent) (?:from|of)|based on|mirror\w*)\b|例えば|例如|参照|参考)[^;)\n]*$/i;
/** These words have other uses too, so they only keep a file from being called missing. */
const mayLeadToExample = /\b(?:eg|i\.e|like|example|similar|pattern|follow\w*|see|or)\b[^;)\n]*$/i;
const leadsToChoice = /^[`'"*)\s,]*(?:or\b|etc\b|pattern\b|または|或)/i;
const isPlaceholder =
  /[<>{}*$%…~\\]|\.\.|^\/|^[\w-]+(?:\.[\w-]+)+\/|(?:^|[/_.-])(?:x{2,}\d*|n{3,}|yyyy\w*|timestamp|foo|bar|baz|my\w*|your\w*|some\w*|name|example|sample)(?=$|[/_.-])|path\/to|(?:^|\/)\[[^/]*\][^/]*$/i;
const usualTopFolder = /^(?:src|lib|app|tests?|__tests__|spec|e2e|docs|scripts|cmd|internal|pkg)$/;
/** Only its folder tells such a file from others of its name. */
const isCommonName = /^(?:index|page|route|layout|main|mod|init|migration|readme)$/;

/** The paths that a task names, without examples. Unlike `pathsIn`, it keeps what a framework's routes hold, such as `app/(shop)/[id]/page.tsx`. */
export function namedPaths(source: string): { path: string; before: string; after: string }[] {
  const found = source.matchAll(/(?:[\w@.*{}<>[\]$%~…\\:/-]|(?<=\/)\(\.{0,3}[\w-]*\)(?=\/)){3,300}/g);
  return [...found].flatMap(({ 0: word, index }) => {
    const path = word.replace(/^(?:\*\*|\.\/)+|(?:::[\w:.]+|:[\d,:-]+)?[.:*\]]*$/g, '').replace(/^\[(?![^/]*\]\/)/, '');
    const [before, after] = [source.slice(Math.max(0, index - 120), index), source.slice(index + word.length)];
    return /[\w*\]]\.[a-z]\w{0,7}$/.test(path) && !path.includes(':') && !leadsToExample.test(before)
      ? { path, before, after }
      : [];
  });
}

/** A project's files, by the ways in which a plan may name them. */
export class FileFinder {
  readonly #byStem: Map<string, string[]>;
  readonly #byKind = memoize((stem: string) => new Set(this.#byStem.get(stem)?.map((path) => kindOf(path, stem))));
  readonly #byFolder = memoize(() => this.#indexBy((path) => path.split('/').slice(0, -1)));
  readonly #byWord = memoize(() => this.#indexBy(wordsOf));

  constructor(private readonly paths: readonly string[]) {
    this.#byStem = groupBy(paths, looseNameOf);
  }

  /** By its whole path, or by a path that starts in a package or above the project. */
  find(named: string): string[] {
    if (named.includes('*')) return this.paths.filter(globMatcher([named, `**/${named}`]));
    const alike = this.#byStem.get(looseNameOf(named)) ?? [];
    if (alike.includes(named)) return [named];
    return alike.filter((path) => path.endsWith(`/${named}`) || (path.includes('/') && named.endsWith(`/${path}`)));
  }

  /** Also in another folder, case or language, or as a folder of that name. */
  hasAnythingLike(named: string): boolean {
    const stem = looseNameOf(named);
    if (this.#byKind(stem).has(kindOf(named, stem))) return true;
    if (isTestFile(named)) return false;
    const asFolder = `/${named.replace(/\.\w+$/, '')}/`;
    return (
      this.#byFolder()
        .get(posix.basename(asFolder))
        ?.some((path) => `/${path}`.includes(asFolder)) === true ||
      (isCommonName.test(stem) && this.#byStem.has(looseNameOf(posix.dirname(named))))
    );
  }

  hasFolder(name: string): boolean {
    return this.#byFolder().has(name);
  }

  /** The work may have gone into a file whose name shares half of its words with the promised one. */
  mayReplace(promised: string): boolean {
    const words = wordsOf(promised);
    const isAlike = (path: string): boolean =>
      kindOf(path) === kindOf(promised) && overlapCoefficient(wordsOf(path), words) >= 0.5;
    return words.some((word) => this.#byWord().get(word)?.some(isAlike));
  }

  #indexBy<Key>(keysOf: (path: string) => readonly Key[]): Map<Key, string[]> {
    const index = new Map<Key, string[]>();
    for (const path of this.paths) for (const key of keysOf(path)) append(index, key, path);
    return index;
  }
}

/** The same for files that can stand for one another. */
function kindOf(path: string, stem = ''): string {
  return [isTestFile(path), isMarkdown(path), isCommonName.test(stem) && looseNameOf(posix.dirname(path))].join();
}

function wordsOf(path: string): Keywords {
  const { dir, base } = posix.parse(path);
  const name = isCommonName.test(looseNameOf(path)) ? posix.basename(dir) : base.replace(/\..*/, '');
  return keywordsOf(name.replace(/^test_|[_-](?:test|spec)$|Tests?$/, ''));
}

/** A file's name without its extension, its test marker, its number, its case and its separators. */
function looseNameOf(path: string): string {
  return testSubjectOf(posix.basename(path).replace(/^\d+[_-]/, ''));
}

export interface ProjectFiles {
  head: FileFinder;
  /** The paths that the change adds, edits or removes, under their old names too. */
  changed: FileFinder;
  /** The project is a folder of a larger repository, in which a plan may name other folders. */
  isSubfolder: boolean;
}

export function missingFiles(task: ClaimedTask, project: ProjectFiles): string[] {
  // No reader sees an HTML comment, so it excuses nothing. One that accepts the warning is listed as such.
  const [source = '', previousSource] = [task.source, task.previousSource].map(
    (text) => text && withoutHtmlComments(text),
  );
  const prose = source.replace(/^[ \t]*(```|~~~)[^]*?^[ \t]*\1/gm, '');
  // A file may be called `remove-item.ts`.
  const words = prose.replace(/[\w./-]+/g, (word) => (/[/_]/.test(word) && /\.\w/.test(word) ? '' : word));
  // A remark that comes with the tick usually says what was done instead.
  const hasRemark = previousSource !== undefined && keywordsOf(source).length > keywordsOf(previousSource).length + 1;
  if (task.action !== 'ticked' || hasRemark || promisesNoFile.test(words)) return [];
  const promised = namedPaths(prose).filter(
    ({ path, before, after }) =>
      isCheckable(path, project) &&
      leadsToPlace.test(before) &&
      !mayLeadToExample.test(before) &&
      !leadsToChoice.test(after),
  );
  const { head, changed } = project;
  return uniq(promised.map(({ path }) => path)).filter(
    (path) => !head.hasAnythingLike(path) && !changed.hasAnythingLike(path) && !changed.mayReplace(path),
  );
}

function isCheckable(path: string, { head, isSubfolder }: ProjectFiles): boolean {
  if (isPlaceholder.test(path) || roleOf(path) === 'derived' || !(isSourceFile(path) || isMarkdown(path))) return false;
  // `Node.js` is no file, and `React/Next.js` no path.
  const [top = '', second] = path.split('/');
  if (second === undefined) return false;
  return head.hasFolder(top) || (!isSubfolder && usualTopFolder.test(top));
}
