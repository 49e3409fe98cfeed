import { z } from 'zod';
import { failureTextChoices } from '../core/failure-text.js';
import { commitRules } from '../project/commits/rules.js';
import { failOnChoices } from '../report/findings.js';
import { auditNames, type AuditName } from './audit-names.js';
import { advisory, higherIsStricter, location, loosestFirst, onIsStricter, strictness } from '../project/strictness.js';

export interface ConfigSection {
  name: AuditName;
  config: z.ZodObject;
}

export const failureTextDescription =
  'Whether comments, check runs, files and the state keep the values that a failure quotes, which may be secrets.';

const failOn = z
  .enum(failOnChoices)
  .describe('The lowest level of finding that fails the run.')
  .register(strictness, loosestFirst('never', 'error', 'warning'));

/** The keys that every audit's section has besides its own. */
export const sharedSectionKeys = z.object({
  enabled: z.boolean().default(true).describe('Whether the suite runs this audit.').register(strictness, onIsStricter),
  'fail-on': failOn.optional(),
  'report-path': z
    .string()
    .min(1)
    .optional()
    .describe("Where the audit's report is saved.")
    .register(strictness, location),
});

export const topLevelKeys = z.object({
  $schema: z.string().optional().describe('For editors. Hindsight ignores it.').register(strictness, advisory),
  'fail-on': failOn.default('error'),
  'failure-text': z
    .enum(failureTextChoices)
    .default('redacted')
    .describe(failureTextDescription)
    .register(strictness, loosestFirst('full', 'redacted')),
  'request-budget': z
    .int()
    .min(1)
    .default(200)
    .describe('The most API requests that one run spends on reading.')
    .register(strictness, higherIsStricter),
});

export function sectionSchema(section: ConfigSection | undefined): z.ZodObject {
  return z.object({ ...sharedSectionKeys.shape, ...section?.config.shape });
}

/** The whole file. A bundle holds only its own audits, and of the other sections reads only the commit rules. */
export function configSchema(sections: readonly ConfigSection[]): z.ZodObject {
  const sectionSchemas = auditNames.map((name): [string, z.ZodType] => {
    const section = sections.find((candidate) => candidate.name === name);
    const unread = name === 'corrective-ratio' ? commitRules.loose() : z.unknown();
    const schema = section ? sectionSchema(section).strict() : unread;
    return [name, schema.optional()];
  });
  return z.strictObject({ ...topLevelKeys.shape, ...Object.fromEntries(sectionSchemas) });
}
