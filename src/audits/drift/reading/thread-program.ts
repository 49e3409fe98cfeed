/* Built as dist/assets/drift-thread.js. */
import { serve } from '../../../sources/second-thread.js';
import { readTest } from './read-tests.js';

await serve(readTest);
