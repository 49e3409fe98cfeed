import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import ts from 'typescript-eslint';

const audits = readdirSync(new URL('src/audits', import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

/** The folders of src/ that each layer must not import. See docs/architecture.md. */
const forbiddenImports = {
  hosts: ['entries'],
  audits: ['entries', 'hosts', 'github'],
  sources: ['entries', 'hosts', 'audits', 'report', 'state'],
  state: ['entries', 'hosts', 'audits', 'report'],
  report: ['entries', 'hosts', 'audits', 'sources', 'state', 'github'],
  config: ['entries', 'hosts', 'audits', 'state', 'github'],
  github: ['entries', 'hosts', 'audits', 'sources', 'report', 'state', 'config'],
  core: ['entries', 'hosts', 'audits', 'sources', 'report', 'state', 'config', 'github'],
  ...Object.fromEntries(
    audits.map((audit) => [
      `audits/${audit}`,
      ['entries', 'hosts', 'github', ...audits.filter((other) => other !== audit)],
    ]),
  ),
};

const layerRules = Object.entries(forbiddenImports).map(([layer, folders]) => ({
  files: [`src/${layer}/**/*.ts`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(audits/)?(${folders.join('|')})/`,
            message: `src/${layer} may not depend on that folder. See docs/architecture.md.`,
          },
          ...(layer === 'hosts' || layer === 'github'
            ? []
            : [{ regex: '^@(actions|octokit)/', message: 'Only src/github and src/hosts talk to GitHub.' }]),
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores(['dist', 'build', 'coverage']),
  {
    extends: [js.configs.recommended, ts.configs.recommended],
    languageOptions: { globals: { URL: 'readonly' } },
    rules: { eqeqeq: 'error' },
  },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-console': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  layerRules,
);
