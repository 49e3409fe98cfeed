import { uniq } from 'es-toolkit';
import { fingerprint, isFields } from '../../core/plain-data.js';
import { maskSecrets } from '../../core/secrets.js';
import { parseCategory } from '../faults/categories.js';
import { importedKey } from '../records/ids.js';
import type { ExternalRecord } from '../records/regression.js';
import { firstValueAt, listAt, pathsAt, shaAt, textAt, timeAt } from './fields.js';

const fixedStatuses = ['fixed', 'verified', 'resolved', 'closed'];
const foundByTests = ['automated_test', 'ci_cd'];

/** A REG record in any of aiwg's shapes: nested under `record`, flat, or an incident. Undefined without an id. */
export function readRegRecord(data: unknown): ExternalRecord | undefined {
  const id = textAt(data, 'regression_id', 'id', 'record.id')?.toUpperCase();
  const record = firstValueAt(data, 'record') ?? data;
  if (id === undefined || !/^REG-\d[\w-]{0,40}$/.test(id) || !isFields(record)) return undefined;

  const keyword = (...paths: string[]): string | undefined =>
    textAt(record, ...paths)
      ?.toLowerCase()
      .replace(/[ -]/g, '_');
  const status = keyword('status');
  const method = keyword('detection.method');
  const introducer = shaAt(
    record,
    'introduced_by.commit',
    'analysis.introduced_in.commit',
    'introducing_change.commit_sha',
    'introduced',
  );
  const fixCommit = shaAt(record, 'resolution.fix_commit', 'fix_commit');
  const fixedAt = timeAt(record, 'resolution.fix_applied_at', 'resolution.resolved_date', 'fixed');
  const cause = textAt(record, 'resolution.root_cause', 'analysis.root_cause', 'root_cause');
  const error = textAt(record, 'error', 'error_message', 'current.behavior');
  const external: ExternalRecord = {
    source: 'aiwg',
    key: importedKey(id),
    id,
    title: textAt(record, 'title') ?? textAt(data, 'report.title') ?? cause,
    description: joined([cause, textAt(record, 'resolution.fix_description')]),
    error: error && maskSecrets(error),
    category: parseCategory(
      textAt(record, 'root_cause_category', 'analysis.root_cause_category', 'category', 'regression_category'),
    ),
    files: pathsAt(record, 'file', 'files'),
    fixCommit,
    pullRequest: Number(/^#?(\d{1,9})$/.exec(textAt(record, 'resolution.fix_pr') ?? '')?.[1]) || undefined,
    introducedBy: introducer === undefined ? undefined : { commit: introducer, basis: 'declared' },
    introducedAt: timeAt(record, 'introduced_by.timestamp', 'analysis.introduced_in.date', 'introduced'),
    detectedAt:
      timeAt(record, 'detection.detected_at', 'detection.date', 'detection_date', 'detected') ??
      timeAt(data, 'metadata.created_at'),
    fixedAt,
    open: !fixedStatuses.includes(status ?? '') && fixCommit === undefined && fixedAt === undefined,
    caughtBy:
      method === undefined || foundByTests.includes(method)
        ? pathsAt(record, 'detection.test_case', 'detection.test_name')
        : [],
    escaped: method === undefined ? undefined : !foundByTests.includes(method),
    falseAlarm: status === 'false_positive',
  };
  const facts = [status, external.title, error, fixCommit, introducer, external.detectedAt];
  return facts.some((fact) => fact !== undefined) ? external : undefined;
}

/** One record for each error that a debugging session met. Undefined where the data is no session. */
export function readSessionRecords(data: unknown): ExternalRecord[] | undefined {
  const session = firstValueAt(data, 'debug_memory') ?? data;
  const id = textAt(session, 'session_id');
  if (id === undefined || !Array.isArray(firstValueAt(session, 'executions'))) return undefined;

  const attempts = listAt(session, 'executions');
  const errorsIn = (attempt: unknown): string[] => listAt(attempt, 'failures').map(errorOf);
  return uniq(attempts.flatMap(errorsIn)).map((error): ExternalRecord => {
    const failing = attempts.filter((attempt) => errorsIn(attempt).includes(error));
    const failures = failing
      .flatMap((attempt) => listAt(attempt, 'failures'))
      .filter((failure) => errorOf(failure) === error);
    // The fix that counts is the one made after the error's last appearance.
    const last = failing.at(-1);
    const next = attempts[attempts.indexOf(last) + 1];
    const cause = textAt(last, 'analysis.root_cause');
    const passed = textAt(last, 'fix_applied.verification') === 'passed' || textAt(session, 'status') === 'passed';
    return {
      source: 'debug-memory',
      key: `session:${fingerprint([id, error])}`,
      title: textAt(last, 'fix_applied.description') ?? cause,
      description: joined([cause, textAt(last, 'analysis.fix_strategy')]),
      error: maskSecrets(error) || undefined,
      category: parseCategory(textAt(last, 'analysis.root_cause_category')),
      files: [
        ...pathsAt(session, 'file_path'),
        ...pathsAt(last, 'fix_applied.files_changed'),
        ...failures.flatMap((failure) => pathsAt(failure, 'source_location.file')),
      ],
      diff: textAt(last, 'fix_applied.diff'),
      detectedAt: timeAt(failing[0], 'timestamp') ?? timeAt(session, 'created_at'),
      fixedAt: timeAt(next, 'timestamp'),
      open: next === undefined && !passed,
      caughtBy: failures.flatMap((failure) => pathsAt(failure, 'test_file')[0] ?? textAt(failure, 'test_name') ?? []),
    };
  });
}

function errorOf(failure: unknown): string {
  const [type = '', message = ''] = [textAt(failure, 'error_type'), textAt(failure, 'error_message')];
  return message.startsWith(type) ? message : `${type}: ${message}`;
}

function joined(parts: (string | undefined)[]): string | undefined {
  return parts.filter(Boolean).join('. ') || undefined;
}
