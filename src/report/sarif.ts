import { uniq } from 'es-toolkit';
import type { Accepted } from './acceptance.js';
import { redactedMessageOf, type Finding, type Fix, type Level } from './findings.js';
import { inertJson, printableLine } from './inert-text.js';
import { encodeSegments } from './links.js';
import type { Report } from './report.js';

const sarifLevels: Record<Level, string> = { notice: 'note', warning: 'warning', error: 'error' };

/**
 * SARIF 2.1.0, with paths from the repository's root. Code scanning refuses a whole file over one result with no
 * location, so findings about a commit or the whole history become notifications.
 */
export function renderSarif({ audit, findings, accepted = [], scope = [] }: Report, prefix: string): string {
  const located = [...findings, ...accepted].filter(({ path }) => path !== undefined);
  const artifactAt = (path = ''): object => ({ uri: encodeSegments(prefix + path) });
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
            artifactLocation: artifactAt(finding.path),
            region: { startLine: finding.line ?? 1 },
          },
        },
      ],
      partialFingerprints: finding.fingerprint && { 'hindsight/v1': finding.fingerprint },
      fixes: finding.fix && [
        {
          artifactChanges: [
            { artifactLocation: artifactAt(finding.fix.path), replacements: [replacement(finding.fix)] },
          ],
        },
      ],
      ...(isAccepted(finding) && suppressed(finding)),
    })),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return inertJson(log);
}

function isAccepted(finding: Finding): finding is Accepted {
  return 'reason' in finding;
}

/** It is also lowered to a note, so that it fails nothing in a reader that ignores suppressions. */
function suppressed({ source, reason }: Accepted): object {
  const kind = source === 'code' ? 'inSource' : 'external';
  return { level: 'note', suppressions: [{ kind, status: 'accepted', justification: printableLine(reason) }] };
}

function replacement({ line, endLine = line - 1, text }: Fix): object {
  return {
    deletedRegion: { startLine: line, startColumn: 1, endLine: endLine + 1, endColumn: 1 },
    insertedContent: { text: text && `${text}\n` },
  };
}

function levelAndMessage(finding: Finding): object {
  // Square brackets make a link in a SARIF message.
  return {
    level: sarifLevels[finding.level],
    message: { text: printableLine(redactedMessageOf(finding)).replace(/[\\[\]]/g, '\\$&') },
  };
}
