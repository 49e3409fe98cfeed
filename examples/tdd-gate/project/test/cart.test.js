import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discounted, shipping, subtotal } from '../src/cart.js';
import { checkOut } from '../src/checkout.js';

test('sums the lines', () => {
  assert.equal(subtotal([{ cents: 250, quantity: 2 }]), 500);
});

test('ships free from 50 euros', () => {
  assert.deepEqual([shipping(4999), shipping(5000)], [490, 0]);
});

test('refuses an empty cart', () => {
  assert.throws(() => checkOut([]), /empty/);
});

test('prints the total on the receipt', async () => {
  const { receipt } = await import('../src/receipt.js');
  assert.equal(receipt(990), 'Total: 9.90');
});

test('rounds half a cent up', () => {
  assert.equal(discounted(105, 10), 95);
});
