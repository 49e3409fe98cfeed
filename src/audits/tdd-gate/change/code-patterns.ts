/* Machine-specific paths, swallowed errors and a query for each item of a loop. */
import type { Node } from 'web-tree-sitter';
import { byPosition, innermostOf, type Range } from '../../../project/code/model.js';
import { withSyntax } from '../../../project/code/parse.js';
import { lineAt, withoutComments } from '../../../project/code/source-text.js';
import { rangeOf, type SyntaxTree } from '../../../project/code/syntax-tree.js';

export interface PatternMatch {
  line: number;
  message: string;
}

const homePath = /(?<![\w.:}~/-])(?:\/(?:Users|home)\/|[A-Z]:[\\/]{1,2}Users[\\/]{1,2})([\w.-]{1,40})[\\/]/g;
/** Accounts of containers and services, and names that stand for anyone. */
const genericAccount =
  /^(?:user(?:name)?\d?|me|you|your.*|name|foo|example|test.*|x+|\.+|shared|public|default|runner.*|node|app.*|ubuntu|ec2-user|vscode|linuxbrew|circleci|travis|jenkins|gradle|git|nonroot|jovyan|vagrant|docker|www.*|site|deploy|build.*|.*user|.*\.\w+)$/i;

/** In the strings of source code, or anywhere outside a comment in a configuration file. */
export async function findMachinePaths(path: string, text: string, isConfiguration: boolean): Promise<PatternMatch[]> {
  const matches = [...text.matchAll(homePath)].filter(([, account = '']) => !genericAccount.test(account));
  if (matches.length === 0) return [];
  const source = await withSyntax(
    isConfiguration || path.endsWith('.bash') ? 'shell.sh' : path,
    text,
    (file) => file.source,
  );
  const spanAt = innermostOf(source.spans);
  return matches.flatMap(({ 0: found, index }) => {
    const span = source.spans[spanAt(index) ?? -1];
    const line = lineAt(source, index);
    const isProse = span && (span.kind === 'comment' || lineAt(source, span.start) !== lineAt(source, span.end - 1));
    const [lineStart = 0, lineEnd = Infinity] = source.lineStarts.slice(line - 1, line + 1);
    const beside = text.slice(Math.max(lineStart, index - 200), Math.min(lineEnd, index + 200));
    if (isProse || /e\.g\.|example|placeholder|\b(?:route|get|post|href|to|url|redirect|navigate)\b/i.test(beside))
      return [];
    return {
      line,
      message: `\`${found}\` exists on one machine only. Take the path from configuration, or make it relative.`,
    };
  });
}

/** A whole handler, without its spaces. */
const emptyHandler =
  /^(?:catch(?:\((?:[\w:]*|\\?(?:Exception|Throwable)\$\w+)\))?\{\}|except(?:(?:Base)?Exception(?:as\w+)?)?:pass|iferr!=nil\{\})$/;
