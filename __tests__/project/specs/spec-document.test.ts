import { expect, test } from '@jest/globals';
import { idGrammar } from '../../../src/project/specs/ids.js';
import { readSpec } from '../../../src/project/specs/spec-document.js';
import { normaliseWording } from '../../../src/project/specs/wording.js';

const grammar = idGrammar(['AC', 'FR', 'TC']);
const read = (text: string) => readSpec('spec.md', text, grammar);
const defined = (text: string) => read(text).criteria.map(({ id, wording }) => `${id}=${wording}`);

test.each([
  ['- **FR-004**: Carts expire\n  after a day\n  - or two\n- Other', 'FR-004=Carts expire after a day, or two'],
  ['- **FR-004 (Expiry)**: Carts expire', 'FR-004=(Expiry): Carts expire'],
  ['- [x] **AC-US2-04**: Carts expire', 'AC-US2-04=Carts expire'],
  ['1. [ ] AC-007a - Carts expire', 'AC-007a=Carts expire'],
  ['> - FR-004 Carts expire', 'FR-004=Carts expire'],
  ['### Error Mapping\n\n- **FR-004**: Carts expire', 'FR-004=Carts expire'],
  ['Criteria:\nAC4: Carts expire', 'AC4=Carts expire'],
  ['| ID | Criterion | Status |\n|-|-|-|\n| `AC-004` | Carts \\| bags | done |', 'AC-004=Carts | bags'],
  ['| # | ID | Text |\n|-|-|-|\n| 1 | AC-004 | Carts expire |', 'AC-004=Carts expire'],
  [
    '#### `AC-CART-004` — Expiry\n\n**Status:** done\n\nIdle carts go.\n\n### Next',
    'AC-CART-004=Expiry Idle carts go.',
  ],
  ['**AC-004:** [Maps to FR-002]\n```\nGiven a cart\n```\n\nA note.', 'AC-004=[Maps to FR-002] Given a cart'],
  ['| ID | Title |\n|-|-|\n| FR-1 | Expiry |\n\n### FR-1\n\nIdle carts go.', 'FR-1=Expiry Idle carts go.'],
  ['### Requirement 2: Carts\n\n#### Acceptance Criteria\n\n4. WHEN idle', '2.4=WHEN idle'],
  ['### Requirement 2\n\n2.4. WHEN idle\nfor a day', '2.4=WHEN idle for a day'],
  ['### Requirement 2\n\n- **2.4** WHEN idle\n- 1.5 seconds at most', '2.4=WHEN idle'],
  ['#### Acceptance Criterion AC-4: Carts expire', 'AC-4=Carts expire'],
  ['- **FR-100234:** Carts expire', 'FR-100234=Carts expire'],
  ['- FR100234: Carts expire', 'FR100234=Carts expire'],
  ['- FR-2024-000123: Carts expire', 'FR-2024-000123=Carts expire'],
  ['- FR-1.2.3.4000: Carts expire', 'FR-1.2.3.4000=Carts expire'],
  ['- FR-A-B-C-D-1: Carts expire', 'FR-A-B-C-D-1=Carts expire'],
  ['| Story | Criterion | # |\n|-|-|-|\n| US-1 | Carts expire | AC-4 |', 'AC-4=Carts expire'],
  ['- AC-003 `cart` expires', 'AC-003=cart expires'],
  ['| ID | Text |\n|-|-|\n\n| FR-7 | Carts expire', 'FR-7=Carts expire'],
  ['### User Story 2 - Carts\n\n1. **Given** a cart', 'US2-AC1=Given a cart'],
  ['### Requirement: Cart expiry [CORE]\n\nCarts SHALL expire.', 'Cart expiry=Carts SHALL expire.'],
])('defines: %s', (text, expected) => {
  expect(defined(text)).toEqual([expected]);
});

