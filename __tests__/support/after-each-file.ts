import { afterAll } from '@jest/globals';
import { cleanUp } from './scratch.js';

afterAll(cleanUp);
