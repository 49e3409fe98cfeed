/* Business code that a commit adds with no test before or beside it. */
import { enumerate } from '../../../core/wording.js';
import type { Finding } from '../../../report/findings.js';
import { belongsToTests } from '../../../sources/files/file-kinds.js';
import { subjectOf } from '../../../sources/history/commits.js';
import { lineAt, splitSource, type SourceText } from '../../../sources/tests/source-text.js';
import { isBusinessCode, topicOf } from './business-code.js';
import type { CommitEdits, Edit } from './versions.js';

interface Addition {
  path: string;
  line: number;
  /** Of the functions that it defines. */
  names: string[];
}

const keepsBehaviour =
  /^(?:refactor|chore|docs?|style|build|ci|perf|tests?|types?|deps|release)\b[^:]{0,40}:|\b(?:refactor\w*|revert\w*|renam\w+|extract\w*|simplif\w+|clean ?up|inline[sd]?|lint\w*|typing|mypy|typos?|optimi[sz]\w+|speed ?up|perf|performance|faster|deprecat\w+|remove[sd]?|drop|move[sd]?|bump|release)\b/i;
const definition =
  /\b(?:function\*?|def|func|fn|fun) +(?:\([^()\n]{0,80}\) *)?(\w+)|\b(?:const|let|var|exports\.|prototype\.) ?(\w+) *= *(?:async +)?(?:function\b|(?:\([^()\n]{0,200}\)|\w+)[^=\n;]{0,60}=>)|^[ \t]{1,12}(?:[\w<>[\],]{1,60} ){0,4}(?!(?:if|for|while|switch|catch|function|constructor)\b)(\w+) ?\([^()\n;]{0,200}\)[^=\n;(){]{0,60}\{/gm;
const branch = /\b(?:if|elif|for|while|case|throw|raise|catch|except)\b/g;
const inlineTest = /#\[(?:\w+::)?test\]|^\s*>>> /gm;

/** `standing` holds the base's test files that are named after a changed source file, by path. */
export function findUntestedCode(commits: readonly CommitEdits[], standing: ReadonlyMap<string, string>): Finding[] {
  const tested = new Set<string>();
  const earlierTests: Edit[] = [];
  const findings: Finding[] = [];

  for (const [index, { commit, edits, paths }] of commits.entries()) {
    earlierTests.push(...edits.filter(({ path }) => belongsToTests(path)));
    if (paths.some(belongsToTests) || edits.some((edit) => growth(inlineTest, edit.before, edit.after) > 0)) {
      for (const path of paths) tested.add(path);
      continue;
    }
    if (keepsBehaviour.test(subjectOf(commit.message))) continue;

    const untested = additionsOf(edits.filter(({ path }) => isBusinessCode(path))).filter(
      (addition) =>
        !tested.has(addition.path) &&
        !earlierTests.some((test) => isAbout(test, addition)) &&
        ![...standing.values()].some((text) => mentions(text, addition.names)),
    );
    const [first] = untested;
    if (!first) continue;
    const names = untested.flatMap((addition) => addition.names).map((name) => `\`${name}\``);
    const what = names.length > 0 ? enumerate(names, 3) : 'logic';
    const followed = commits.slice(index + 1).some((later) => later.paths.some(belongsToTests));
    findings.push({
      rule: 'code-before-test',
      level: 'warning',
      message: `Commit ${commit.sha.slice(0, 7)} adds ${what} with no test before or beside it${followed ? '; tests came in a later commit' : ''}.`,
      path: first.path,
      line: first.line,
      commit: commit.sha,
    });
  }
  return findings;
}

function growth(pattern: RegExp, before: string, after: string): number {
  return (after.match(pattern)?.length ?? 0) - (before.match(pattern)?.length ?? 0);
}

/** New functions and new branches. Code that only moves or is renamed adds neither, over all the files together. */
function additionsOf(edits: readonly Edit[]): Addition[] {
  const files = edits.map(({ path, before, after }) => ({
    path,
    before: splitSource(path, before),
    after: splitSource(path, after),
  }));
  const [before, after] = [
    files.map((file) => file.before.code).join('\n'),
    files.map((file) => file.after.code).join('\n'),
  ];
  if (growth(definition, before, after) <= 0 && growth(branch, before, after) <= 0) return [];

  const known = new Set(files.flatMap((file) => functionsOf(file.before)).map(({ name }) => name));
  return files.flatMap((file) => {
    const added = functionsOf(file.after).filter(({ name }) => !known.has(name));
    const line = added[0]?.line ?? firstNewBranch(file.before, file.after);
    return line === undefined ? [] : { path: file.path, line, names: [...new Set(added.map(({ name }) => name))] };
  });
}

function functionsOf(source: SourceText): { name: string; line: number }[] {
  return [...source.code.matchAll(definition)].map((match) => ({
    name: match[1] ?? match[2] ?? match[3] ?? '',
    line: lineAt(source, match.index),
  }));
}

function firstNewBranch(before: SourceText, after: SourceText): number | undefined {
  if (growth(branch, before.code, after.code) <= 0) return undefined;
  const old = new Set(before.text.split('\n').map((line) => line.trim()));
  const lines = after.text.split('\n');
  return [...after.code.matchAll(branch)]
    .map((match) => lineAt(after, match.index))
    .find((line) => !old.has(lines[line - 1]?.trim() ?? ''));
}

function isAbout(test: Edit, { path, names }: Addition): boolean {
  const topic = topicOf(path);
  return (
    topicOf(test.path) === topic ||
    mentions(test.after, names) ||
    test.after.replace(/[-_]/g, '').toLowerCase().includes(topic)
  );
}

function mentions(text: string, names: readonly string[]): boolean {
  return names.some((name) => new RegExp(String.raw`\b${name}\b`).test(text));
}
