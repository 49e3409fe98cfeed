import { afterAll } from '@jest/globals';
import { cleanUp } from './scratch.js';

// Started from a terminal, Jest sets FORCE_COLOR in its workers. Reports must not depend on where the tests run.
process.env.NO_COLOR = '1';

afterAll(cleanUp);
