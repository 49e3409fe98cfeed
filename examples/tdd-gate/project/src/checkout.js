import { shipping, subtotal } from './cart.js';

export function checkOut(items) {
  if (items.length === 0) throw new Error('The cart is empty.');
  if (items.some(({ quantity }) => quantity > 99)) throw new Error('At most 99 of an item.');
  const cents = subtotal(items);
  return { total: cents + shipping(cents) };
}
