/* The platforms, runtimes and modes that a change adds to CI. */
import { memoize } from 'es-toolkit';
import { linesOnlyIn } from '../../../project/code/compare/excuses.js';
import type { Edit } from '../../../project/code/edit.js';
import { tokenise } from '../../../project/words.js';
import { readCheckSettings } from '../../../runners/check-settings/settings.js';

/** What any condition or job may say. */
const general =
  /^(?:cfg|attr|not|any|all|and|unless|ignore|skip\w*|tests?|pytest|mark|run\w*|env\w*|get\w*|sys|process|platform|target|family|features?|version|info|name|reason|true|false|build|with|use[sd]?|for|the|enabled|disabled|assume|python|node|ruby|java|php|rust|linux|ubuntu|latest|github|actions)$/;

const buildConstraint = /^(?:\/\/go:build |#\[cfg\()/;

/**
 * Whether a test's condition names one. A test that stays out of a new place still runs wherever it did. So does one
 * whose build constraint the change also gives to the product.
 */
export function newPlaceFinder(settings: readonly Edit[], product: readonly Edit[]): (condition: string) => boolean {
  const places = memoize(() => {
    const jobs = settings.filter(({ path }) => /\.(?:ya?ml|sh)$|tox\.ini$/.test(path));
    const [before, after] = (['before', 'after'] as const).map((side) =>
      jobs.map((edit) => readCheckSettings(edit.path, edit[side])),
    );
    const codeOf = (files: typeof before = []): string =>
      files.flatMap(({ lines }) => lines.map(({ text }) => text)).join('\n');
    const runsOf = (files: typeof before = []): number => files.flatMap(({ runs }) => runs).length;
    // A target that was only built is new to the tests once they run on it.
    const known = new Set(runsOf(after) > runsOf(before) ? [] : namesIn(codeOf(before)));
    return new Set(namesIn(linesOnlyIn(codeOf(after), codeOf(before)).join('\n')).filter((name) => !known.has(name)));
  });
  const productLines = memoize(() => new Set(product.flatMap(({ before, after }) => linesOnlyIn(after, before))));
  // A string with a space in it is the reason, and no part of the condition.
  return (condition) =>
    (buildConstraint.test(condition) && productLines().has(condition)) ||
    namesIn(condition.replace(/"[^"]*"|'[^']*'/g, (text) => (text.includes(' ') ? '' : text))).some((name) =>
      places().has(name),
    );
}

function namesIn(text: string): string[] {
  return tokenise(text)
    .map((word) =>
      word
        .replace(/\d+$/, '')
        .replace(/^win$/, 'windows')
        .replace(/^(?:darwin|osx)$/, 'macos'),
    )
    .filter((word) => word.length > 2 && !general.test(word));
}
