/* Input far past each stated limit. A test checks the refusals, and a benchmark times them. */
const tooLarge = (line: string) => () => line.repeat((9 * 1024 * 1024) / line.length);
const size = /is 9\.0 MiB, over the limit of 8 MiB/;
const nesting = (levels: number) => new RegExp(`is nested deeper than the limit of ${levels} levels`);
const aliases = /expands more than the limit of 1,000 aliases/;

export const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

export const nestedList = (levels: number) =>
  lines(levels, (level) => `${'  '.repeat(level)}- AC-${level + 1}: The cart holds ${level} items`);

const laughs = () =>
  `a0: &a0 [x, x]\n${lines(40, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`)}`;

export const overLimits = [
  { name: 'a large plan', reader: 'plan', text: tooLarge('| a |\n'), message: size },
  { name: 'a large spec', reader: 'spec', text: tooLarge('- AC-1: a\n'), message: size },
  { name: 'a large config', reader: 'config', text: tooLarge('a: b\n'), message: size },
  { name: 'a large pipeline document', reader: 'pipeline requirements', text: tooLarge('| a |\n'), message: size },
  { name: 'a deep list in a plan', reader: 'plan', text: () => nestedList(1000), message: nesting(40) },
  { name: 'deep quotes in a plan', reader: 'plan', text: () => `${'>'.repeat(100_000)} a`, message: nesting(40) },
  { name: 'a deep list in a spec', reader: 'spec', text: () => nestedList(1000), message: nesting(40) },
  { name: 'deep YAML blocks', reader: 'config', text: () => `${'- '.repeat(100_000)}a`, message: nesting(100) },
  { name: 'deep YAML brackets', reader: 'config', text: () => '['.repeat(100_000), message: nesting(100) },
  { name: 'YAML that holds itself', reader: 'config', text: () => 'fail-on: &a [*a]', message: nesting(100) },
  { name: 'aliases of aliases', reader: 'config', text: laughs, message: aliases },
  {
    name: 'many aliases',
    reader: 'config',
    text: () => lines(100_000, (index) => `- [&a${index} x, *a${index}]`),
    message: aliases,
  },
  {
    name: 'deep JSON',
    reader: 'optimizer JSON',
    text: () => '['.repeat(100_000) + ']'.repeat(100_000),
    message: nesting(100),
  },
  {
    name: 'deep XML',
    reader: 'JUnit',
    text: () => `<testsuite><testcase name="a"/>${'<testsuite>'.repeat(500_000)}`,
    message: nesting(1000),
  },
];
