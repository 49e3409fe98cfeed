import { groupBy } from '../../../core/collections.js';
import { recogniseCommand } from '../../../runners/detect.js';
import { pytest } from '../../../runners/pytest.js';
import { readMarkdown } from '../../../sources/markdown/document.js';
import { codeSpansIn } from '../../../sources/markdown/inline.js';

export interface DocumentedCommands {
  test: string | undefined;
  quality: string[];
}

const launcher =
  /^(?:[A-Z_]+=\S* )*(?:(?:uv|poetry|pdm|hatch|pipenv) run (?:--\S+ )*|[\w./]*python[\d.]* -m |npx |(?:pnpm|yarn) exec |\.?venv\/bin\/)*/;
const taskRunner = '(?:make|just|task|npm|pnpm|yarn|bun)(?: run)?';
const testTool = new RegExp(`^(?:py\\.?test|jest|vitest run|tox|nox|${taskRunner} tests?|go test|cargo test)(?= |$)`);
const qualityTool = new RegExp(
  `^(?:ruff (?:check|format)|mypy|pyright|flake8|pylint|black|isort|eslint|tsc|prettier|ty check|${taskRunner} (?:lint|type-?check|check))(?= |$)`,
);
const formatter = /^(ruff format|black|isort|prettier)$/;
/** Placeholders, pipes, watchers, and runs of part of the suite. */
const notWholeSuite =
  /[<>|;`$…{}]|\.\.\.|::|path\/to|test_\w+\.py|\.(test|spec)\.|\s(-[kmt]|--(watch\w*|lf|pdb|co|collect-only|version|help))(?=[\s=]|$)/;
const longestCommand = 200;

/**
 * The commands that instructions for contributors give for the whole suite, and for each checker. None rewrites files.
 * In a project with several suites, one that plainly is not the measured one is passed over.
 */
export function documentedCommands(markdown: string, measuredWith = ''): DocumentedCommands {
  const commands = codeIn(markdown)
    .flatMap(({ text, inBlock }) =>
      text
        .split('\n')
        .filter((line) => line.length <= longestCommand)
        .flatMap((line) => line.replace(/^\s*\$ |(^|\s)#.*/g, '').split('&&'))
        .map((command) => ({ command: command.trim().replace(/\s+/g, ' '), inBlock })),
    )
    .filter(({ command }) => !notWholeSuite.test(command));

  const byTool = (pattern: RegExp): [tool: string, command: string][] => {
    const groups = groupBy(commands, ({ command }) => pattern.exec(command.replace(launcher, ''))?.[0]);
    return [...groups].flatMap(([tool, uses]) => {
      // A lone word in a sentence names the tool; it need not be how the project runs it.
      const best = uses.find(({ command, inBlock }) => inBlock || command.includes(' ')) ?? uses[0];
      return tool !== undefined && best ? [[tool, best.command]] : [];
    });
  };
  const measured = runnerNameOf(measuredWith);
  const tests = byTool(testTool)
    .map(([, command]) => command)
    .filter((command) => measured === undefined || (runnerNameOf(command) ?? measured) === measured);
  return {
    test: tests.find((command) => command.includes(' ')) ?? tests[0],
    quality: byTool(qualityTool)
      .filter(([, command]) => command.includes(' ') || /^(mypy|flake8|pyright)$/.test(command))
      .map(([tool, command]) => withoutRewriting(tool, command)),
  };
}

/** Undefined for a command such as `make test`, which may start any. */
function runnerNameOf(command: string): string | undefined {
  const runner = command
    .split(/&&|[|;]/)
    .map((part) => recogniseCommand(part, new Map()).runner)
    .find(Boolean);
  if (runner) return runner.name;
  // Hindsight drives neither these nor Cargo, but they show which suite a command is for.
  return /\b[tn]ox\b/.test(command) ? pytest.name : /\bcargo test\b/.exec(command)?.[0];
}

interface Snippet {
  text: string;
  inBlock: boolean;
}

function codeIn(markdown: string): Snippet[] {
  return readMarkdown('The guide for contributors', markdown).blocks.flatMap(({ kind, source }): Snippet[] => {
    if (kind === 'code') return [{ text: source, inBlock: true }];
    return kind === 'comment' ? [] : codeSpansIn(source).map((text) => ({ text, inBlock: false }));
  });
}

function withoutRewriting(tool: string, command: string): string {
  const harmless = command.replace(/ --(fix|unsafe-fixes|show-fixes|write)(?= |$)/g, '');
  return formatter.test(tool) && !harmless.includes('--check') ? `${harmless} --check` : harmless;
}
