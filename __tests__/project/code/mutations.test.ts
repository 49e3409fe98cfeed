import { describe, expect, it } from '@jest/globals';
import { applyMutation, findMutations } from '../../../src/project/code/mutations/find-mutations.js';
import { withSyntax } from '../../../src/project/code/parse.js';

const described = async (path: string, text: string) =>
  (await findMutations(path, text)).map(({ description }) => description.replaceAll('`', ''));

const braces = 'if (a >= 1) { throw new E(); } save(a * 2); return true;';
const samples: [path: string, text: string][] = [
  ['a.js', `function f(a) { ${braces} }`],
  ['a.ts', `const f = (a: number): boolean => { ${braces} };`],
  ['a.tsx', `class A { f(a: Array<number>) { ${braces} } }`],
  ['A.java', `class A { boolean f(List<Integer> a) { ${braces} } }`],
  ['a.cs', `class A { bool F { get { ${braces} } } }`],
  ['a.php', `<?php function f($a) { ${braces.replaceAll(/\ba\b/g, '$a')} }`],
  ['a.kt', 'fun f(a: Int): Boolean {\n  if (a >= 1) { throw E() }\n  save(a * 2)\n  return true\n}\n'],
  ['a.py', 'def f(a):\n    if a >= 1:\n        raise E()\n    save(a * 2)\n    return True\n'],
  ['a.rb', 'def f(a)\n  raise E if a >= 1\n  save(a * 2)\n  true\nend\n'],
  ['a.go', 'package a\nfunc f(a int) bool {\n\tif a >= 1 {\n\t\tpanic(e)\n\t}\n\tsave(a * 2)\n\treturn true\n}\n'],
  ['a.rs', 'fn f(a: i32) -> bool {\n    if a >= 1 { panic!(); }\n    save(a * 2);\n    true\n}\n'],
];

describe('mutations', () => {
  it.each(samples)('are of every kind in %s, and leave its syntax valid', async (path, text) => {
    const mutations = await findMutations(path, text);
    const found = mutations.map(({ kind, original, isErrorPath }) =>
      `${kind} ${original.toLowerCase().replace(/[$;]/g, '')}${isErrorPath ? ' (error)' : ''}`.replace(
        /(throw|raise|panic).* \(/,
        'throw (',
      ),
    );
    expect(found.sort()).toEqual([
      'boundary >=',
      'condition a >= 1',
      'condition a >= 1 (error)',
      'dropped-statement save(a * 2)',
      'dropped-statement throw (error)',
      'operator *',
      'returned-value true',
    ]);
    for (const mutation of mutations)
      expect(await withSyntax(path, applyMutation(text, mutation), ({ tree }) => tree?.root.hasError)).toBe(false);
  });

  it('try each alternative of a condition, and the last term of a conjunction', async () => {
    expect(await described('a.js', 'x => (a || b ? 1 : c && c.d ? 2 : 3)')).toEqual([
      'a || b is never true',
      'a is never true',
      'b is never true',
      'a || b is always true',
      'c && c.d is never true',
      'c.d is always true',
    ]);
  });

  it('try each end of a chained comparison, at its own line and offset', async () => {
    const text = 'def f(é):\n    s = "😀"\n    t = (0 < é\n      <= 9)\n';
    const mutations = await findMutations('a.py', text);
    expect(mutations.map(({ line }) => line)).toEqual([3, 4]);
    expect(applyMutation(text, mutations[1])).toBe(text.replace('<=', '<'));
  });

  it('say which operator is meant where a line has it twice', async () => {
    expect(await described('a.js', '() => [a + b, c + d]')).toEqual(['a + b becomes a - b', 'c + d becomes c - d']);
  });

  it('do not take a check for null away', async () => {
    expect(await described('a.py', 'f = lambda: 1 if a is not None else 2')).toEqual(['a is not None is never true']);
  });

  it('know that `unless` enters its branch when the condition fails', async () => {
    const mutations = await findMutations('a.rb', 'def f(a)\n  raise E unless a\nend\n');
    expect(mutations.find(({ isErrorPath }) => isErrorPath)?.description).toBe('`a` is always true');
  });

  it.each([
    ['logging', 'a.js', 'function f() { console.log(a + b); this.logger.info(a > b); }'],
    ['a branch that only logs', 'a.py', 'def f():\n    if a > b:\n        log.warning(a)\n'],
    ['logging', 'a.rs', 'fn f() { error!("a"); tracing::info!("b"); }'],
    ['logging', 'a.cs', 'class A { void F() { _logger.LogWarning(a); } }'],
    ['constants', 'a.js', 'const day = 24 * 60; if (a > b) start();'],
    ['strings and comments', 'a.js', 'function f() { const a = `${b > c}` + d; /* a > b */ }'],
    ['types and defaults', 'a.py', 'def f(a=1 + 2):\n    b: dict[int, int] = {}\n'],
    ['another platform', 'a.py', 'def f():\n    if sys.platform == "win32":\n        fix(a + b)\n'],
    [
      'a test of the host',
      'a.js',
      "const isWindows = () => { return a || b; }; () => { if (typeof window < 'u') go(); }",
    ],
    ['a shortcut', 'a.js', 'function f() {\n  // Fast path.\n  if (a) return b;\n}'],
    ['code that coverage excludes', 'a.py', 'def f():\n    if a:  # pragma: no cover\n        fix()\n'],
    ['code that coverage excludes', 'a.js', '/* istanbul ignore next */\nfunction f() { fix(); }'],
    ['what cannot happen', 'a.py', 'def f():\n    assert a > b\n    raise NotImplementedError()\n'],
    ['an error that is passed on', 'a.go', 'package a\nfunc f() error {\n\tif err != nil {\n\t\treturn err\n\t}\n}\n'],
    ['tests in a source file', 'a.rs', '#[cfg(test)]\nmod tests { fn f() { check(a > b); } }'],
    ["a loop's header", 'a.js', 'function f() { for (let i = 0; i < n; i++) {} while (a < b) {} }'],
    ['a language with no grammar', 'a.swift', 'func f() { if a > b { go() } }'],
  ])('leave out %s in %s', async (_, path, text) => {
    expect(await described(path, text)).toEqual([]);
  });

  it('leave alone a branch for an empty collection that the other arm repeats', async () => {
    const code = (first) =>
      `def f():\n    if not keys:\n        ${first}\n    else:\n        hide(keys)\n        call()\n`;
    const isTried = async (first) =>
      (await findMutations('a.py', code(first))).some(({ description }) => description.includes('never'));
    expect([await isTried('call()'), await isTried('skip()')]).toEqual([false, true]);
  });

  it.each(['if (a > max) a = max;', 'b = a > c ? a : c;', 'if (a.length > 0) go();'])(
    'leave out a boundary that makes no difference: %s',
    async (code) => {
      const kinds = (await findMutations('a.js', `function f() { ${code} }`)).map(({ kind }) => kind);
      expect([kinds.includes('condition'), kinds.includes('boundary')]).toEqual([true, false]);
    },
  );
});
