import type { AuditName } from '../../../config/audit-names.js';
import { version } from '../../../core/identity.js';

/** The repository that the actions are published from. scripts/check-workflows.ts holds all examples to it. */
const repository = 'hindsight-ci/hindsight';

/** What follows `uses:` for an audit's action, or else for the suite. */
export function actionAddress(audit?: AuditName): string {
  return `${repository}${audit ? `/actions/${audit}` : ''}@v${parseInt(version)}`;
}

/** An installed CLI has no docs beside it. */
export function pageAddress(path: string): string {
  return `https://github.com/${repository}/blob/v${parseInt(version)}/${path}`;
}

export function usesSuite(workflow: string): boolean {
  return workflow.includes(`${repository}@`);
}
