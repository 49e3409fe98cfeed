import { planPath, planText } from './planned-repo.js';
import type { Files } from './scratch.js';

interface ProjectKind {
  files: Files;
  /** The project's folder in the repository. */
  folder?: string;
  runner: string | null;
}

const packageWith = (folder: string, test: string) => ({
  [`${folder}/package.json`]: JSON.stringify({ scripts: { test } }),
  [`${folder}/index.test.js`]: '',
});

/** The kinds of repository that `hindsight init` is tried on. */
export const projectKinds: Record<string, ProjectKind> = {
  'an empty repository': { files: {}, runner: null },
  'Jest, with a spec and a plan': {
    files: {
      'package.json': '{"scripts": {"test": "jest"}}',
      'src/cart.test.js': '',
      'specs/001-cart/spec.md': '- **AC-001:** A cart expires\n',
      [planPath]: planText([['T-001', 'M1']]),
    },
    runner: 'jest',
  },
  'Vitest in a monorepo': {
    files: { 'apps/web shop/vitest.config.ts': '', 'apps/web shop/cart.test.ts': '' },
    folder: 'apps/web shop',
    runner: 'vitest',
  },
  'a pnpm workspace': {
    files: {
      'package.json': '{"scripts": {"test": "pnpm -r test", "build": "pnpm -r build"}}',
      'pnpm-lock.yaml': '',
      'pnpm-workspace.yaml': "packages: ['./packages/*', '!packages/old']",
      ...packageWith('packages/cart', 'vitest run'),
      ...packageWith('packages/tax', 'tsc && jest'),
      ...packageWith('packages/site', 'playwright test'),
      ...packageWith('packages/old', 'jest'),
      ...packageWith('templates/app', 'jest'),
    },
    runner: null,
  },
  pytest: { files: { 'pytest.ini': '', 'tests/test_cart.py': '' }, runner: 'pytest' },
  Go: { files: { 'go.mod': 'module shop\n', 'cart_test.go': '' }, runner: 'go' },
  Maven: { files: { 'pom.xml': '', 'src/test/java/CartTest.java': '' }, runner: 'maven' },
  Gradle: { files: { 'build.gradle.kts': '', 'src/test/kotlin/CartTest.kt': '' }, runner: 'gradle' },
};
