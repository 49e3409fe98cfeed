import { describe, expect, test } from '@jest/globals';
import { editedScopes, scopesOfLines } from '../../src/reach/functions.js';
import { functionKey } from '../../src/reach/measurement.js';

const sources: Record<string, string> = {
  'a.ts': `import { x } from './x';
const limit = 1;
export function total(n = 2): number {
  const inner = () => { return 3; };
  return [4].map((each) => each + 5).length; // sum
}
export class Cart {
  size = 6;
  constructor() { this.size = 7; }
  get tax() { return \`a  b\`; }
}
export const pair = { total: () => 8 };
`,
  'a.py': `LIMIT = 1
@route("/2")
def total(n=3):
    """Adds up."""
    if n:
        n += 4
    return n  # sum
class Cart:
    def tax(self):
        return 5
`,
  'a.go': `package a
//go:embed one.txt
var text string
func (c *Cart) Tax(n int) int {
	return 5 // sum
}
`,
};
const namesOf = (scope: { name: string }[]) => scope.map(({ name }) => name).join(' in ') || 'top';

describe('the scopes that an edit changes', () => {
  test.each([
    ['a.ts', 'limit = 1', 'limit = 0', ['top']],
    ['a.ts', "'./x'", "'./y'", ['top']],
    ['a.ts', 'n = 2', 'n = 0', ['top']],
    ['a.ts', 'return 3', 'return 0', ['inner in total']],
    ['a.ts', '+ 5', '- 5', ['total']],
    ['a.ts', 'size = 6', 'size = 0', ['top']],
    ['a.ts', 'size = 7', 'size = 0', ['Cart.constructor']],
    ['a.ts', 'a  b', 'a b', ['Cart.tax']],
    ['a.ts', '=> 8', '=> 0', ['top']],
    ['a.ts', '// sum', '/* the sum */\n\n', []],
    ['a.ts', /\n/g, '\r\n', []],
    ['a.ts', 'const limit', '// @ts-expect-error\nconst limit', ['top']],
    ['a.ts', 'const limit', 'function fresh() { return 1; }\nconst limit', []],
    ['a.ts', 'const limit', 'export function fresh() {}\nconst limit', ['top']],
    ['a.ts', 'const limit', 'function map() {}\nconst limit', ['top']],
    ['a.ts', 'return 3;', 'return (;', ['top']],
    ['a.py', '/2', '/0', ['top']],
    ['a.py', 'Adds up', 'Sums', ['top']],
    ['a.py', '    return n', '        return n', ['total']],
    ['a.py', 'return 5', 'return 0', ['Cart.tax']],
    ['a.py', '# sum', '# the sum', []],
    ['a.py', 'class Cart:\n', 'class Cart:\n    def __eq__(self, other):\n        return True\n', ['top']],
    ['a.go', 'return 5', 'return 0', ['Tax']],
    ['a.go', 'n int', 'n uint', ['top']],
    ['a.go', 'one.txt', 'two.txt', ['top']],
    ['a.go', 'var text string', 'var text string\nfunc init() { text = "" }', ['top']],
  ])('in %s, from %p to %p', async (path, from, to, expected) => {
    const before = sources[path] ?? '';
    const scopes = await editedScopes(path, before, before.replace(from, to));
    expect(scopes.map(namesOf)).toEqual(expected);
  });
});

test('gives the function of each line', async () => {
  const scopes = await scopesOfLines('a.ts', sources['a.ts'] ?? '', [2, 3, 5, 10, 99]);
  expect(scopes.map(namesOf)).toEqual(['top', 'total', 'total', 'Cart.tax', 'top']);
});

test.each(['get total', 'module.exports.total', 'total2', 'total$1', '_total', '#total', 'total_fn'])(
  'the run-time name %p stands for `total`',
  (name) => expect(functionKey('a.js', name)).toBe('total'),
);
