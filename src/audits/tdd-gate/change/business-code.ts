import { posix } from 'node:path';
import { belongsToTests, isGenerated, isSourceFile, isVendored } from '../../../sources/files/file-kinds.js';

const sidelines =
  /(^|\/)(\.[^/]+|docs?|(web)?site|examples?|samples?|demos?|bench(marks?)?|scripts?|tools|hack|(?<!src\/)bin|sandbox|playgrounds?|research|experiments?|notebooks?|migrations?|fixtures?|mocks?|stories|types|typings)\//i;
const setUp =
  /(\.(d\.[cm]?ts|config\.\w+|conf\.js|stories\.\w+|sh|bash|sql)|(^|\/)(setup|noxfile|conf|[gG]ulpfile|Gruntfile|\.[^/]+)\.\w+)$/;

/** Source that ships, as opposed to tests, examples, tooling and declarations. */
export function isBusinessCode(path: string): boolean {
  if (!isSourceFile(path) || belongsToTests(path) || isVendored(path) || isGenerated(path)) return false;
  return !sidelines.test(path) && !setUp.test(path);
}

/** What a source file and its test file have in common: `cart` for `src/cart.ts` and for `tests/test_cart.py`. */
export function topicOf(path: string): string {
  const name = posix.basename(path).replace(/\..*/, '');
  const topic = /^(index|__init__|mod|main)$/.test(name) ? posix.basename(posix.dirname(path)) : name;
  return topic
    .replace(/^test_|[_-](test|spec)$|(Tests?|Spec)$/, '')
    .replace(/[-_]/g, '')
    .toLowerCase();
}

export function declaresRefactoring(title: string): boolean {
  return /^refactor(?:ing)?(?:\([^()]*\))?!?:/i.test(title);
}
