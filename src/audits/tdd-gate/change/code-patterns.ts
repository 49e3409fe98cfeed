/* Machine-specific paths, swallowed errors and a query for each item of a loop. */
import { lineAt, sliceLines, splitSource, type SourceText } from '../../../project/code/source-text.js';

export interface Sighting {
  line: number;
  message: string;
}

const homePath = /(?<![\w.:}~/-])(?:\/(?:Users|home)\/|[A-Z]:[\\/]{1,2}Users[\\/]{1,2})([\w.-]{1,40})[\\/]/g;
/** Accounts of containers and services, and names that stand for anyone. */
const nobodyInParticular =
  /^(?:user(?:name)?\d?|me|you|your.*|name|foo|example|test.*|x+|\.+|shared|public|default|runner.*|node|app.*|ubuntu|ec2-user|vscode|linuxbrew|circleci|travis|jenkins|gradle|git|nonroot|jovyan|vagrant|docker|www.*|site|deploy|build.*|.*user|.*\.\w+)$/i;

/** In the strings of source code, or anywhere outside a comment in a configuration file. */
export function findMachinePaths(path: string, text: string, isConfiguration: boolean): Sighting[] {
  if (!/Users|\/home\//.test(text)) return [];
  const source = splitSource(isConfiguration || /\.(sh|bash)$/.test(path) ? 'shell.sh' : path, text);
  return [...text.matchAll(homePath)].flatMap(({ 0: found, 1: account = '', index }) => {
    const span = source.spans.find(({ start, end }) => start <= index && index < end);
    const line = lineAt(source, index);
    const isProse = span && (span.kind === 'comment' || text.slice(span.start, span.end).includes('\n'));
    const isExample = /e\.g\.|example|placeholder|\b(?:route|get|post|href|to|url|redirect|navigate)\b/i.test(
      sliceLines(source, 'text', line),
    );
    if (isProse || isExample || nobodyInParticular.test(account)) return [];
    return {
      line,
      message: `\`${found}\` exists on one machine only. Take the path from configuration, or make it relative.`,
    };
  });
}

const emptyHandlers = [
  /\bcatch *(?:\((?:\w*|\w+: \w+|(?:Exception|Throwable)(?: \w+)?)\) *)?\{\s*\}/g,
  /\bexcept(?: +(?:Base)?Exception(?: as \w+)?)? *:\s*pass\b/g,
  /\bif err != nil \{\s*\}(?! *else)/g,
];
/** Cleaning up, and probing an object for what it can do, may fail harmlessly. */
const bestEffort =
  /\b\w{0,20}(?:close|mkdir|makedirs|unlink|remove|rm|kill|cancel|abort|dispose|destroy|clean|terminate|shutdown|stop|release|disconnect|rollback|seek)\w{0,20}\(|__\w{1,20}__/i;

/** Handlers that take every error and do nothing. A comment, or a name such as `ignored`, shows that it is meant. */
export function findSwallowedErrors(path: string, text: string): Sighting[] {
  if (!/catch|except|err != nil/.test(text)) return [];
  const source = splitSource(path, text);
  return emptyHandlers
    .flatMap((pattern) => [...source.code.matchAll(pattern)])
    .flatMap(({ 0: handler, index }) => {
      const [line, lastLine] = [lineAt(source, index), lineAt(source, index + handler.length - 1)];
      const [from, to] = [source.lineStarts[Math.max(0, line - 5)] ?? 0, source.lineStarts[lastLine] ?? Infinity];
      const isExplained = source.spans.some(({ kind, start }) => kind === 'comment' && start >= from && start < to);
      if (
        isExplained ||
        hasFallback(source, line, lastLine) ||
        /\b(?:_\w*|ignored?|expected)\b/.test(handler) ||
        bestEffort.test(source.code.slice(from, index))
      )
        return [];
      return {
        line,
        message: 'This handler swallows every error. Handle it, report it, or say in a comment why it does not matter.',
      };
    });
}

/** The guarded code tries one way to get a value, and the code after the handler goes on without it. */
function hasFallback(source: SourceText, line: number, lastLine: number): boolean {
  const above = sliceLines(source, 'code', Math.max(1, line - 30), line).split('\n');
  const opening = above.findLastIndex((code) => /\btry\b/.test(code));
  const next = sliceLines(source, 'code', lastLine + 1, lastLine + 10)
    .split('\n')
    .find((code) => code.trim() !== '');
  const goesOn = next !== undefined && next.search(/\S/) === above[opening]?.search(/\S/) && !/^\s*\}/.test(next);
  return (
    goesOn &&
    /\b(?:return|import|require)\b|[^=!<>]=[^=>]/.test(
      above
        .slice(opening)
        .join('\n')
        .replace(/\(.*\)/g, ''),
    )
  );
}

const loop =
  /^(?:async )?for (?:await )?\(?(?:const |let |var |[\w.<>]+ (?=\w+ :))?([\w, [\]{}]{1,80}?) (?:of|in|:= range|:) (?!range\()|\.(?:forEach|map)\((?:async )?\(?(\w+)/;
const lookUp =
  /\.objects\.(?:get|filter)\(|\b(?:prisma|db|tx)\.\w+\.find(?:Unique|First|Many)\w*\(|\b(?:[A-Z]\w*|\w*[rR]epo(?:sitory)?)\.find(?:One|ById|ByPk|OneBy)\(|\bsession\.query\(/;
const statement = /\.(?:query|execute|fetch\w*|get|all|prepare|Query\w*)\(/;

/** A read from a database, directly in a loop, that takes the loop's item. */
export function findQueriesInLoops(path: string, text: string): Sighting[] {
  if (!/\bSELECT\b|\.objects\.|\.find[A-Z]|session\.query/i.test(text)) return [];
  const source = splitSource(path, text);
  const sightings: Sighting[] = [];
  let loops: { indent: number; line: number; items: string[] }[] = [];
  for (let line = 1; line <= source.lineStarts.length; line++) {
    const code = sliceLines(source, 'code', line).slice(0, 300);
    const indent = code.search(/\S/);
    if (indent === -1 || source.code[(source.lineStarts[line - 1] ?? 0) - 1] === ' ') continue;
    loops = loops.filter((open) => open.indent < indent);
    const [opening = '', declared, parameter] = loop.exec(code.trim()) ?? [];
    const items = (declared ?? parameter)
      ?.match(/\w+/g)
      ?.filter((item) => !/^_$|batch|chunk|page|table|ids$/i.test(item));
    // A callback's body may follow on the same line. What follows the `in` of a loop runs only once.
    const bodyStart = parameter === undefined ? 0 : code.indexOf(opening);
    const around = parameter !== undefined && items ? { line, items } : loops.at(-1);
    const call = around && queryAt(source, line, code.slice(bodyStart).padStart(code.length));
    if (around && call && around.items.some((item) => new RegExp(String.raw`\b${item}\b`).test(call))) {
      sightings.push({
        line,
        message: `This query runs once for each item of the loop at line ${around.line}. Fetch the rows in one query.`,
      });
    }
    if (items) loops.push({ indent, line, items });
  }
  return sightings;
}

/** The text of the query that starts on a line, up to its closing bracket. */
function queryAt(source: SourceText, line: number, code: string): string | undefined {
  const match = lookUp.exec(code) ?? statement.exec(code);
  if (!match) return undefined;
  const start = (source.lineStarts[line - 1] ?? 0) + match.index + match[0].length;
  let end = start;
  for (let depth = 1; end < start + 2000 && (depth > 0 || source.code[end] !== '\n'); end++) {
    depth += Number(source.code[end] === '(') - Number(source.code[end] === ')');
  }
  const call = source.text.slice(start, Math.min(end, source.text.length));
  return lookUp.test(code) || /^[\s\w,(]{0,40}["'`]{1,3}\s*SELECT\b/i.test(call) ? call : undefined;
}
