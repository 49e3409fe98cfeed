import { describe, expect, it } from '@jest/globals';
import { environmentMasker } from '../../src/core/environment-secrets.js';
import { redactFailure, storableFailure } from '../../src/core/failure-text.js';
import { maskName } from '../../src/core/secrets.js';
import { errorKindOf } from '../../src/results/error-kind.js';

// A password of plain letters, which no masking by form could know.
const value = 'correcthorse';

describe('redactFailure', () => {
  test('removes a quoted value that looks like the type of an error', () => {
    expect(redactFailure('expected "ZebrapassError" to be 3')).toBe('expected "…" to be 3');
  });

  it.each([
    [`AssertionError: assert '${value}' == 'other'`, 'AssertionError: assert "…" == "…"'],
    [`assert '${value}' == 'other' - other + ${value}`, 'assert "…" == "…" …'],
    [
      `Command '['deploy', '--with', '${value}']' returned non-zero exit status 1.`,
      'Command "…", "…", "…" returned non-zero exit status 1.',
    ],
    [`Expected: "a \\" b" Received: "${value}"`, 'Expected: "…" Received: "…"'],
    [`can't log in as 'it's ${value}' today`, 'can\'t log in as "…" today'],
    [`expected "say "hi there" ${value}" to be empty`, 'expected "…" to be empty'],
    [`ValueError: bad literal b'${value} and then cut o`, 'ValueError: bad literal b"…"'],
    [`expected: <${value}> but was: <7>`, 'expected: <…> but was: <7>'],
    [`expected [other] but found [${value}]`, 'expected […] but found […]'],
    [`Login() = ${value}, want other`, 'Login() = …, want …'],
    [`got {admin ${value}}, want nil`, 'got {…}, want nil'],
    [`ungültig: „${value}“ oder «${value}»`, 'ungültig: "…" oder "…"'],
    ['login failed for Tr0ub4dor-horse9 after 30s', 'login failed for … after 30s'],
    [`Error: no match\n    at login (src/login.js:3:9)`, 'Error: no match\n    at login (src/login.js:3:9)'],
    [`  File "app/db.py", line 12, in connect\nKeyError: '${value}'`, '  at app/db.py:12, in connect\nKeyError: "…"'],
  ])('%s', (text, redacted) => {
    expect(redactFailure(text)).toBe(redacted);
    expect(redactFailure(redacted)).toBe(redacted);
  });

  it.each([
    `Expected: "first line\n${value}\nlast line"`,
    `expect(received).toBe(expected)\n\n- Expected  - 1\n+ Received  + 1\n\n  ${value}\n- a\n+ b\n    at a.test.js:1:2`,
    `expect(received).toBe(expected) - Expected - 1 + Received + 1 ${value} - a + b`,
    `E   AssertionError: assert 'a' == 'b'\nE     \nE       ${value}\nE     - b`,
    `assertion \`left == right\` failed\n  left: ${value}\n right: other`,
    `Expecting actual:\n  ${value}\nto be empty`,
    `GET https://example.com/login?p=${value} failed`,
    `login(user=admin, pw=${value}) raised`,
    `refused: password   = ${value}`,
    `wrong password ${value} for user bob`,
    `the passphrase is ${value}.`,
    `Incorrect API key provided: ${value}. See the docs`,
    `Authorization: Bearer ${value}`,
    `expected the login to equal ${value}`,
    `expected other but found ${value}`,
    `Command failed: mysql -u root -p${value} shop`,
    `Command failed: deploy --db-password ${value}`,
    `Command failed: curl -u admin:${value} localhost`,
    `a_test.go:6: expected ${value}, got other`,
    `a_test.go:6: have ${value}, want other`,
    `a_test.go:6: Login(${value}) = false, want true`,
    `a_test.go:6: Login() returned ${value}, expected other`,
    `a_test.go:6: ${value} != other`,
    `a_test.go:6: bad map[${value}:1]`,
    `Login() mismatch (-want +got):\n  User{\n  \tPin: ${value},\n- \tAge: 1,\n  }`,
    `expected ${value} but was other`,
    `expected ${value} to include other`,
    `Expected login to be ${value}, but found other.`,
    `Failed asserting that ${value} matches expected other.`,
    `expected 'a' to match /${value}/`,
    `assert 'a' not in 'b'\n  'a' is contained here:\n    ${value}`,
    `expected: <a> but was: <first\n${value}>`,
    `Received: [Error: ${value}]`,
    `got ${value}, want nil`,
    `got the ${value} phrase, want nil`,
    `got error: <nil>, want the ${value} phrase`,
    `got {Error:nil Name:${value} Age:3}, want {}`,
    `expected: <Result{lastError: null, phrase: a ${value}}> but was: <null>`,
    `promise rejected "Error: ${value}" instead of resolving`,
    `Missing:  < ${value} >`,
    `Assert.Contains() Failure: Sub-string not found String: ${value} Not found: other`,
    `undefined method 'x' for :${value}:Symbol`,
    `IllegalArgumentException: Invalid UUID string: ${value}`,
    `POST https://example.com/hooks/${value}/send failed with 404`,
    `thrown: {\n  pin: ${value},\n  age: 1\n}`,
  ])('leaves no value in %j', (text) => {
    expect(redactFailure(text)).not.toContain(value);
    expect(redactFailure(redactFailure(text))).toBe(redactFailure(text));
  });

  it.each([
    'expect(received).toBe(expected) // Object.is equality Expected: 4 Received: -3.5',
    'AssertionError [ERR_ASSERTION]: expected { total: 3 } to equal { total: 4 }',
    'password authentication failed, and the token has expired',
    'SyntaxError: Unexpected token export',
    'expected total to equal undefined',
    'ValueError: quantity must be positive',
    'Error: boom',
    'query failed: the connection was reset by peer',
    'expected an error, got nil',
    'Expected values to be strictly equal: 1 !== 2',
    'expected promise to be rejected but got TypeError',
    'assert 3 == 4 + where 3 = add(1, 2)',
    "TypeError: cart.total is not a function, and can't be called",
    'error TS2304 in src/v2/cart.ts: timed out after 5000ms',
  ])('keeps %s', (text) => {
    expect(redactFailure(text)).toBe(text);
  });

  it.each([
    ['promise rejected "*: no cart" instead of resolving', 'TimeoutError', 'TypeError'],
    ['cannot save the cart: *', 'deadlock', 'readonly'],
    ['a_test.go:6: expected no error, got *', 'connection refused', 'price is negative'],
    ['a_test.go:6: Save() got *, want nil', 'connection refused', 'price is negative'],
    ['Received promise rejected instead of resolved Rejected to value: [Error: *]', 'timed out', 'no such cart'],
    ['Unexpected exception type thrown, expected: <a.StockException> but was: <a.*>', 'IOException', 'CartException'],
  ])('tells apart the errors in %s', (message, one, other) => {
    const kindOf = (cause: string) => errorKindOf({ type: 'Error', message: message.replace('*', cause), details: '' });
    expect(kindOf(one)).not.toBe(kindOf(other));
  });

  it('keeps the values in full mode, and still masks what looks like a secret', () => {
    expect(storableFailure(`'${value}' with password=abc123`, 'full')).toBe(`'${value}' with password=***`);
  });
});

