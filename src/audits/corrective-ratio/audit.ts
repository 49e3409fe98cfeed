import type { Audit } from '../audit.js';
import { classifyCommand } from './classify.js';
import { correctiveRatioCommand } from './corrective-ratio.js';
import { settings } from './settings.js';
import { setUp } from './set-up.js';

export const correctiveRatio: Audit = {
  name: 'corrective-ratio',
  description: 'Which milestones needed too many fixes, and why?',
  config: settings,
  commands: [correctiveRatioCommand, classifyCommand],
  modes: { audit: correctiveRatioCommand },
  inSuite: () => correctiveRatioCommand,
  setUp,
};