test.each([
  '```md\n- **AC-001**: An example\n# Not a heading\n- **AC-002**: Another\n```',
  '- A list\n\n  ~~~\n  - **AC-001**: An example\n  ~~~',
  'Text\n\n    - **AC-001**: Indented code',
  '<!--\n- **AC-001**: Commented out\n\n## Old\n- **AC-002**: Too\n-->',
  '---\nid: 1\nAC-001: front matter\n---',
  'See AC-001: it matters.',
  'This sentence wraps before\nAC-001: and goes on.',
  '- AC-001 is covered by the above\n- **AC-001** and **AC-002** overlap\n- AC-001, AC-002: both',
  '### Expiry (AC-001)',
  '## Requirements Coverage\n\n- AC-001: T004',
  '## Changelog\n\n- AC-001: removed in March',
  '| AC | Tests |\n|-|-|\n| AC-001 | cart.test.ts |',
  '### TC-001: Idle\n\nMaps to:\n- AC-001: expiry',
  '## REMOVED Requirements\n\n### Requirement: Cart expiry',
])('defines nothing: %s', (text) => {
  expect(defined(text)).toEqual([]);
});

test("a nested criterion is not part of its parent's wording", () => {
  expect(defined('- **AC-7**: Whole\n  - **AC-7a**: Part')).toEqual(['AC-7=Whole', 'AC-7a=Part']);
});

test('lines stay right through a long document', () => {
  const sections = Array.from({ length: 500 }, (_, index) => `**AC-${index + 1}:** Rule\n\n- detail\n`);
  expect(read(sections.join('\n')).criteria.at(-1)).toMatchObject({ id: 'AC-500', line: 1997, wording: 'Rule detail' });
});

test('a criterion is retired by a mark, and not by its subject', () => {
  const text =
    '- ~~**AC-1**: Old~~\n- **AC-2**: (removed in v2)\n- **AC-3**: Deleted carts stay hidden\n- AC-4: Rejected by the bank, it stays open';
  expect(read(text).criteria.map(({ retired }) => retired)).toEqual([true, true, undefined, undefined]);
});

test.each([
  ['---\nstatus: draft\nsuperseded_by: null\n---', 'draft'],
  ['---\nstatus: done\nsuperseded_by: 012\n---', 'retired'],
  ['**Created**: today | **Status**: Draft', 'draft'],
  ['| Status | Archived |', 'retired'],
  ['## Status\n\nApproved', 'active'],
  ['### Story\n\n**Status**: Draft', undefined],
])('the lifecycle of %j', (text, lifecycle) => {
  expect(read(text).lifecycle).toBe(lifecycle);
});

test('code in a wording keeps the signs that would be emphasis outside it', () => {
  expect(defined('- **AC-1:** A *new* tag `v*` starts with `shop_` in `__init__.py`')).toEqual([
    'AC-1=A new tag v* starts with shop_ in __init__.py',
  ]);
});

test('signs and decimal points are part of a wording; ticks and commas are not', () => {
  expect(normaliseWording('Fast, and Safe. ✅')).toBe(normaliseWording('fast and safe'));
  expect(normaliseWording('(In Progress): Fast')).toBe(normaliseWording('[done] Fast'));
  expect(new Set(['under 1.5 s', 'under 15 s', 'a < 5', 'a > 5', 'a != 5', 'a = 5'].map(normaliseWording)).size).toBe(
    6,
  );
});

test('a test can cite a long id, singly, in a list or range, and in its name', () => {
  const keys = (mentions: { key: string }[]) => mentions.map(({ key }) => key).join();
  expect(keys(grammar.find('FR-100234/100236, AC-100001..100002'))).toBe('FR-100234,FR-100236,AC-100001,AC-100002');
  expect(keys(grammar.findInName('test_FR_100234_logs'))).toBe('FR-100234');
  expect(grammar.find('FR-9007199254740992..9007199254740999')).toHaveLength(1);
  expect(idGrammar().find('shellcheck disable=SC2086')).toEqual([]);
});
