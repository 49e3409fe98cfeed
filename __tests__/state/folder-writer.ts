// A process that adds one to two counters and leaves a file of its own, a given number of times.
import { folderStore } from '../../src/state/folder-store.js';

const [folder, name, times] = process.argv.slice(2);
const store = folderStore(folder);
for (let turn = 0; turn < Number(times); turn++) {
  const { outcome } = await store.update(async (current) => {
    const counters = await current.read(['count/a', 'count/b']);
    const count = Number(counters.get('count/a') ?? 0);
    const latest = await current.list('latest/');
    if (Number(counters.get('count/b') ?? 0) !== count || latest.join() !== (count ? `latest/${count}` : '')) {
      throw new Error('The snapshot is torn.');
    }
    const next = Buffer.from(String(count + 1));
    const paths = ['count/a', `runs/${name}-${turn}`, `latest/${count + 1}`, 'count/b'];
    return { summary: name, write: new Map(paths.map((path) => [path, next])), remove: latest };
  });
  if (outcome !== 'stored') throw new Error(outcome);
  process.stdout.write('.');
}
