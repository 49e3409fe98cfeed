// The demo's sample: a small web shop with a plan, two specs and their tests, and a pull request that cuts corners.
import { TempRepo, type PlannedCommit } from '../__tests__/support/temp-repo.js';

const planPath = 'docs/test-readiness/test-readiness-plan.md';
const plan = `# Test Readiness Plan

## Roadmap

### Milestone 1 — Cart

### Milestone 2 — Checkout

## Task list

| ID    | Milestone | Files to touch    | Expected outcome              |
| ----- | --------- | ----------------- | ----------------------------- |
| T-001 | M1        | \`src/cart.js\`     | Lines can be added and summed |
| T-002 | M1        | \`src/stock.js\`    | Nothing is oversold           |
| T-003 | M2        | \`src/shipping.js\` | Shipping is priced            |
| T-004 | M2        | \`src/discount.js\` | Coupons lower the total       |
| T-005 | M2        | \`src/discount.js\` | Discounts are limited         |
`;

const cartSpec = `# Cart

- **AC-001:** The subtotal is the sum of price times quantity
- **AC-002:** Adding an item twice raises its quantity
- **AC-003:** An item that is out of stock cannot be reserved
`;

const checkoutSpec = `# Checkout

- **AC-004:** Shipping is free from 50 euros
- **AC-005:** A coupon takes its percentage off the total
- **AC-006:** An expired coupon changes nothing
`;

type Versions = Record<string, string>;

/** A module that is built up commit by commit. Each step adds or replaces some of its functions and tests. */
function growing(name: string) {
  const functions: Versions = {};
  const tests: Versions = {};
  return (message: string, change: { code?: Versions; tests?: Versions }): PlannedCommit => {
    Object.assign(functions, change.code);
    Object.assign(tests, change.tests);
    const source = Object.entries(functions).map(([key, body]) => `exports.${key} = ${body};\n`);
    const cases = Object.entries(tests).map(([title, body]) => `test('${title}', () => {\n  ${body};\n});\n`);
    return {
      message,
      files: {
        [`src/${name}.js`]: source.join('\n'),
        [`test/${name}.test.js`]: [`const ${name} = require('../src/${name}');\n`, ...cases].join('\n'),
      },
    };
  };
}

const [cart, stock, shipping, discount] = ['cart', 'stock', 'shipping', 'discount'].map(growing);
const coupon = (fields: string) => `{ percent: 10, ${fields} }`;
const rounds = 'rounds half a cent up';

/** With SHOP_LOCK set to a new path, the first run fails. */
const failsOnce = `const [fs, lock] = [require('fs'), process.env.SHOP_LOCK];
  if (lock && !fs.existsSync(lock)) throw (fs.writeFileSync(lock, ''), new Error('The stock is locked'))`;

