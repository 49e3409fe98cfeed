// Usage: npx tsx __tests__/proof/released/refresh.ts [NAME…]
// Writes today's interface into the .txt files here. A line that goes is a breaking change.
// A NAME such as state-2 writes a new sample of stored state. Samples of released formats are never written again.
import { writeFileSync } from 'node:fs';
import { cleanUp } from '../../support/scratch.js';
import { interfaces } from './interface.js';
import { makeStateSample } from './state-sample.js';

const save = (name: string, text: string) => writeFileSync(new URL(name, import.meta.url), `${text}\n`);

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(interfaces)) {
    if (name.startsWith('state-')) save(`${name}.json`, JSON.stringify(await makeStateSample(), null, 2));
    else save(`${name}.txt`, [...new Set(await interfaces[name]())].sort().join('\n'));
  }
} finally {
  await cleanUp();
}