/** Java and C# write the type before the name. */
const namesOneType = /\(\s*(?!Exception\b|Throwable\b)\w+\s+\w/;
/** Cleaning up, and probing an object for what it can do, may fail harmlessly. */
const bestEffort =
  /\b\w{0,20}(?:close|mkdir|makedirs|unlink|remove|rm|kill|cancel|abort|dispose|destroy|clean|terminate|shutdown|stop|release|disconnect|rollback|seek)\w{0,20}\(|__\w{1,20}__/i;

/** Handlers that take every error and do nothing. A comment, or a name such as `ignored`, shows that it is meant. */
export async function findSwallowedErrors(path: string, text: string): Promise<PatternMatch[]> {
  if (!/catch|except|err != nil/.test(text)) return [];
  return withSyntax(path, text, ({ source, tree }) =>
    (tree?.find('handlers') ?? []).flatMap((handler) => {
      const { start, end } = rangeOf(handler);
      const code = source.code.slice(start, Math.min(end, start + 500));
      if (!emptyHandler.test(code.replace(/\s/g, '')) || namesOneType.test(code)) return [];
      const line = lineAt(source, start);
      const near = {
        start: Math.max(source.lineStarts[Math.max(0, line - 5)] ?? 0, start - 1000),
        end: Math.min(source.lineStarts[lineAt(source, end - 1)] ?? text.length, end + 1000),
      };
      const isExplained = withoutComments(source, near) !== text.slice(near.start, near.end);
      const isMeant =
        /\b(?:_\w*|ignored?|expected)\b/.test(code) || bestEffort.test(source.code.slice(near.start, start));
      if (isExplained || isMeant || hasFallback(source.code, handler)) return [];
      return {
        line,
        message: 'This handler swallows every error. Handle it, report it, or say in a comment why it does not matter.',
      };
    }),
  );
}

/** The guarded code tries one way to get a value, and the code after the handler goes on without it. */
function hasFallback(code: string, { parent, startIndex }: Node): boolean {
  if (!parent?.type.startsWith('try') || !parent.nextNamedSibling) return false;
  const guarded = code.slice(Math.max(parent.startIndex, startIndex - 2000), startIndex).replace(/\(.*\)/g, '');
  return /\b(?:return|import|require)\b|[^=!<>]=[^=>]/.test(guarded);
}

const lookUp =
  /\.objects\.(?:get|filter)\b|\b(?:prisma|db|tx)\.\w+\.find(?:Unique|First|Many)|\b(?:[A-Z]\w*|\w*[rR]epo(?:sitory)?)\.find(?:One|ById|ByPk|OneBy)\b|\bsession\.query\b/;
const statement = /\.(?:query|execute|fetch\w*|get|all|prepare|Query\w*)\b/;

/** The range is that of its body, since what follows the `in` of a loop runs only once. */
interface Loop extends Range {
  line: number;
  items: string[];
}

/** A read from a database, directly in a loop, that takes the loop's item. */
export async function findQueriesInLoops(path: string, text: string): Promise<PatternMatch[]> {
  if (!/\bSELECT\b|\.objects\.|\.find[A-Z]|session\.query/i.test(text)) return [];
  return withSyntax(path, text, ({ source, tree }) => {
    if (!tree) return [];
    const loops = findLoops(tree);
    const loopAt = innermostOf(loops);
    return tree.callNodes().flatMap((node) => {
      const loop = loops[loopAt(node.startIndex) ?? -1];
      if (!loop) return [];
      const { callee, steps, start } = tree.callAt(node);
      const args = steps
        .flatMap((step) => step.args)
        .map((one) => text.slice(one.start, Math.min(one.end, one.start + 2000)));
      const isQuery =
        lookUp.test(callee) ||
        (statement.test(callee) && args.some((one) => /^[\w(]{0,40}["'`]{1,3}\s*SELECT\b/i.test(one)));
      if (
        !isQuery ||
        !args
          .join()
          .match(/\w+/g)
          ?.some((word) => loop.items.includes(word))
      )
        return [];
      return {
        line: lineAt(source, start),
        message: `This query runs once for each item of the loop at line ${loop.line}. Fetch the rows in one query.`,
      };
    });
  });
}

/** Loops over a collection, and the callbacks of `forEach` and `map`. */
function findLoops(tree: SyntaxTree): Loop[] {
  const { source } = tree;
  const loop = (start: number, body: Range, declared = ''): Loop => ({
    ...body,
    line: lineAt(source, start),
    items: (declared.match(/\w+/g) ?? []).filter((item) => !/^_$|batch|chunk|page|table|ids$/i.test(item)),
  });
  const statements = tree.find('loops').flatMap((node) => {
    const body = node.childForFieldName('body') ?? node.lastNamedChild;
    const header = source.code.slice(node.startIndex, Math.min(body?.startIndex ?? 0, node.startIndex + 300));
    const [, before, after] =
      /for\w*\W+(?:await\W+)?([^;]+?) (?:of|in|:= range|:) (?!range\()| as (.+)\)/s.exec(header) ?? [];
    return body && (before ?? after) ? loop(node.startIndex, rangeOf(body), before ?? after) : [];
  });
  const callbacks = tree.callNodes().flatMap((node) =>
    tree.callAt(node).steps.flatMap(({ name, args: [callback] }) => {
      if (callback?.kind !== 'function' || !/\b(?:forEach|map)$/.test(name)) return [];
      const opening = source.code.slice(callback.start, callback.start + 80);
      return loop(callback.start, callback, /^(?:async|function|\W)*(\w+)/.exec(opening)?.[1]);
    }),
  );
  return [...statements, ...callbacks].sort(byPosition);
}