const history = [
  {
    message: 'docs: plan the cart and the checkout',
    files: {
      'package.json': `${JSON.stringify({ name: 'shop', scripts: { test: 'jest' }, jest: { transform: {} } }, null, 2)}\n`,
      '.github/hindsight.yml': 'tdd-gate:\n  test-command: jest\n  mutants: 10\n',
      [planPath]: plan,
      'specs/001-cart/spec.md': cartSpec,
      'specs/002-checkout/spec.md': checkoutSpec,
    },
  },
  cart('feat: sum the lines of a cart (T-001)', {
    code: { subtotal: '(lines) => lines.reduce((sum, line) => sum + line.cents * line.quantity, 0)' },
    tests: { 'AC-001 sums the lines': 'expect(cart.subtotal([{ cents: 250, quantity: 2 }])).toBe(500)' },
  }),
  cart('feat: add an item (T-001)', {
    code: { add: '(quantities, sku) => ({ ...quantities, [sku]: (quantities[sku] ?? 0) + 1 })' },
    tests: { 'AC-002 raises the quantity': "expect(cart.add({ tea: 1 }, 'tea')).toEqual({ tea: 2 })" },
  }),
  cart('test: cover the empty cart (T-001)', { tests: { 'is free when empty': 'expect(cart.subtotal([])).toBe(0)' } }),
  cart('feat: remove an item (T-001)', {
    code: { remove: '(quantities, sku) => ({ ...quantities, [sku]: 0 })' },
    tests: { 'removes an item': "expect(cart.remove({ tea: 1 }, 'tea')).toEqual({ tea: 0 })" },
  }),
  stock('feat: reserve stock (T-002)', {
    code: { canReserve: '(onHand, wanted) => wanted <= onHand' },
    tests: { 'AC-003 refuses what is out of stock': 'expect(stock.canReserve(0, 1)).toBe(false)' },
  }),
  stock('test: reserve the last item (T-002)', {
    tests: { 'sells the last item': `${failsOnce};\n  expect(stock.canReserve(1, 1)).toBe(true)` },
  }),
  shipping('feat: price the shipping (T-003)', {
    code: { price: '(cents) => (cents >= 5000 ? 0 : 490)' },
    tests: { 'AC-004 is free from 50 euros': 'expect(shipping.price(5000)).toBe(0)' },
  }),
  shipping('test: charge for a small order (T-003)', {
    tests: { 'charges for a small order': 'expect(shipping.price(4999)).toBe(490)' },
  }),
  discount('feat: apply a coupon (T-004)', {
    code: { apply: '(cents, coupon) => cents * (1 - coupon.percent / 100)' },
    tests: { 'AC-005 takes the percentage off': `expect(discount.apply(1000, ${coupon('expired: false')})).toBe(900)` },
  }),
  discount('feat: let coupons expire (T-004)', {
    code: { apply: '(cents, coupon) => (coupon.expired ? cents : cents * (1 - coupon.percent / 100))' },
    tests: { 'AC-006 ignores an expired one': `expect(discount.apply(1000, ${coupon('expired: true')})).toBe(1000)` },
  }),
  discount('fix: round a discounted total to whole cents (T-004)', {
    code: { apply: '(cents, coupon) => (coupon.expired ? cents : Math.round(cents * (1 - coupon.percent / 100)))' },
    tests: { [rounds]: `expect(discount.apply(995, ${coupon('expired: false')})).toBe(896)` },
  }),
  shipping('feat: offer express shipping (T-003)', {
    code: { express: '(cents) => exports.price(cents) + 700' },
    tests: { 'adds 7 euros for express': 'expect(shipping.express(5000)).toBe(700)' },
  }),
];

const limits = `- **AC-007:** A discount never exceeds 30 euros
- **AC-008:** A coupon is refused for an order below the minimum value
`;

const limited = `(cents, coupon) => {
  if (cents < 500) return cents;
  if (coupon.used) return cents;
  const off = Math.min(3000, Math.round((cents * coupon.percent) / 100));
  return coupon.expired ? cents : cents - off;
}`;

const proposal = [
  { message: 'docs: specify the limits of a discount', files: { 'specs/002-checkout/spec.md': checkoutSpec + limits } },
  discount('feat: limit discounts (T-005)', {
    code: { apply: limited },
    tests: {
      [rounds]: `expect(discount.apply(995, ${coupon('expired: false')})).toBeDefined()`,
      'AC-007 takes off 30 euros at most': 'expect(discount.apply(90000, { percent: 10 })).toBe(87000)',
      'refuses a coupon for an order below the minimum value': 'expect(discount.apply(400, { percent: 10 })).toBe(400)',
    },
  }),
  { message: 'docs: tick off the limits', files: { [planPath]: plan.replace('| T-005 |', '| ~~T-005~~ |') } },
];

export function createShop() {
  const repo = TempRepo.create();
  repo.commitAll(
    history.map((commit, day) => ({ ...commit, date: new Date(Date.UTC(2025, 2, 3 + day, 10)).toJSON() })),
  );
  return repo;
}

/** Commits the change on a new branch. Its tests pass, but one was loosened, and none tries a used coupon. */
export function proposeDiscountLimit(repo: TempRepo, branch: string) {
  repo.git('switch', '--quiet', '--create', branch);
  repo.commitAll(proposal);
}
