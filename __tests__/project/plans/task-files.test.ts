import { expect, test } from '@jest/globals';
import { tasksIn } from '../../../src/project/plans/claimed-tasks.js';
import { FileFinder, missingFiles } from '../../../src/project/plans/task-files.js';

const changed = ['src/old-basket.js', 'tests/test_price_rounding.py'];
const head = new FileFinder([
  'packages/api/src/models/user.py',
  'src/Cart.tsx',
  'src/stock/index.ts',
  'app/(shop)/[id]/page.tsx',
  'db/0007_add_orders.sql',
  'tests/test_price_rounding.py',
]);

function missing(text: string, previousSource?: string) {
  const [task] = tasksIn('specs/001-a/tasks.md', `- [x] T001 ${text}\n`);
  return missingFiles(
    { ...task, action: 'ticked', previousSource },
    { head, changed: new FileFinder(changed), isSubfolder: false },
  );
}

test.each([
  ['Add the coupon in `src/coupon.ts`', ['src/coupon.ts']],
  ['[P] Create src/coupon.ts.', ['src/coupon.ts']],
  ['Test the cart in src/Cart.tsx and tests/cart.test.ts', ['tests/cart.test.ts']],
  ['Add a page in `app/(shop)/orders/page.tsx`', ['app/(shop)/orders/page.tsx']],
  ['Apply coupons\n  - File: `src/coupon.ts:12`', ['src/coupon.ts']],
])('%j promises a file that is missing', (text, paths) => {
  expect(missing(text)).toEqual(paths);
});

test.each([
  'Add the user in `src/models/user.py`',
  'Add the user in `src/entities/user.py`',
  'Add the cart in src/cart.ts',
  'Add stock in src/stock.ts',
  'Add a page in `app/(shop)/[id]/page.tsx`',
  'Add orders in db/0001_add_orders.sql',
  'Tidy up in src/old-basket.js',
  'Test prices in tests/test_rounding.py',
  'Delete `src/coupon.ts`',
  'Move the code in src/coupon.ts to src/Cart.tsx',
  'src/coupon.ts を削除する',
  'Add coupons in src/coupon.ts (if needed)',
  '~~Add coupons in src/coupon.ts~~',
  'Add a module for each rule (e.g., src/coupon.ts, src/voucher.ts)',
  'Add coupons in src/coupon.ts or src/Cart.tsx',
  'Add coupons in src/Cart.tsx, as in src/voucher.ts',
  'Add a list that is read by src/voucher.ts',
  'Add tests in tests/**/*.test.ts and src/{coupon,voucher}.ts',
  'Add a migration in src/<timestamp>_coupons.sql and src/XXXX_coupons.sql',
  'Add a model in src/models/[entity].py and path/to/file.py',
  'Build it in React/Next.js and Node.js',
  'Link to https://example.com/src/coupon.ts and to github.com/a/src/coupon.go',
  'Bundle it into dist/coupon.js, and set the key in src/settings.json',
  'Call it in billing-service/src/coupon.ts',
  'Document it\n  ```\n  import x from "src/coupon.ts"\n  ```',
])('%j does not', (text) => {
  expect(missing(text)).toEqual([]);
});

test('a remark that comes with the tick explains it', () => {
  const text = 'Add coupons in src/coupon.ts';
  expect(missing(`${text} (lives beside the checkout now)`, `- [ ] T001 ${text}`)).toEqual([]);
  expect(missing(text, `- [ ] T001 ${text}`)).toEqual(['src/coupon.ts']);
});
