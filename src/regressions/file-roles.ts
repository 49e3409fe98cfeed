import { memoize } from 'es-toolkit';
import {
  belongsToTests,
  isCiInfrastructure,
  isDocumentation,
  isGenerated,
  isLockfile,
  isSourceFile,
  isVendored,
} from '../sources/files/file-kinds.js';

export type FileRole = 'product' | 'test' | 'documentation' | 'derived';

const perlStyleTest = /^x?t\//;
const manual = /\.[1-9](?:\.(?:in|xml))?$|(?:^|\/)(?:CHANGES|changelog\.d|newsfragments|releasenotes|man)\//;
const documentationFolder = /(?:^|\/)(?:docs?|Documentation)\//;
const media = /\.(?:png|jpe?g|gif|ico|svg|webp|pdf|woff2?|ttf|mp4)$/i;
const manifest =
  /(?:^|\/)(?:package\.json|requirements[^/]*\.(?:txt|in)|requirements\/[^/]+|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|go\.mod|Cargo\.toml|Gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?)$/;
const settings =
  /\.(?:ya?ml|toml|ini|cfg|conf|json|properties|env|mk|am|ac|m4|cmake|tf)$|\.config\.[cm]?[jt]s$|(?:^|\/)(?:\.[^/]+|Dockerfile[^/]*|Makefile|CMakeLists\.txt|MANIFEST\.in)$/;

/** A long history asks about the same few paths many thousands of times. */
export const roleOf: (path: string) => FileRole = memoize(findRole);

function findRole(path: string): FileRole {
  if (isLockfile(path) || isGenerated(path) || isVendored(path) || path.startsWith('.aiwg/')) return 'derived';
  if (belongsToTests(path) || perlStyleTest.test(path)) return 'test';
  if (isSourceFile(path)) return 'product';
  const isRead = isDocumentation(path) || manual.test(path) || documentationFolder.test(path) || media.test(path);
  return isRead ? 'documentation' : 'product';
}

/** What people write and users depend on: code, and the settings that build and run it. */
export function isProductFile(path: string): boolean {
  return roleOf(path) === 'product';
}

export function isDependencyFile(path: string): boolean {
  return isLockfile(path) || manifest.test(path);
}

export function isSettingsFile(path: string): boolean {
  return settings.test(path) || isCiInfrastructure(path);
}
