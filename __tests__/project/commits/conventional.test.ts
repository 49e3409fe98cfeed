import { describe, expect, it } from '@jest/globals';
import { parseConventional } from '../../../src/project/commits/conventional.js';

describe('parseConventional', () => {
  it('reads every part', () => {
    expect(parseConventional('Fix(api/v2)!: drop the old route ')).toEqual({
      type: 'fix',
      scope: 'api/v2',
      description: 'drop the old route',
    });
    expect(parseConventional('feat:export')).toEqual({
      type: 'feat',
      scope: undefined,
      description: 'export',
    });
  });

  it.each([
    'PROJ-12 ',
    'PROJ-12: ',
    '[PROJ-12] ',
    '#12 - ',
    'T014 ',
    't-002a: ',
    '(api) ',
    '✨ ',
    '♻️ ',
    '🧑‍💻',
    ':sparkles: ',
    '* ',
    '[web] M1 T-001 ',
  ])('looks past the label %j', (label) => {
    expect(parseConventional(`${label}feat(cart): totals`)).toMatchObject({ type: 'feat', description: 'totals' });
  });

  it.each([
    '',
    'net: fix leak',
    'doc/foo: explain',
    'tests: fix order',
    'fix the build',
    'fixture: add',
    'test::unit runs',
    'ci/lib: tidy',
    'Revert "feat: x"',
  ])('finds no type in %j', (subject) => {
    expect(parseConventional(subject)).toBeUndefined();
  });
});
