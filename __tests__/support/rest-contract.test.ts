import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { projectRoot, runProcess } from './bundles.js';
import { plainClient } from './github/plain-client.js';
import { GitHubStandIn } from './github/stand-in.js';
import { scratchFolder } from './scratch.js';
import { TempRepo } from './temp-repo.js';

const json = (schema) => ({ content: { 'application/json': { schema } } });
const description = {
  paths: {
    '/repos/{owner}/{repo}': {
      get: {
        parameters: [{ name: 'page', in: 'query', schema: { type: 'integer' } }],
        responses: { 200: json({ $ref: '#/components/schemas/repository' }) },
      },
    },
    '/repos/{owner}/{repo}/git/blobs': {
      post: {
        requestBody: json({ required: ['content'], properties: { content: { type: 'string' } } }),
        responses: { 201: json({ required: ['checksum'] }) },
      },
    },
  },
  components: {
    schemas: {
      repository: { required: ['license'], properties: { license: { type: 'object', nullable: true } } },
      'basic-error': { required: ['message'] },
    },
  },
};

async function check(makeRequests) {
  const folder = scratchFolder({ 'openapi.json': JSON.stringify(description) });
  const traffic = join(folder, 'traffic');
  const github = await GitHubStandIn.start(TempRepo.create(), { traffic });
  await makeRequests(plainClient(github), github);
  const args = ['--import=tsx', 'scripts/check-rest-contract.ts', traffic, join(folder, 'openapi.json')];
  return runProcess(process.execPath, args, { cwd: projectRoot });
}

test('documented traffic passes, whatever a fault replied', async () => {
  const { exitCode, stdout } = await check(async (api, github) => {
    await api.get('?page=2');
    github.faults.reply({}, { status: 200, body: {} });
    await api.get('');
  });
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('2 requests')]);
});

test('each kind of departure is named', async () => {
  const { exitCode, stderr } = await check(async (api) => {
    await api.get('/nonsense');
    await api.get('?page=two&size=1');
    await api.post('/git/blobs', { contents: '' });
    await api.post('/git/blobs', { content: '' });
  });
  expect(exitCode).toBe(1);
  expect(stderr.match(/(?<=: ).*(?= \(1×\))/g)).toEqual([
    'GitHub has no such route',
    'query parameter page must be integer',
    'query parameter size is not documented',
    "request must have required property 'content'",
    'request/contents is not documented',
    "reply 201 must have required property 'checksum'",
  ]);
});

test('no traffic is no pass', async () => {
  expect(await check(() => undefined)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('No traffic') });
});
