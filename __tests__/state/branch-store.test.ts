import { randomBytes } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { Caveats } from '../../src/core/caveats.js';
import { GitHub } from '../../src/github/client.js';
import { endpointsFrom } from '../../src/github/endpoints.js';
import { findCheckout, type Checkout } from '../../src/sources/git/checkout.js';
import { blobOf } from '../../src/state/branch-layout.js';
import { branchStore } from '../../src/state/branch-store.js';
import { overFetchedBranch } from '../../src/state/fetched-branch.js';
import { folderStore } from '../../src/state/folder-store.js';
import type { StateStore } from '../../src/state/state-store.js';
import { readOnlyStore } from '../../src/state/unwritable-stores.js';
import { generalError } from '../support/github/graphql-mutations.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { contentsOf, put } from './stores.js';

const branch = 'hindsight/state';
const silent = { info() {}, warn() {}, progress() {} };

async function start() {
  const repo = TempRepo.create();
  repo.commit('start', { 'packages/a/index.js': '' });
  const github = await GitHubStandIn.start(repo);
  const caveats = new Caveats();
  const open = ({ prefix = '', token = github.token, clone = undefined as Checkout | undefined } = {}) => {
    const connection = { ...endpointsFrom(github.environment), owner: github.owner, repo: github.name, token };
    return branchStore(new GitHub(connection, silent, 200), prefix, caveats, clone?.git);
  };
  return { repo, github, open, caveats };
}

/** Not idempotent, so that a change applied twice shows as well as one lost. */
function append(store: StateStore, word: string, compact = false) {
  return store.update(async (current) => {
    const before = (await current.read(['log/words'])).get('log/words') ?? '';
    return { summary: word, write: new Map([['log/words', Buffer.from(`${before}${word} `)]]), compact };
  });
}

