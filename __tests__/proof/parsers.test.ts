import { createContext, runInContext } from 'node:vm';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { UsageError } from '../../src/core/errors.js';
import { hostileText, seeded } from '../support/hostile-text.js';
import { readers } from './readers.js';

/** Only for a hang, which Jest's own timeout cannot interrupt. Speed is measured in bench/. */
const hangMs = 60_000;

const oddWords = ['__proto__', 'constructor', 'toString', '9'.repeat(30), '-1', '1e999', '0000-00-00', 'null', 'AC-0'];
const ranges = ['T-001..T-999999999', 'AC-1 to AC-99999999', 'AC-9–AC-1'];
const syntax = [
  '<![CDATA[',
  ']]>',
  '</',
  '/>',
  '&#0;',
  '&#x110000;',
  '/*',
  '"""',
  '${',
  '&a ',
  '*a',
  '!!',
  '<<: ',
  '? ',
];
const insertion = fc.oneof(
  hostileText,
  fc.constantFrom(...oddWords, ...ranges, ...syntax),
  fc.string({ unit: 'binary' }),
);
const place = fc.nat(10_000);

/** Each edit takes a text apart at its words and marks, so that most damage lands where a parser looks. */
const edit = fc.oneof(
  fc.tuple(place, insertion).map(
    ([at, text]) =>
      (pieces) =>
        pieces.toSpliced(at % pieces.length, 0, text),
  ),
  fc.tuple(place, insertion).map(
    ([at, text]) =>
      (pieces) =>
        pieces.toSpliced(at % pieces.length, 1, text),
  ),
  fc.tuple(place, fc.nat(20)).map(
    ([at, length]) =>
      (pieces) =>
        pieces.toSpliced(at % pieces.length, length),
  ),
  fc
    .tuple(place, place)
    .map(([from, to]) => (pieces) => [...pieces.slice(0, to % pieces.length), ...pieces.slice(from % pieces.length)]),
  place.map((at) => (pieces) => pieces.slice(0, at % pieces.length)),
);

const damaged = (sample: string) =>
  fc
    .array(edit, { minLength: 1, maxLength: 5 })
    .map((edits) => edits.reduce((pieces, apply) => apply(pieces), sample.match(/\w+|\W/g)).join(''));

test.each(readers)('a damaged $name is read, or refused with a message', async ({ sample, read }) => {
  expect(await read(sample)).toBeDefined();
  const context = createContext({ read });
  await fc.assert(
    fc.asyncProperty(damaged(sample), async (text) => {
      try {
        await runInContext('read(text)', Object.assign(context, { text }), { timeout: hangMs });
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
      }
    }),
    { ...seeded, numRuns: 200 },
  );
});
