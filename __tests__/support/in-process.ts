import type { Audit } from '../../src/audits/audit.js';
import type { TypedValues } from '../../src/config/settings.js';
import { openProject, type ProjectOptions } from '../../src/hosts/cli/open-project.js';
import { runAudit } from '../../src/hosts/run-audit.js';
import { runSuite } from '../../src/hosts/suite.js';
import { silentLog } from './silent-log.js';

const asTyped = { nameOf: (key: string) => `--${key}`, failOn: undefined, reportPath: undefined };

/** Runs an audit's first command as the CLI would, without the cost of starting a process. */
export async function runInProcess(audit: Audit, place: ProjectOptions, typed: TypedValues = {}) {
  const { context, config } = await openProject(place, [audit], silentLog);
  const request = { ...asTyped, config, typed };
  return (await runAudit(audit, audit.commands[0], context, request)).report;
}

export async function runSuiteInProcess(audits: Audit[], place: ProjectOptions) {
  const { context, config } = await openProject(place, audits, silentLog);
  return runSuite(audits, context, { ...asTyped, config, typed: {} });
}