describe('the branch store', () => {
  it('takes from a clone the files that it has fetched, and asks GitHub for newer or replaced ones', async () => {
    const { repo, github, open } = await start();
    await put(open(), { 'a/1': 'one', 'a/2': 'two', 'a/3': 'three' });
    repo.git('fetch', '--quiet', github.remote.publish(), `${branch}:fetched`);
    const clone = (await findCheckout(repo.dir)) as Checkout;
    const before = github.requests.length;
    expect(await contentsOf(open({ clone }))).toEqual({ 'a/1': 'one', 'a/2': 'two', 'a/3': 'three' });
    expect(github.requests.slice(before).filter(({ graphql }) => graphql?.includes('blob0'))).toEqual([]);

    await put(open(), { 'a/2': 'newer' });
    repo.git('replace', blobOf('three'), blobOf('one'));
    expect(await contentsOf(open({ clone }))).toEqual({ 'a/1': 'one', 'a/2': 'newer', 'a/3': 'three' });
  });

  it('makes an orphan branch on the first write, and writes nothing that is there already', async () => {
    const { github, open } = await start();
    expect(await contentsOf(open())).toEqual({});
    expect(github.remote.head(branch)).toBeUndefined();
    expect(await put(open(), { 'a/1': 'one', 'a/2': 'two' })).toEqual({ outcome: 'stored' });
    expect(await put(open(), { 'a/1': 'one' }, { remove: ['a/absent'] })).toEqual({ outcome: 'unchanged' });
    expect(github.remote.log(branch)).toHaveLength(1);
    await put(open(), { 'a/3': '' }, { remove: ['a/1'] });
    expect(await contentsOf(open())).toEqual({ 'a/2': 'two', 'a/3': '' });
  });

  it('writes and reads 100 binary files in a few requests', async () => {
    const { github, open } = await start();
    const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`a/${index}.gz`, randomBytes(2000)]));
    await put(open(), files);
    const snapshot = await open().snapshot();
    expect(Object.fromEntries(await snapshot.read(await snapshot.list('a/')))).toEqual(files);
    expect(github.requests).toHaveLength(7);
  });

  it('keeps one copy of a file that turns from binary to text', async () => {
    const { github, open } = await start();
    await put(open(), { 'a/file': Buffer.from([0, 255]), 'a/name.base64': 'plain' });
    await put(open(), { 'a/file': 'text' });
    expect(await contentsOf(open())).toEqual({ 'a/file': 'text', 'a/name.base64': 'plain' });
    expect(Object.keys(github.remote.files(branch))).toHaveLength(4);
  });

  it("compacts to one commit, and keeps other projects' files", async () => {
    const { github, open } = await start();
    await put(open({ prefix: 'packages/a/' }), { 'a/1': 'theirs' });
    await put(open(), { 'a/1': 'mine', 'a/2': 'old' });
    await put(open(), { 'a/3': 'new' }, { remove: ['a/2'], compact: true });
    expect(github.remote.log(branch)).toHaveLength(1);
    expect(await contentsOf(open())).toEqual({ 'a/1': 'mine', 'a/3': 'new' });
    expect(await contentsOf(open({ prefix: 'packages/a/' }))).toEqual({ 'a/1': 'theirs' });
  });

  it('compacts a long history unasked', async () => {
    const { github, open } = await start();
    await append(open(), 'first');
    for (let commit = 1; commit < 100; commit++) github.remote.commit(branch, 'more', { 'root/n': `${commit}` });
    await append(open(), 'last');
    expect(github.remote.log(branch)).toHaveLength(1);
  });

  it('keeps the history of a branch that holds other work', async () => {
    const { repo, github, open } = await start();
    repo.git('branch', branch);
    github.push();
    await append(open(), 'one', true);
    expect(github.remote.log(branch)).toHaveLength(2);
  });

  it('keeps what another stored during a compaction', async () => {
    const { github, open } = await start();
    await append(open(), 'first');
    github.faults.before({ graphql: 'updateRefs' }, () =>
      github.remote.commit(branch, 'wins', { 'root/log/other': 'kept' }),
    );
    await append(open(), 'second', true);
    expect(await contentsOf(open())).toEqual({ 'log/other': 'kept', 'log/words': 'first second ' });
    expect(github.remote.log(branch)).toHaveLength(1);
  });

  it('takes two requests for each lost race', async () => {
    const { github, open } = await start();
    await append(open(), 'first');
    const before = github.requests.length;
    github.faults.before({ graphql: 'createCommitOnBranch' }, () =>
      github.remote.commit(branch, 'wins', { 'root/log/words': 'first other ' }),
    );
    await append(open(), 'last');
    expect(github.requests.length - before).toBe(3 + 2);
    expect(await contentsOf(open())).toEqual({ 'log/words': 'first other last ' });
  });

  it('starts housekeeping from its own write, and leaves it to a writer that gets in first', async () => {
    const { github, open } = await start();
    const store = open();
    const tidy = () =>
      store.update(
        async (current) => ({ summary: 'Tidy', write: new Map(), remove: await current.list('log/'), compact: true }),
        { housekeeping: true },
      );
    await put(open(), { 'log/old': '1' });
    await append(store, 'a');
    await append(open(), 'b');
    expect(await tidy()).toEqual({ outcome: 'unchanged' });
    expect(await contentsOf(open())).toEqual({ 'log/old': '1', 'log/words': 'a b ' });
    await put(store, { 'log/new': '1', kept: '1' });
    const before = github.requests.length;
    expect(await tidy()).toEqual({ outcome: 'stored' });
    expect(github.requests.slice(before).filter(({ writes }) => !writes)).toEqual([]);
    expect(await contentsOf(open())).toEqual({ kept: '1' });
  });

  it('lists files at any depth', async () => {
    const { open } = await start();
    const files = { top: '1', 'a/b/c/d/e/f': '2' };
    await put(open({ prefix: 'packages/a/' }), files);
    expect(await contentsOf(open({ prefix: 'packages/a/' }))).toEqual(files);
  });

  it('loses nothing among 20 writers, some of which compact', async () => {
    const { open } = await start();
    const words = Array.from({ length: 20 }, (_, job) => `job${job}`);
    const updates = await Promise.all(words.map((word, job) => append(open(), word, job % 4 === 0)));
    expect(updates).toEqual(words.map(() => ({ outcome: 'stored' })));
    expect((await contentsOf(open()))['log/words'].trim().split(' ').sort()).toEqual(words.sort());
  }, 180_000);

  it.each([
    ['creating the branch', { route: 'POST /git/refs' }],
    ['a commit', { graphql: 'createCommitOnBranch' }],
    ['a compaction', { graphql: 'updateRefs' }],
  ])('stores once when the reply to %s is a 502', async (_, target) => {
    const { github, open } = await start();
    const fault = github.faults.statusAfterEffect({ ...target });
    for (const word of ['a', 'b', 'c']) expect(await append(open(), word, word === 'c')).toEqual({ outcome: 'stored' });
    expect([fault.hits, await contentsOf(open())]).toEqual([1, { 'log/words': 'a b c ' }]);
  });

  it('stores once when others compact before it learns that its write arrived', async () => {
    const { github, open } = await start();
    await append(open(), 'a');
    const fault = github.faults.statusAfterEffect({ graphql: 'createCommitOnBranch' });
    github.faults.before({ graphql: 'totalCount', when: () => fault.hits > 0 }, () => append(open(), 'c', true));
    await append(open(), 'b');
    expect(await contentsOf(open())).toEqual({ 'log/words': 'a b c ' });
    expect(github.remote.log(branch)).toHaveLength(1);
  });

  it('writes again after a 502 that had no effect', async () => {
    const { github, open } = await start();
    await append(open(), 'a');
    github.faults.status({ graphql: 'createCommitOnBranch' }, 502);
    await append(open(), 'b');
    expect(await contentsOf(open())).toEqual({ 'log/words': 'a b ' });
  });

  it('stores without compacting where a forced update is forbidden', async () => {
    const { github, open, caveats } = await start();
    await append(open(), 'a');
    const errors = [{ type: 'FORBIDDEN', message: 'Repository rule violations found: Cannot force-push' }];
    github.faults.reply({ graphql: 'updateRefs' }, { status: 200, body: { errors } });
    expect(await append(open(), 'b', true)).toEqual({ outcome: 'stored' });
    expect(caveats.notes).toEqual([expect.stringContaining('could not be replaced')]);
  });

  it('appends where every replacement of the history gets the general error', async () => {
    const { github, open } = await start();
    await append(open(), 'a');
    const body = { errors: [{ message: generalError }] };
    const fault = github.faults.reply({ graphql: 'updateRefs', times: Infinity }, { status: 200, body });
    expect(await append(open(), 'b', true)).toEqual({ outcome: 'stored' });
    expect([fault.hits, await contentsOf(open())]).toEqual([1, { 'log/words': 'a b ' }]);
  });

  it('does not count lost races as outages', async () => {
    const { github, open } = await start();
    await append(open(), 'a');
    github.faults.before({ graphql: 'updateRefs', times: 4 }, () => github.remote.commit(branch, 'wins'));
    expect(await append(open(), 'b', true)).toEqual({ outcome: 'stored' });
    expect(github.remote.log(branch)).toHaveLength(1);
  });

  it('names a branch that keeps its own from being created', async () => {
    const { github, open } = await start();
    github.remote.commit('hindsight', 'Adopt Hindsight');
    expect(await append(open(), 'a')).toEqual({
      outcome: 'refused',
      reason: expect.stringContaining('Rename hindsight,'),
    });
  });

  it('tells deployment services to pass over the branch, also one that an earlier release made', async () => {
    const { github, open } = await start();
    await append(open(), 'a');
    github.remote.commit(branch, 'Earlier layout', { 'vercel.json': null });
    await append(open(), 'b');
    expect(JSON.parse(String(github.remote.file('vercel.json', branch)))).toEqual({
      git: { deploymentEnabled: false },
    });
    expect(github.remote.objects.commit(github.remote.head(branch)).message).toMatch(/^\[skip ci\] b\n/);
  });

  it('refuses with a read-only token or a protected branch, and still reads', async () => {
    const { github, open } = await start();
    const readOnly = open({ token: github.readOnlyToken });
    const refusal = (words: string) => ({ outcome: 'refused', reason: expect.stringContaining(words) });
    expect(await append(readOnly, 'x')).toEqual(refusal('contents: write'));
    await append(open(), 'a');
    expect(await append(readOnly, 'x')).toEqual(refusal('contents: write'));
    github.protect(branch, 'ruleset');
    expect(await append(open(), 'x')).toEqual(refusal('Exempt hindsight/state'));
    expect(await contentsOf(readOnly)).toEqual({ 'log/words': 'a ' });
  });

  it('notes what it cannot read, and plans no change without it', async () => {
    const { github, open, caveats } = await start();
    await append(open(), 'a');
    github.faults.reply({ graphql: 'byteSize', times: 2 }, { status: 200, body: { errors: [{ message: 'No.' }] } });
    expect(await contentsOf(open())).toEqual({});
    expect(caveats.partial).toBe(true);
    expect(await append(open(), 'b')).toMatchObject({ outcome: 'refused' });
    expect(await contentsOf(open())).toEqual({ 'log/words': 'a ' });
  });

  it('writes nothing in a dry run', async () => {
    const { github, open } = await start();
    expect(await append(readOnlyStore(open(), 'A dry run.'), 'a')).toEqual({
      outcome: 'refused',
      reason: 'A dry run.',
    });
    expect(github.requests.filter(({ writes }) => writes)).toEqual([]);
  });
});

