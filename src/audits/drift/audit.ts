import { defineCommand, type Audit } from '../audit.js';
import { linkSettings, runLink } from './link/run.js';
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

const link = defineCommand({
  name: 'link',
  description: 'Find the tests of criteria that none cites. With --write, put a citation above each.',
  settings: linkSettings,
  flags: ['specs', 'tests', 'min-confidence', 'criterion', 'interactive'],
  editsFiles: true,
  run: runLink,
});

export const drift: Audit = {
  name: 'drift',
  description: 'Which acceptance criteria have no test, and which tests have lost their criterion?',
  config: driftSettings,
  commands: [command, link],
  modes: { check: command },
  inSuite: () => command,
  setUp,
};
