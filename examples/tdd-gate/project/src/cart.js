export function subtotal(items) {
  return items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
}

export function discounted(cents, percent) {
  return Math.floor((cents * (100 - percent)) / 100);
}

export function shipping(cents) {
  return cents >= 5000 ? 0 : 490;
}
