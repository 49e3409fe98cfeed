import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkOut } from '../src/checkout.js';

test('charges the lines and the shipping', () => {
  assert.equal(checkOut([{ cents: 250, quantity: 2 }]).total, 990);
});

test('survives a timeout of the bank', { skip: 'The bank has no sandbox.' }, () => {});
