import fc from 'fast-check';

const fragments = [
  ...[
    '@someone',
    '@acme/team',
    '#12',
    'acme/shop#3',
    'GH-7',
    'fixes #3',
    ':smile:',
    '$x$',
    'a@b.co',
    'www.example.com',
    'https://example.com',
  ],
  ...[
    '<img src=x>',
    '<!-- ',
    ' -->',
    '</details>',
    '</summary>',
    '[a](b)',
    '![a](b)',
    '[^1]',
    '&amp;',
    '&#64;a',
    '&commat;a',
  ],
  ...[
    '`',
    '``',
    '```',
    '|',
    '\\|',
    '\\',
    '*',
    '**',
    '_',
    '~~',
    '# ',
    '> ',
    '- ',
    '1. ',
    '---',
    '[ ] ',
    '"',
    "'",
    '%%',
    '%',
    '{',
    '}',
    ';',
  ],
  ...['\n', '\r\n', '\n\n', '\r', '\t', ' ', '    ', '\0', '\u001b[31m', '\u202e', '\u200b', '\u2028', '\ud800'],
  ...['::error::x', '::', '##[error]x', '#', '[', ':', '@', 'a', '7', '.', '(', ')', 'é', '日本', '🙂'],
];

/** Text made of everything that Markdown, HTML, Mermaid, a terminal or a runner might act on. */
export const hostileText = fc.array(fc.constantFrom(...fragments), { maxLength: 8 }).map((parts) => parts.join(''));

/** The same cases on every run. */
export const seeded = { seed: 20_250_106, numRuns: 400 };
