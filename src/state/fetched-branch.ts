import { uniq } from 'es-toolkit';
import { compareText } from '../core/collections.js';
import type { Repository } from '../sources/git/checkout.js';
import { readBlobs } from '../sources/git/objects.js';
import { GitHistory } from '../sources/history/git-history.js';
import { branchSnapshot, projectFiles, folderOnBranch, stateBranch, type BranchFile } from './branch-layout.js';
import type { StateChange, StateSnapshot, StateStore } from './state-store.js';

/** Holds a mark for each fetched file that was removed or rewritten here, named after its path and content. */
const hiddenFolder = 'hidden/';

/**
 * Lays a store over what the clone has fetched of the state branch, so that a laptop gains from what CI has learnt.
 * Every change goes to the store alone, and hides the fetched file only until CI changes that again.
 */
export async function overFetchedBranch(store: StateStore, { git, prefix }: Repository): Promise<StateStore> {
  const refs = [
    `refs/remotes/origin/${stateBranch}`,
    `refs/remotes/upstream/${stateBranch}`,
    `refs/heads/${stateBranch}`,
  ];
  const rows = await git.records(['for-each-ref', '--format=%(refname) %(objectname)', ...refs], '\n');
  const [ref, commit] = refs.flatMap((name) => rows.find((row) => row.startsWith(`${name} `))?.split(' ') ?? []);
  if (ref === undefined || commit === undefined) return store;

  const fetched = projectFiles(folderOnBranch(prefix), await new GitHistory({ git, prefix: '' }).listFiles(commit));
  const marks = new Map([...fetched].map(([path, file]) => [path, markOf(path, file)]));

  async function layered(own: StateSnapshot): Promise<StateSnapshot> {
    const hidden = new Set(await own.list(hiddenFolder));
    const visible = new Map([...fetched].filter(([path, file]) => !hidden.has(markOf(path, file))));
    const beneath = branchSnapshot(visible, (blobs) => readBlobs(git, blobs));
    return {
      list: async (folder) =>
        uniq([...(await own.list(folder)), ...(await beneath.list(folder))])
          .filter((path) => !hidden.has(path))
          .sort(compareText),
      async read(paths) {
        return new Map([...(await own.read(paths)), ...(await beneath.read(paths))]);
      },
    };
  }

  async function withMarks(change: StateChange, own: StateSnapshot): Promise<StateChange> {
    const { write, remove = [] } = change;
    const added = [...remove, ...write.keys()].flatMap((path) => marks.get(path) ?? []);
    const current = new Set(marks.values());
    const outdated = (await own.list(hiddenFolder)).filter((mark) => !current.has(mark));
    return {
      ...change,
      write: new Map([...write, ...added.map((mark) => [mark, Buffer.alloc(0)] as const)]),
      remove: [...remove, ...outdated],
    };
  }

  return {
    location: `${store.location}, over ${ref.replace(/^refs\/\w+\//, '')}`,
    snapshot: async () => layered(await store.snapshot()),
    update: (plan) =>
      store.update(async (own) => {
        const change = await plan(await layered(own));
        return change && withMarks(change, own);
      }),
  };
}

function markOf(path: string, { blob }: BranchFile): string {
  return `${hiddenFolder}${path}.${blob}`;
}
