/* Whatever people write in a commit subject, a path, a test's name or a criterion stays text in every real report. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { render } from '../../src/hosts/cli/output.js';
import { renderSavedFile } from '../../src/report/saved-file.js';
import { withArguments } from '../../src/sources/commands/quoting.js';
import { pullRequestEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { hostileText, seeded } from '../support/hostile-text.js';
import { runAction } from '../support/runner.js';
import { runnerInputIn } from '../support/runner-input.js';
import { scratchFolder } from '../support/scratch.js';
import { parseCommands } from '../support/workflow-commands.js';
import { paths, runCommand, sampleRepo, worsen, type Words } from './sample-project.js';

const repositoryUrl = 'https://github.test/acme/shop';
const links = { repositoryUrl, prefix: '' };
/** Marks the hostile text, to show that it reaches the reports and to tell it from Hindsight's own. */
const mark = { subject: 'Qsub', fileName: 'Qfile', testName: 'Qtest', criterion: 'Qcrit' };

const shellText = fc
  .array(fc.oneof(hostileText, fc.constantFrom('$(touch ran)', '`touch ran`', ';touch ran', '>ran', '$HOME', '?', '~')))
  .map((parts) => Buffer.from(parts.slice(0, 3).join('').replaceAll('\0', '')).toString());

const longText = fc.tuple(hostileText, shellText).map((parts) => Buffer.from(parts.join('')).toString());
const hostileWords = fc.record<Words>({
  subject: longText.map((text) => mark.subject + text.replaceAll('\0', '')),
  // What git's fast-import and a file system cannot take.
  fileName: longText.map(
    (text) =>
      mark.fileName +
      text
        .replace(/[\0\n/\\]/g, '')
        .slice(0, 50)
        .toWellFormed(),
  ),
  testName: longText.map((text) => mark.testName + text),
  criterion: longText.map((text) => mark.criterion + text),
});

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const ownHtml =
  /^(<details(>| markdown="1">\n)<summary>([^<\n@]|<code>[^<\n]*<\/code>)*<\/summary>|<\/details>|<\/?code>|<!-- [\w .,:;()-]+ -->)$/;
const chartLine =
  /^(%%\{init: .*\}%%|xychart-beta| {2}(title S|x-axis \[S(, S)*\]|y-axis S 0 --> [\d.]+|(bar|line) \[[\d., ]+\]))$/;

