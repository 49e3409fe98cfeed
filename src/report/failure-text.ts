/*
 * A report holds a failure's text only as a `failure` node, or in a finding's `failure`. Every renderer but the
 * terminal's redacts those, so a destination shows the full text only by asking for it here.
 */
import { isFields } from '../core/plain-data.js';
import { code, isFailureText } from './document.js';
import { isFinding, withWholeFailure } from './findings.js';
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
    findings: report.findings.map(withWholeFailure),
    result: mapNodes(report.result, (node) =>
      isFailureText(node) ? node.text : isFinding(node) ? withWholeFailure(node) : undefined,
    ) as object,
  };
}

/** Plain data in which each object that `replace` gives a value for is that value. Only what changes is copied. */
function mapNodes(data: unknown, replace: (node: Record<string, unknown>) => unknown): unknown {
  if (Array.isArray(data)) {
    const items = data.map((item) => mapNodes(item, replace));
    return items.some((item, index) => item !== data[index]) ? items : data;
  }
  if (!isFields(data) || 'toJSON' in data) return data;
  const replaced = replace(data);
  if (replaced !== undefined) return replaced;
  let copy = data;
  for (const key in data) {
    const value = mapNodes(data[key], replace);
    if (value !== data[key]) copy = { ...copy, [key]: value };
  }
  return copy;
}
