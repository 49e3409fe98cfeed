/*
 * A report holds a failure's text only as a `failure` node, or in a finding's `failure`. Every renderer but the
 * terminal's redacts those, so a destination shows the full text only by asking for it here.
 */
import { isFields } from '../core/plain-data.js';
import { code, isFailureText } from './document.js';
import { fullMessageOf, isFinding, type Finding } from './findings.js';
import type { Report } from './report.js';

/** The report with each failure's text as it was read: for the log, the job summary and `failure-text: full`. */
export function withFullFailureText(report: Report): Report {
  const reveal = <Data>(data: Data): Data =>
    mapNodes(data, (node) => {
      if (isFailureText(node)) return code(node.text);
      return node.kind === 'failure-output' ? { kind: 'listing', language: 'text', text: node.text } : undefined;
    }) as Data;
  return {
    ...report,
    document: reveal(report.document),
    saved: reveal(report.saved),
    findings: report.findings.map(inFull),
    result: mapNodes(report.result, (node) =>
      isFailureText(node) ? node.text : isFinding(node) ? inFull(node) : undefined,
    ) as object,
  };
}

function inFull({ failure, ...rest }: Finding): Finding {
  return { ...rest, message: fullMessageOf({ ...rest, failure }) };
}

/** A copy of plain data, in which each object that `replace` gives a value for is that value. */
function mapNodes(data: unknown, replace: (node: Record<string, unknown>) => unknown): unknown {
  if (Array.isArray(data)) return data.map((item) => mapNodes(item, replace));
  if (!isFields(data) || 'toJSON' in data) return data;
  return (
    replace(data) ?? Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapNodes(value, replace)]))
  );
}
