import { memoize, sumBy } from 'es-toolkit';
import {
  isCiInfrastructure,
  isCodeOrSettings,
  isDependencyFile,
  isSettingsFile,
  isSourceFile,
  roleOf,
} from '../../project/roles.js';
import type { FileChange } from '../../sources/history/history.js';
import type { RiskLevel } from './levels.js';

type FileKind = 'code' | 'test' | 'settings' | 'text' | 'derived';

const otherCode =
  /\.(?:tf|proto|graphql|gql|prisma|s?css|less|astro|mk|am|ac|m4|cmake|nix|pyx|pxd|ps1)$|(?:^|\/)(?:Makefile|Dockerfile[^/]*|CMakeLists\.txt)$/;
/** A script such as `bin/deploy`, or a template that the build fills in, such as `ctl.in` or `version.h.in`. */
const script = /(?:^|\/)[a-z][^./]*$|\.in$/;
const otherTestCode = /\.(?:at|t|bats|feature|phpt|robot)$/;
const dataFolder =
  /(?:^|\/)(?:data(?:sets?)?|outputs?|snapshots?|exports?|locales?|i18n|l10n|translations?|messages)\//i;
const lineWeights: Record<FileKind, number> = { code: 1, test: 1, settings: 1, text: 0.3, derived: 0 };
/** A long file of settings, data or prose is hardly riskier than a short one, so together they count for no more. */
const mostLinesBesideCode = 50;
const leastCodeForAlarm = 20;

/** `text` is data and documents. */
const contentOf: (path: string) => FileKind = memoize((path: string): FileKind => {
  const role = roleOf(path);
  if (role === 'derived') return role;
  if (role === 'test') return isSourceFile(path) || otherTestCode.test(path) ? role : 'text';
  if (!isCodeOrSettings(path)) return 'text';
  if (isSourceFile(path) || otherCode.test(path)) return 'code';
  if (isCiInfrastructure(path)) return 'settings';
  if (dataFolder.test(path)) return 'text';
  if (isSettingsFile(path)) return 'settings';
  return script.test(path) && !isDependencyFile(path) ? 'code' : 'text';
});

/** Code that runs outside the tests. */
export function isShippedCode(path: string): boolean {
  return contentOf(path) === 'code';
}

/** Data, documents and tests alone are of low risk, whatever the history says. */
export function canBeRisky(path: string): boolean {
  return ['code', 'settings'].includes(contentOf(path));
}

/** Lines added, weighted by what they are. */
export function sizeOf(files: readonly FileChange[]): number {
  let [code, other] = [0, 0];
  for (const { path, additions = 0 } of files) {
    const content = contentOf(path);
    if (content === 'code' || content === 'test') code += additions;
    else other += additions * lineWeights[content];
  }
  return code + Math.min(other, mostLinesBesideCode);
}

/** The highest level that a change of these files can have, whatever its score. */
export function ceilingOf(files: readonly FileChange[]): RiskLevel {
  const code = files.filter(({ path }) => isShippedCode(path));
  const lines = sumBy(code, ({ additions = 0, deletions = 0 }) => additions + deletions);
  if (lines >= leastCodeForAlarm) return 'critical';
  return files.some(({ path }) => canBeRisky(path)) ? 'medium' : 'low';
}
