import type { Hunk } from '../../core/line-diff.js';
import { isDependencyFile, isSettingsFile } from '../../project/roles.js';
import { isCode, withoutSpaces } from '../history/lines.js';
import { canRegress, hunksOf, type FilePatch } from '../history/patch.js';
import type { Category, CategorySign } from './categories.js';

/** Code that a fix of some category has more of afterwards. */
interface FixSign {
  category: Category;
  strength: number;
  what: string;
  pattern: RegExp;
}

const additions: FixSign[] = [
  {
    category: 'null_undefined_access',
    strength: 0.72,
    what: 'a check for a missing value',
    pattern:
      /\w\?\.[\w[(]|\?\?|[!=]==? ?(?:null|undefined|NULL|nullptr|'undefined')|(?<!err )[!=]= nil|\bis (?:not )?None\b|\b(\w{1,40}) && \1(?:\.|->)/g,
  },
  {
    category: 'null_undefined_access',
    strength: 0.4,
    what: 'a guard',
    pattern: /\bif (?:\(![\w.>-]{1,60}\)|not [\w.]{1,60}:)/g,
  },
  {
    category: 'null_undefined_access',
    strength: 0.55,
    what: 'an early exit for a missing value',
    pattern: /\bif (?:\(![\w.>-]{1,60}\) ?\{?|not [\w.]{1,60}:)\s{0,40}(?:return|continue)\b/g,
  },
  {
    category: 'type_mismatch',
    strength: 0.5,
    what: 'a type check or conversion',
    pattern:
      /\btypeof\b|\bisinstance\(|Array\.isArray|\b(?:Number|String|Boolean|parseInt|parseFloat|str|int|float)\(|\.(?:toString|encode|decode)\(/g,
  },
  {
    category: 'race_condition',
    strength: 0.55,
    what: 'a lock or a wait',
    pattern: /mutex|\b\w{0,30}_lock\(|\.R?[lL]ock\(|\bsynchronized\b|\batomic|\bwith [\w.]{0,40}lock\b/g,
  },
  {
    category: 'missing_validation',
    strength: 0.55,
    what: 'a refusal of bad input',
    pattern:
      /\bthrow new \w{0,40}|\braise \w{0,40}(?:Error|Exception|Invalid\w{0,30})\(|return -?EINVAL|\b(?:validate|sanitize|isValid|is_valid)\w{0,30}\(/g,
  },
  {
    category: 'resource_leak',
    strength: 0.55,
    what: 'a release',
    pattern:
      /(?:\b|_)(?:free|f?close|Close|destroy|dispose|release|unref|uninit|unsubscribe|clearTimeout|clearInterval|remove(?:Event)?Listener)\(|\bfinally\b/g,
  },
  {
    category: 'missing_error_handling',
    strength: 0.72,
    what: 'an error handler',
    pattern: /\bcatch ?[({]|\bexcept\b|\brescue\b|\bif \(?err(?:or)?\b|\.on(?:ce)?\(['"]error|\bsuppress\(/g,
  },
];

const ownVersion = /^\s*"?version"?\s*[:=]/;
const mostLines = 400;
const longestLine = 300;
/** In a longer fix, any of the additions is likely to turn up by chance. */
const focusedLines = 4;

/** What a fix's patch says of its fault. */
export function diffSigns(files: readonly FilePatch[]): CategorySign[] {
  const product = files.filter(({ path }) => canRegress(path));
  if (product.length === 0) return [];
  const kindSign = signOfFileKinds(product);
  if (kindSign) return [kindSign];

  const hunks = product.filter(({ path }) => !isDependencyFile(path)).flatMap(hunksOf);
  const codeOf = (side: 'added' | 'removed'): string[] =>
    hunks
      .flatMap((hunk) => hunk[side].slice(0, mostLines))
      .slice(0, mostLines)
      .map((line) => line.slice(0, longestLine))
      .filter(isCode);
  const added = codeOf('added');
  const removed = codeOf('removed');
  if (added.length + removed.length === 0) return [];

  const focus = Math.min(1, Math.sqrt(focusedLines / Math.max(1, added.length)));
  const [after, before] = [added.join('\n'), removed.join('\n')];
  const signs = additions
    .filter(({ pattern }) => (after.match(pattern)?.length ?? 0) > (before.match(pattern)?.length ?? 0))
    .map(({ category, strength, what }): CategorySign => ({
      category,
      strength: strength * focus,
      evidence: `adds ${what}`,
    }));
  if (hunks.some(shiftsBound))
    signs.push({ category: 'off_by_one', strength: 0.75 * focus, evidence: 'moves a bound by one' });
  if (hunks.some(addsAwait))
    signs.push({ category: 'race_condition', strength: 0.6 * focus, evidence: 'adds an await' });
  // Most faults that show no other sign are plain mistakes in the rules that the code follows.
  return [...signs, { category: 'logic_error', strength: 0.42, evidence: 'changes what the code does' }];
}

function signOfFileKinds(files: readonly FilePatch[]): CategorySign | undefined {
  const paths = files.map(({ path }) => path);
  if (paths.every((path) => /\.(?:d\.[cm]?ts|pyi)$/.test(path)))
    return { category: 'type_mismatch', strength: 0.85, evidence: 'changes only type declarations' };
  if (!paths.every((path) => isDependencyFile(path) || isSettingsFile(path))) return undefined;
  const changesVersion = (file: FilePatch): boolean =>
    hunksOf(file).some(({ added, removed }) =>
      [...added, ...removed].some((line) => /\d\.\d|[<>=]=\s?\d/.test(line) && !ownVersion.test(line)),
    );
  return files.some((file) => isDependencyFile(file.path) && changesVersion(file))
    ? { category: 'dependency_issue', strength: 0.8, evidence: 'changes only dependencies' }
    : { category: 'configuration_error', strength: 0.8, evidence: 'changes only settings' };
}

/** Whether a line was rewritten with nothing changed but what `strip` removes. */
function differsOnlyIn({ added, removed }: Hunk, strip: (line: string) => string): boolean {
  if (added.length !== removed.length) return false;
  return added.some((line, index) => {
    const [after = '', before = ''] = [line, removed[index] ?? ''].map((text) =>
      withoutSpaces(text.slice(0, longestLine)),
    );
    return after !== before && strip(after) === strip(before) && isCode(line);
  });
}

function shiftsBound(hunk: Hunk): boolean {
  return differsOnlyIn(hunk, (line) =>
    line.replace(/(?<=[<>])=|[+-]1(?![\d.])|(?<=\b(?:for\(\w{1,20}=|range\())[01]\b/g, ''),
  );
}

function addsAwait(hunk: Hunk): boolean {
  const awaits = (lines: string[]): number => lines.filter((line) => line.includes('await ')).length;
  return awaits(hunk.added) > awaits(hunk.removed) && differsOnlyIn(hunk, (line) => line.replaceAll('await', ''));
}
