import { createHash } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { maskSecrets, maskName } from '../../src/core/secrets.js';

// Built here, so that no scanner takes this file for a leak.
const random = (seed: number) => createHash('sha256').update(String(seed)).digest('base64');
const body = random(1).replace(/\W/g, 'x').slice(0, 36);

describe('maskSecrets', () => {
  it.each([
    [`got ghp_${body}.`, 'got ***.'],
    [`ghs_${'a'.repeat(36)}`, '***'],
    [`github_pat_${body}_${body}`, '***'],
    [`key AKIA${'Q7'.repeat(8)} refused`, 'key *** refused'],
    [`xoxb-1234567890-${body}`, '***'],
    [`sk_live_${body} sk-proj-${body}`, '*** ***'],
    [`jwt eyJ${body}.eyJ${body}.${body}`, 'jwt ***'],
    ['a -----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- b', 'a *** b'],
    ['a -----BEGIN PRIVATE KEY-----\ncut off', 'a ***'],
    ['postgres://admin:p@ss:word@db.example/shop', 'postgres://admin:***@db.example/shop'],
    ['redis://:hunter2@cache', 'redis://:***@cache'],
    ['Authorization: Bearer abcdef123456789', 'Authorization: Bearer ***'],
    ['Authorization: Basic dXNlcjpwYXNzd29yZA==', 'Authorization: Basic ***'],
    ['DB_PASSWORD=hunter2 next', 'DB_PASSWORD=*** next'],
    ['{"apiKey": "two words", "id": 7}', '{"apiKey": ***, "id": 7}'],
    ['{\\"client_secret\\":\\"abc\\"}', '{\\"client_secret\\":***}'],
    ["{'password' => 'x y'}", "{'password' => ***}"],
    ['GET /a?access_token=abc123&page=2', 'GET /a?access_token=***&page=2'],
    ['AWS_SECRET_ACCESS_KEY = wJalr/K7MDENG', 'AWS_SECRET_ACCESS_KEY = ***'],
    [`key ${'9f86d081'.repeat(4)} was refused`, 'key *** was refused'],
    [`GET /v1/0x${'9F86D081'.repeat(8)}/orders`, 'GET /v1/***/orders'],
    ['token: 9f86d081884c7d659a2f', 'token: ***'],
  ])('masks %j', (text, masked) => {
    expect(maskSecrets(text)).toBe(masked);
    expect(maskSecrets(masked)).toBe(masked);
  });

  it('masks nearly every random key that has no known form', () => {
    const keys = Array.from({ length: 1000 }, (_, seed) => random(seed));
    expect(keys.filter((key) => maskSecrets(key) === '***').length).toBeGreaterThan(970);
  });

  it.each([
    'Unexpected token: EOF',
    "SyntaxError: Unexpected token '<'",
    'password: undefined',
    'assert token == expected',
    'Bearer authentication is required',
    'at commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b',
    `sha256:${'9f86d081'.repeat(8)}`,
    `expected ${'1234567890'.repeat(4)}`,
    'id 3f2504e0-4f89-11d3-9a0c-0305e82c3301',
    'shouldReturn404WhenTheOAuth2ClientIsNotRegistered',
    'at packages/Http2Server/src/__tests__/RequestParser.test.ts:12:5',
    'http://localhost:3000/users/@me',
    'npm_config_user_agent is not set',
    'task-runner-with-a-very-long-name-2',
  ])('leaves %j', (text) => {
    expect(maskSecrets(text)).toBe(text);
  });

  it.each(['a', 'eyJ', '://a:', 'token:"', 'sk-', '-----BEGIN PRIVATE KEY-----', 'Bearer a'])(
    'gets through a megabyte of %j',
    (piece) => {
      expect(maskSecrets(`${piece.repeat(1e6 / piece.length)}\n-----END KEY----- end`)).toMatch(/ end$/);
    },
  );
});

it('maskName leaves a title that only speaks of secrets', () => {
  expect(maskName(`rejects password: short [ghp_${body}]`)).toBe('rejects password: short [***]');
});
