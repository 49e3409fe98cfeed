import css from '@eslint/css';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import ts from 'typescript-eslint';
import structure from './scripts/eslint-structure.js';

const belowProject = ['state', 'sources', 'core'];
const belowAudits = ['regressions', 'reach', 'results', 'runners', 'project', 'config', 'report', ...belowProject];

/** What each folder of src/ may import, besides itself. See docs/architecture.md. */
const layers = {
  entries: ['hosts', 'audits', 'core'],
  hosts: ['audits', 'github', ...belowAudits],
  audits: belowAudits,
  config: ['report', 'project', 'sources', 'core'],
  regressions: ['reach', 'results', 'project', ...belowProject],
  reach: ['runners', 'project', ...belowProject],
  results: ['project', ...belowProject],
  runners: ['project', ...belowProject],
  project: belowProject,
  state: ['sources', 'github', 'core'],
  // Placing a JUnit case in its file takes knowing which files are tests.
  sources: ['project/roles.ts', 'github', 'core'],
  report: ['core'],
  github: ['core'],
  core: [],
};

const lossyHelpers = {
  regex: '^es-toolkit$',
  importNames: ['groupBy', 'countBy', 'keyBy', 'once'],
  message: "Objects mishandle users' text as keys, and `once` forgets an error. Use core/collections, or `memoize`.",
};
const githubPackages = { regex: '^@(actions|octokit)/', message: 'Only src/github and src/hosts talk to GitHub.' };
const throughContext = 'An audit reaches files, processes and the environment through its context and src/sources.';
const systemModules = { regex: '^(node:)?(fs|fs/promises|child_process|process)$', message: throughContext };

const forbidImports = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });

export default defineConfig(
  globalIgnores(['dist', 'build', 'coverage']),
  {
    ignores: ['**/*.css'],
    extends: [js.configs.recommended, ts.configs.recommended],
    languageOptions: { globals: { URL: 'readonly', process: 'readonly' } },
    rules: { eqeqeq: 'error' },
  },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs', globals: { __dirname: 'readonly', __filename: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['src/report/html/browser/*.js'],
    // TypeScript checks its names against the DOM's.
    rules: { 'no-undef': 'off' },
  },
  {
    files: ['src/**/*.css'],
    language: 'css/css',
    extends: [css.configs.recommended],
    rules: { 'css/use-baseline': ['error', { available: 2024 }] },
  },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { structure },
    rules: {
      'no-console': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      'structure/layers': ['error', layers],
      'structure/no-cycle': 'error',
      ...forbidImports(lossyHelpers, githubPackages),
    },
  },
  { files: ['src/{hosts,github}/**/*.ts'], rules: forbidImports(lossyHelpers) },
  {
    files: ['src/audits/**/*.ts'],
    rules: {
      ...forbidImports(lossyHelpers, githubPackages, systemModules),
      'no-restricted-properties': ['error', { object: 'process', property: 'env', message: throughContext }],
    },
  },
  { files: ['src/audits/*/audit.ts'], rules: { 'structure/max-folder-lines': ['error', 6000] } },
);