/** What GitHub would do more with than show it as Hindsight meant. */
function liveParts(markdown: string, ownUrl = repositoryUrl) {
  const nodes = descendants(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
  const inCodeElement = ({ start }) => markdown.endsWith('<code>', start.offset);
  const isLive = ({ type, value, url, lang, children, position }) => {
    if (type === 'text') return !inCodeElement(position) && /@|#\d|\bGH-\d|:[a-z]+:|\$|:\/\/|www\./.test(value);
    if (type === 'link') return !url.startsWith(`${ownUrl}/`) && /^\/|:/.test(url);
    if (type === 'html') return !ownHtml.test(value);
    if (type === 'table') return new Set(children.map((row) => row.children.length)).size > 1;
    if (lang === 'mermaid')
      return !value
        .split('\n')
        .every((line) =>
          chartLine.test(line.replace(/"[^"\n<>`#;{}]+"(?!:)/g, (text) => (line.startsWith('%%') ? text : 'S'))),
        );
    return /image|definition|reference|delete|emphasis|blockquote/i.test(type);
  };
  const folds = (tag: string) => nodes.filter(({ type, value }) => type === 'html' && value.startsWith(tag)).length;
  expect(folds('<details')).toBe(folds('</details'));
  return nodes.filter(isLive).map(({ position }) => markdown.slice(position?.start.offset, position?.end.offset));
}

const controls = /(?![\n\t])[\p{Cc}\u202e]/u;

test('in the Markdown, the charts, the saved files and the terminal text of every command', async () => {
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(hostileWords, async (words) => {
      const repo = sampleRepo(words);
      const run = (name: string, typed = {}, base?: string) => runCommand({ repo: repo.dir, base }, name, typed);
      const reports = [
        await run('record', { junit: [paths.junit] }),
        await run('audit'),
        await run('corrective-ratio'),
        await run('similar', { text: `TypeError: Cannot read properties of undefined ${words.subject}` }),
        await run('origin', { commits: ['HEAD~2'] }),
        await run('backtest', { history: join(repo.dir, paths.builds) }),
        await run('classify', { file: join(repo.dir, paths.messages) }),
      ];
      worsen(repo, words);
      reports.push(await run('audit', {}, 'main'), await run('risk', {}, 'main'));

      for (const report of reports) {
        const saved = (report.saved ?? []).map((document) => renderSavedFile(document, links));
        for (const markdown of [await render(report, 'markdown', true, links), ...saved]) {
          expect(liveParts(markdown)).toEqual([]);
          for (const sign of [...Object.values(mark), 'xychart']) if (markdown.includes(sign)) seen.add(sign);
        }
        const printed = await render(report, 'terminal', true, links);
        expect(printed).not.toMatch(controls);
        for (const format of ['terminal', 'markdown', 'json', 'sarif', 'html'] as const)
          expect(parseCommands(await render(report, format, true, links))).toEqual([]);
      }
    }),
    { ...seeded, numRuns: 8, endOnFailure: true },
  );
  expect([...seen].sort()).toEqual([...Object.values(mark), 'xychart'].sort());
});

test("in an action's comment, check run, log, annotations and outputs", async () => {
  await fc.assert(
    fc.asyncProperty(hostileWords, fc.boolean(), async (words, fork) => {
      const repo = sampleRepo(words);
      worsen(repo, words);
      const github = await GitHubStandIn.start(repo);
      const event = pullRequestEvent(github, github.openPullRequest('topic', { fork, title: words.subject }));
      for (const action of ['suite', 'regression-prioritization']) {
        const step = await runAction(action, { github, event, checkout: 'full', inputs: { comment: 'always' } });
        expect(step.exitCode).toBe(0);
        expect(step.stdout).not.toMatch(controls);
        // A fork's findings become commands, and nothing else may.
        const { findings } = JSON.parse(readFileSync(step.outputs['json-file'], 'utf8'));
        expect(
          step.commands
            .filter(({ message }) => !message.includes('the token lacks'))
            .map(({ properties }) => properties.title)
            .sort(),
        ).toEqual(fork ? findings.map(({ rule }) => rule).sort() : []);
        expect(Object.values(step.outputs).join()).not.toMatch(new RegExp(Object.values(mark).join('|')));
        const texts = [...github.comments.map(({ body }) => body), ...github.checkRuns.map(({ summary }) => summary)];
        for (const markdown of [step.summary, ...texts]) expect(liveParts(markdown, github.serverUrl)).toEqual([]);
      }
    }),
    { ...seeded, numRuns: 4, endOnFailure: true },
  );
});

(process.platform === 'win32' ? describe.skip : describe)('in a real shell', () => {
  const cwd = scratchFolder();
  const printWords = String.raw`printf '%s\0'`;
  const wordsFrom = (program: string, args: string[], input?: string) => {
    const printed = execFileSync(program, args, { cwd, input, encoding: 'utf8' });
    expect(readdirSync(cwd)).toEqual([]);
    return printed.split('\0').slice(0, -1);
  };

  test('each argument of a command arrives as one word, unchanged', () => {
    fc.assert(
      fc.property(fc.array(shellText, { minLength: 1 }), fc.constantFrom('sh', 'bash'), (words, shell) => {
        expect(wordsFrom(shell, ['-c', withArguments(printWords, words)])).toEqual(words);
      }),
      { ...seeded, numRuns: 100 },
    );
  });

  test("a runner's arguments hold any file's name, through eval and through xargs, and the sequencer loads", async () => {
    const names = fc.uniqueArray(
      shellText.map((text) => `t${text.replace(/\p{Cc}/gu, '')}.test.js`),
      { minLength: 1 },
    );
    await fc.assert(
      fc.asyncProperty(names, async (tests) => {
        const selection = { tests, leftOut: [], takesUnranked: true };
        const leftOut = tests.map((path) => `${path.replace(/[[:\u2028\u2029]/g, '')}.py`);
        const { text } = await runnerInputIn(cwd, 'pytest', { ...selection, tests: [], leftOut });
        const expected = leftOut.map((path) => `--ignore=${path}`);
        expect(wordsFrom('sh', ['-c', `${printWords} ${text}`])).toEqual(expected);
        expect(wordsFrom('xargs', ['printf', String.raw`%s\0`], text)).toEqual(expected);
        const Sequencer = createRequire(import.meta.url)((await runnerInputIn(cwd, 'jest', selection)).sequencer);
        expect(new Sequencer().sort(tests.map((path) => ({ path: `${cwd}/${path}` })))).toHaveLength(tests.length);
      }),
      { ...seeded, numRuns: 40 },
    );
  });
});
