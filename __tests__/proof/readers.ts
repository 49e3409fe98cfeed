/* Each parser of users' text, with a sample that it reads well. The fuzz test and the scaling benchmark share them. */
import { join } from 'node:path';
import { loadAudits } from '../../src/audits/catalog.js';
import { readPlan } from '../../src/project/plans/read-plan.js';
import { readHistoryFile } from '../../src/audits/regression-prioritization/backtest/history-file.js';
import { diagnoseError, diagnoseFix } from '../../src/regressions/faults/diagnose.js';
import { lineCoverage } from '../../src/regressions/hotspots/coverage.js';
import { codeUnitsIn } from '../../src/audits/regression-prioritization/structure/code-units.js';
import { findQueriesInLoops, findSwallowedErrors } from '../../src/audits/tdd-gate/change/code-patterns.js';
import { readFeatures } from '../../src/audits/tdd-gate/documents/read-features.js';
import { readCode } from '../../src/project/code/read-code.js';
import { benchmarkSchema } from '../../src/audits/test-optimizer/files/formats.js';
import { checkEntries, parseJson } from '../../src/audits/test-optimizer/files/read-json.js';
import { documentedCommands } from '../../src/audits/test-optimizer/plan/documented-commands.js';
import { parseConfig } from '../../src/config/parse-config.js';
import { logText } from '../../src/report/inert-text.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { renderTerminal } from '../../src/report/terminal.js';
import { createClassifier } from '../../src/project/commits/classifier.js';
import type { FileTree } from '../../src/sources/files/file-tree.js';
import { readImportGraph } from '../../src/project/imports/read-imports.js';
import { readReports } from '../../src/sources/junit/reports.js';
import { idGrammar } from '../../src/project/specs/ids.js';
import { readSpec } from '../../src/project/specs/spec-document.js';
import { readTestFile } from '../../src/project/code/test-file.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { paths, sampleFiles, sourceOf, testOf, usualWords } from './sample-project.js';

const audits = await loadAudits();

export interface Reader {
  name: string;
  sample: string;
  read(text: string): unknown;
}

const files = sampleFiles();
const grammar = idGrammar();
const classify = createClassifier();
const pipelineDocuments = ['requirements', 'design', 'testPlan', 'reviewLog', 'preRelease', 'audit'] as const;

const sources = {
  [testOf(usualWords)]: files[testOf(usualWords)],
  'tests/test_cart.py': `import pytest\nfrom shop.cart import total\n\nclass TestCart:\n    @pytest.mark.skip(reason="AC-002")\n    def test_ac_001_sums(self):\n        """AC-001 sums the lines"""\n        try:\n            assert total([]) == 0\n        except ValueError:\n            pass\n`,
  'cart/cart_test.go': `package cart\n\nimport (\n\t"testing"\n)\n\n// AC-001\nfunc TestTotal(t *testing.T) {\n\tt.Run("AC-002 is empty", func(t *testing.T) {\n\t\tfor range lines { db.Query("x") }\n\t})\n}\n`,
  'src/test/java/shop/CartTest.java': `package shop;\n\nimport static shop.Cart.total;\n\nclass CartTest {\n  @Test\n  @DisplayName("AC-001 sums")\n  void sums() {\n    assertEquals(0, total());\n  }\n}\n`,
};

function treeOf(contents: Record<string, string>): FileTree {
  return {
    list: async () => Object.keys(contents).map((path) => ({ path })),
    read: async (wanted) =>
      new Map(wanted.filter((path) => path in contents).map((path) => [path, Buffer.from(contents[path])])),
  };
}

let folder: string | undefined;

/** For the readers that open a file themselves. */
function onDisk(name: string, text: string) {
  writeFiles((folder ??= scratchFolder()), { [name]: text });
  return folder;
}

async function readSource(path: string, text: string) {
  const parsers = [readCode, codeUnitsIn, findSwallowedErrors, findQueriesInLoops];
  for (const parse of parsers) await parse(path, text);
  await readTestFile(path, text, grammar);
  return readImportGraph(treeOf({ [path]: text }));
}

function render(text: string) {
  const document = { title: 'Report', verdict: text, blocks: [] };
  logText(renderTerminal(document, { colour: false, unfold: true }));
  return renderMarkdown(document, { links: { prefix: '', files: { relativeTo: '' } } });
}

export const readers: Reader[] = [
  { name: 'plan', sample: files[paths.plan], read: (text) => readPlan(paths.plan, text) },
  {
    name: 'task list',
    sample: '# Tasks\n\n## Phase 1: Cart (2025-01-06 to 2025-02-01)\n\n- [ ] T001 [P] Sum the lines in src/cart.js\n',
    read: (text) => readPlan('specs/001-cart/tasks.md', text),
  },
  { name: 'spec', sample: files[paths.spec], read: (text) => readSpec(paths.spec, text, grammar) },
  {
    name: 'spec without ids',
    sample:
      '# Cart\n\n**Status**: Draft\n\n### Requirement 1: Totals\n\n#### Acceptance Criteria\n\n1. WHEN a line is added THEN it is summed\n\n#### Scenario: Empty\n\n<!-- drift:suppress 1.1 later -->\n',
    read: (text) => readSpec('.kiro/specs/cart/requirements.md', text, grammar),
  },
  ...pipelineDocuments.map((kind) => ({
    name: `pipeline ${kind}`,
    sample: files[paths[kind]],
    read: (text: string) =>
      readFeatures(new Map(pipelineDocuments.map((each) => [paths[each], each === kind ? text : files[paths[each]]]))),
  })),
  ...Object.entries(sources).map(([path, sample]) => ({
    name: `source ${path.slice(path.lastIndexOf('.'))}`,
    sample,
    read: (text: string) => readSource(path, text),
  })),
  { name: 'config', sample: files[paths.config], read: (text) => parseConfig({ path: paths.config, text }, audits) },
  {
    name: 'JUnit',
    sample: files[paths.junit],
    read: (text) => readReports({ root: onDisk('junit.xml', text), workTree: treeOf(files) }, ['junit.xml']),
  },
  { name: 'LCOV', sample: files[paths.lcov], read: (text) => lineCoverage(paths.lcov, text, [sourceOf(usualWords)]) },
  {
    name: 'builds',
    sample: files[paths.builds],
    read: (text) => readHistoryFile(join(onDisk('builds.jsonl', text), 'builds.jsonl')),
  },
  {
    name: 'optimizer JSON',
    sample: files[paths.benchmarks],
    read: (text) =>
      checkEntries(paths.benchmarks, 'benchmarks', benchmarkSchema, parseJson(paths.benchmarks, Buffer.from(text))),
  },
  {
    name: 'contributing guide',
    sample: '# Contributing\n\n- Run `uv run mypy` first.\n\n```sh\nuv run pytest -q\n```\n',
    read: (text) => documentedCommands(text),
  },
  {
    name: 'commit message',
    sample: 'Stop the cart from crashing (T-001)\n\nIt broke in 1a2b3c4.\n\nFixes #12\n',
    read: (text) => [classify(text), diagnoseFix(text, [])],
  },
  {
    name: 'error text',
    sample: "TypeError: Cannot read properties of undefined (reading 'price')\n    at total (src/cart.js:2:11)\n",
    read: diagnoseError,
  },
  { name: 'report text', sample: 'Thanks @sam (#12), see `a_b` and *this*.\n', read: render },
];
