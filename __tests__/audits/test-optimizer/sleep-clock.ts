import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratchFolder } from '../../support/scratch.js';

/**
 * The environment for a clock that only Python moves: starting takes a fixed time, and a sleep takes its time at once.
 * Hindsight and pytest both read it, so their real runs give the same timings on any machine under any load.
 */
export function sleepClock(startSeconds = 1) {
  const folder = scratchFolder({
    ticks: '',
    'sitecustomize.py': `import os, time

TICKS = os.path.join(os.path.dirname(__file__), "ticks")


def sleep(seconds):
    with open(TICKS, "a") as file:
        file.write("." * round(seconds * 1000))


time.sleep, time.perf_counter, os.cpu_count = sleep, lambda: os.path.getsize(TICKS) / 1000, lambda: 2
sleep(${startSeconds})
`,
    'clock.mjs': `import { statSync } from 'node:fs';
performance.now = () => statSync(new URL('ticks', import.meta.url)).size;
`,
  });
  return { PYTHONPATH: folder, NODE_OPTIONS: `--import ${pathToFileURL(join(folder, 'clock.mjs')).href}` };
}
