import { uniq } from 'es-toolkit';
import { redactedMessageOf, type Finding, type Level } from './findings.js';
import { inertJson, printableLine } from './inert-text.js';
import { encodeSegments } from './links.js';
import type { Report } from './report.js';

const sarifLevels: Record<Level, string> = { notice: 'note', warning: 'warning', error: 'error' };

/**
 * SARIF 2.1.0, with paths from the repository's root. Code scanning refuses a whole file over one result with no
 * location, so findings about a commit or the whole history become notifications.
 */
export function renderSarif({ audit, findings, scope = [] }: Report, prefix: string): string {
  const located = findings.filter(({ path }) => path !== undefined);
  const run = {
    tool: { driver: { name: 'Hindsight', rules: uniq(located.map(({ rule }) => rule)).map((id) => ({ id })) } },
    // Code scanning keeps one analysis for each id, and prefers this one to the upload step's `category`.
    automationDetails: { id: `hindsight/${[audit, ...scope].map(encodeURIComponent).join('/')}/` },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: findings.filter(({ path }) => path === undefined).map(levelAndMessage),
      },
    ],
    results: located.map((finding) => ({
      ruleId: finding.rule,
      ...levelAndMessage(finding),
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: encodeSegments(prefix + (finding.path ?? '')) },
            region: { startLine: finding.line ?? 1 },
          },
        },
      ],
    })),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return inertJson(log);
}

function levelAndMessage(finding: Finding): object {
  // Square brackets make a link in a SARIF message.
  return {
    level: sarifLevels[finding.level],
    message: { text: printableLine(redactedMessageOf(finding)).replace(/[\\[\]]/g, '\\$&') },
  };
}