describe('a folder over the fetched branch', () => {
  it("reads CI's files beneath its own, and changes only its own", async () => {
    const { repo, github, open } = await start();
    const ci = open({ prefix: 'packages/a/' });
    const folder = folderStore(scratchFolder());
    const laptop = async () => overFetchedBranch(folder, (await findCheckout(`${repo.dir}/packages/a`)) as Checkout);
    const fetch = () =>
      repo.git('fetch', '--quiet', github.remote.publish(), `+${branch}:refs/remotes/origin/${branch}`);
    expect(await laptop()).toBe(folder);

    await put(open(), { 'a/root': 'another project' });
    await put(ci, { 'a/binary': Buffer.from([0, 1]), 'a/both': 'ci', 'a/dropped': 'ci' });
    fetch();
    await put(await laptop(), { 'a/both': 'laptop', 'a/own': 'laptop' }, { remove: ['a/dropped'] });
    expect(await contentsOf(await laptop())).toEqual({ 'a/binary': '\0\x01', 'a/both': 'laptop', 'a/own': 'laptop' });

    await put(ci, { 'a/dropped': 'anew', 'a/both': 'newer' }, { remove: ['a/binary'], compact: true });
    fetch();
    expect((await contentsOf(await laptop()))['a/both']).toBe('newer');
    await put(await laptop(), {}, { remove: ['a/both'] });
    expect(await contentsOf(await laptop())).toEqual({ 'a/dropped': 'anew', 'a/own': 'laptop' });
    expect(await (await folder.snapshot()).list('hidden/')).toHaveLength(1);
  });
});