describe('environmentMasker', () => {
  it.each(['DB_PASSWORD', 'PGPASSWORD', 'NPM_TOKEN', 'STRIPE_KEY', 'client_secret', 'MYSQL_PWD'])(
    'masks %s',
    (name) => {
      expect(environmentMasker({ [name]: value })(`said ${value}.`)).toBe('said ***.');
    },
  );

  it('masks each spelling, each long line, and the password in a URL', () => {
    const secret = 'p@ss "w/rd\\+1';
    const masked = environmentMasker({
      A_SECRET: secret,
      SSH_KEY: 'first line of the key\nsecond line of the key',
      DATABASE_URL: `postgres://app:${value}@db/shop`,
    });
    const spellings = [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret),
      'second line of the key',
    ];
    expect([...spellings, value].map(masked)).toEqual(Array(5).fill('***'));
    expect(masked(btoa(secret))).toMatch(/^\*{3}=*$/);
  });

  it('leaves alone what is no secret', () => {
    const text = 'tests/postgres.test.js in /home/app read /run/secrets/db, 128000 tokens';
    const environment = {
      POSTGRES_PASSWORD: 'postgres',
      PWD: '/home/app',
      DB_PASSWORD_FILE: '/run/secrets/db',
      MAX_TOKENS: '128000',
    };
    expect(environmentMasker(environment)(text)).toBe(text);
  });
});

describe('maskName', () => {
  it.each([
    ['test_connects[postgres://app:Urlpass-77x@db/shop]', 'test_connects[postgres://app:***@db/shop]'],
    [`logs in with password=${value}`, 'logs in with password=***'],
    ['sends Bearer abc123def456ghi789', 'sends Bearer ***'],
    ['password: must be long', 'password: must be long'],
  ])('%s', (name, masked) => {
    expect(maskName(name)).toBe(masked);
  });
});
