import { z } from 'zod';
import { memoryConfig } from '../../regressions/settings.js';
import { quarantineSettings } from '../../results/quarantine.js';
import { retentionSettings } from '../../results/retention.js';
import { flakyIssuesSetting, memorySetting, orderingSettings, testsSetting } from './settings.js';
import { testConfig } from './test/settings.js';

export const config = z.object({
  tests: testsSetting,
  memory: memorySetting,
  ...testConfig,
  ...quarantineSettings,
  'flaky-issues': flakyIssuesSetting,
  ...orderingSettings,
  ...retentionSettings,
  ...memoryConfig.shape,
});
