import { expect, it } from '@jest/globals';
import { codeUnitsIn } from '../../../../src/audits/regression-prioritization/structure/code-units.js';

const keysIn = async (path: string, text: string) =>
  (await codeUnitsIn(path, text)).slice(1).map(({ key, isLocal }) => (isLocal ? `(${key})` : key));

it.each([
  ['a.ts', 'export async function* load<T>(\n  a: T,\n): Items {\n  const b = 1;\n  if (a) {\n  }\n}', ['load']],
  ['a.ts', 'export const rate: Rate = 1;\ninterface Rate {}', ['rate', 'Rate']],
  [
    'a.ts',
    'class A {\n  static async of<T>(a) {}\n  get size() {}\n  #run = () => 1;\n}',
    ['A', '.of', '.size', '.run'],
  ],
  ['a.js', 'function a() {\n  const b = (c) => c;\n  proto.d = function () {};\n}', ['a', '(b)', '.d']],
  ['a.js', 'exports.a = 1;\nconst b = {\n  c(d) {\n  },\n  e: (f) => f,\n  g: 1,\n};', ['a', 'b', '.c', '.e']],
  ['line-item/index.js', 'module.exports = function () {};', ['lineItem']],
  ['tax.js', `import Rates from './rate-table.js';\nexport default class Vat {}`, ['Vat', '(Rates)', 'tax']],
  [
    'a.py',
    'from b import c as d\nLIMIT: int = 1\nclass E:\n    async def f(self):\n        g = 1',
    ['LIMIT', 'E', '.f', '(d)'],
  ],
  ['a.py', 'def a():\n    """\ndef b():\n    """\n    def c(): pass', ['a', '(c)']],
  ['a.go', 'type A struct {\n\tB int\n}\nfunc (a *A) C() {}\nfunc D[T any]() {}', ['A', '.C', 'D']],
  ['A.java', 'final class A {\n  int b = c();\n  @Override\n  Map<K, V[]> d(int e) {\n    f();\n  }\n}', ['A', 'd']],
])('splits %s: %j', async (path, text, keys) => {
  expect(await keysIn(path, text)).toEqual(keys);
});

it('gives each line to the innermost definition, and tells a member from a variable', async () => {
  const [, outer, inner] = await codeUnitsIn('a.js', 'class A extends B {\n  c() {\n    d.e(...f, "g");\n  }\n}');
  expect(outer?.mentions).toEqual(new Set(['class', 'A', 'extends', 'B']));
  expect(inner?.mentions).toEqual(new Set(['c', 'd', '.e', 'e', 'f']));
});

it.each(['a ', 'a.', '(', 'a as ', ' ', 'import a ', '<', '$'])('gets through a line of endless %j', async (text) => {
  const endless = text.repeat(5000);
  expect((await keysIn('a.ts', `class A {};\nlet b;\n${endless}\nimport ${endless}`))[0]).toBe('A');
});
