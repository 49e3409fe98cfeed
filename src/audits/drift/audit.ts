import { defineCommand, type Audit } from '../audit.js';
import { runDrift } from './run.js';
import { driftSettings } from './settings.js';
import { setUp } from './set-up.js';

const command = defineCommand({
  name: 'drift',
  description: 'Trace acceptance criteria to the tests that refer to them.',
  settings: driftSettings,
  flags: ['specs', 'tests', 'junit', 'staleness'],
  judgesChanges: true,
  run: runDrift,
});

export const drift: Audit = {
  name: 'drift',
  description: 'Which acceptance criteria have no test, and which tests have lost their criterion?',
  config: driftSettings,
  commands: [command],
  modes: { check: command },
  inSuite: () => command,
  setUp,
};
