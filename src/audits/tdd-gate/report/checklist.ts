/* The checklist that phase 7's auditor works through. */

import { uniq } from 'es-toolkit';
import {
  code,
  details,
  fileLink,
  heading,
  joinPhrases,
  list,
  numeric,
  paragraph,
  table,
  type Block,
  type Phrase,
} from '../../../report/document.js';
import { patternRules } from '../change/patterns.js';
import type { AuditLeads } from '../evidence/audit-leads.js';

const patterns: [name: string, question: string][] = [
  ['Paths and config', 'Does anything depend on one machine, or on a variable that nobody checks?'],
  ['Wiring', 'Is everything that is exported also registered and reachable?'],
  ['Start-up', 'Can the start hang on I/O, or on a stale lock?'],
  ['Silent failures', 'Does each failure, also in the background, reach someone?'],
  ['Test parity', 'Do the tests enter where users do?'],
  ['Integration', 'Do all parameters and ids cross each boundary?'],
  ['Resource leaks', 'Is what gets opened or cached ever released?'],
  ['Races', 'Can two callers meet between a check and its action?'],
  ['Serialization', 'Do large numbers, nulls, Unicode and time zones survive a round trip?'],
  ['Version drift', 'Are dependencies pinned, and tested as they really are?'],
  ['Cascading failures', 'Do retries back off and give up, and do the timeouts nest?'],
  ['Permissions', 'Is access checked at every way in?'],
  ['Error handling', 'Is each handler tested, and does it do something?'],
  ['Performance logic', 'Is anything fetched or sent one item at a time?'],
  ['Implicit contracts', 'What order of calls, or what thread, is taken for granted?'],
  ['Data validation', 'Is any check too strict or too loose, or does one bad field lose a whole record?'],
];

export function auditChecklist(leads: AuditLeads): Block {
  const rows = patterns.map(([name, question], index) => [
    String(index + 1),
    name,
    question,
    prefilled(index + 1, leads),
  ]);
  const order = loadOrder(leads.pairs);
  return details('Checklist for the system audit', [
    table([numeric('#'), 'Pattern', 'Ask', 'Found by Hindsight'], rows),
    heading('Module pairs'),
    paragraph(
      leads.files.length === 0
        ? 'The design names no source files. With a `Files` column, the pairs and patterns are filled in from the code.'
        : leads.pairs.length === 0
          ? 'No import joins these files to others. Look for pairs that share data or a life cycle.'
          : 'For each pair, check schema, state, timing, errors, config and concurrency.',
    ),
    list(
      leads.pairs.map(([importer, imported]) => [fileLink(importer), ' uses ', fileLink(imported)]),
      'checkboxes',
    ),
    heading('Execution order'),
    list(
      [
        ...(order.length > 0
          ? [['Each of these is ready before the next needs it: ', ...joinPhrases(order.map(code), ' → ')]]
          : []),
        'No early return skips a validation that comes after it.',
        'A failure halfway leaves nothing half done.',
      ],
      'checkboxes',
    ),
  ]);
}

function prefilled(pattern: number, { files, patternFindings }: AuditLeads): Phrase {
  const rule = patternRules.find((one) => one.pattern === pattern)?.rule;
  if (rule === undefined || files.length === 0) return '';
  const places = patternFindings.filter((one) => one.rule === rule).map(({ path = '', line }) => fileLink(path, line));
  return places.length > 0 ? [code(rule), ': ', ...joinPhrases(places)] : ['no ', code(rule), ' found'];
}

/** Each file after those that it imports. */
function loadOrder(pairs: readonly [string, string][]): string[] {
  const seen = new Set<string>();
  const visit = (path: string): string[] => {
    if (seen.has(path)) return [];
    seen.add(path);
    return [...pairs.filter(([importer]) => importer === path).flatMap(([, imported]) => visit(imported)), path];
  };
  return uniq(pairs.map(([importer]) => importer)).flatMap(visit);
}
