/* Built as dist/assets/history-thread.js. */
import { serveJob } from '../../sources/second-thread.js';
import { readDigests } from './read-digests.js';

await serveJob(readDigests);
