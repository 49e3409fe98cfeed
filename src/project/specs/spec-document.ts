import { uniq } from 'es-toolkit';
import { commentsOf, readMarkdown, type MarkdownDocument } from '../../sources/markdown/document.js';
import { titleKey } from '../words.js';
import { labelledDefinitions, type SpecDefinition } from './definitions.js';
import { isDelta, readDelta, type Delta } from './deltas.js';
import { isFeatureFile, readFeatureFile, type FeatureFile } from './gherkin.js';
import { testCasePrefix, type IdGrammar } from './ids.js';
import { positionalDefinitions, titledDefinitions } from './unlabelled.js';
import { plainLine } from './wording.js';

export type Lifecycle = 'draft' | 'active' | 'retired';

/** A `<!-- drift:suppress ID reason -->` comment. */
export interface Suppression {
  id: string;
  key: string;
  reason: string;
  line: number;
}

interface TestCaseDefinition extends SpecDefinition {
  /** The keys of the criteria that it names. */
  tracesTo: string[];
}

export interface SpecDocument {
  /** Undefined where the document states no status. */
  lifecycle: Lifecycle | undefined;
  criteria: SpecDefinition[];
  testCases: TestCaseDefinition[];
  suppressions: Suppression[];
  /** Of a spec in an OpenSpec change. */
  delta?: Delta;
  /** Of a feature file. */
  gherkin?: Pick<FeatureFile, 'scenarios' | 'isEnglish'>;
}

const preambleLines = 40;

/** `text` has LF line ends. Test cases are found only if the grammar has their prefix. */
export function readSpec(path: string, text: string, grammar: IdGrammar): SpecDocument {
  if (isFeatureFile(path)) return readGherkinSpec(text, grammar);
  const document = readMarkdown(path, text);

  const definitions = new Map<string, SpecDefinition>();
  for (const definition of [
    ...labelledDefinitions(document, grammar),
    ...positionalDefinitions(document, path.includes('.kiro/'), grammar),
    ...titledDefinitions(document, grammar),
  ]) {
    if (!definitions.has(definition.key)) definitions.set(definition.key, definition);
  }
  const inOrder = [...definitions.values()].sort((a, b) => a.line - b.line);
  return {
    lifecycle: lifecycleOf(document),
    criteria: inOrder.filter(({ prefix }) => prefix !== testCasePrefix),
    testCases: inOrder
      .filter(({ prefix }) => prefix === testCasePrefix)
      .map((testCase) => ({ ...testCase, tracesTo: tracedKeys(testCase.wording, grammar) })),
    suppressions: text.includes('drift:suppress') ? suppressionsOf(commentsOf(document), grammar) : [],
    delta: isDelta(path) ? readDelta(document) : undefined,
  };
}

function readGherkinSpec(text: string, grammar: IdGrammar): SpecDocument {
  const { criteria, ...gherkin } = readFeatureFile(text, grammar);
  const comments = text.split('\n').flatMap((row, index) => {
    const comment = /^\s*#\s*(.*)/.exec(row)?.[1];
    return comment ? { line: index + 1, text: comment } : [];
  });
  const suppressions = suppressionsOf(comments, grammar);
  return { lifecycle: undefined, criteria, testCases: [], suppressions, gherkin };
}

function tracedKeys(wording: string, grammar: IdGrammar): string[] {
  return uniq(grammar.find(wording).flatMap(({ key, prefix }) => (prefix === testCasePrefix ? [] : key)));
}

function lifecycleOf({ lines }: MarkdownDocument): Lifecycle | undefined {
  const preamble = lines
    .slice(0, preambleLines)
    .map((line) => (/status|superseded|replaced/i.test(line) ? plainLine(line) : line.trim()));
  // Further down, a status belongs to one story or criterion.
  const end = lines.findIndex((line, index) => index >= preambleLines || /^#{3,} /.test(line));
  for (const [index, line] of preamble.slice(0, end === -1 ? undefined : end).entries()) {
    if (
      /^\W{0,6}(?:superseded|replaced)[ _-]by\b:? *[^\s:]/i.test(line) &&
      !/: *(?:null|none|n\/a|~|-|—|\ufffd|\[\]|"")$/i.test(line)
    )
      return 'retired';
    const below = /^status$/i.test(line)
      ? preamble
          .slice(index + 1)
          .map(plainLine)
          .find(Boolean)
      : undefined;
    const status = below ?? /(?:^|[|·•] *)(?:spec )?status *[:|] *(.+)/i.exec(line)?.[1];
    if (status === undefined) continue;
    if (/^\W*(?:superseded|archived|retired|deprecated|obsolete|withdrawn|rejected|abandoned|cancell?ed)/i.test(status))
      return 'retired';
    if (/^\W*(?:draft|proposed|planned|(?:under|in)[ _-]review)/i.test(status)) return 'draft';
    if (!preamble.some((other) => /^\W{0,6}superseded[ _-]by\b/i.test(other))) return 'active';
  }
  return undefined;
}

function suppressionsOf(comments: readonly { line: number; text: string }[], grammar: IdGrammar): Suppression[] {
  return comments.flatMap(({ line, text }): Suppression[] => {
    const words = /^drift:suppress(?: |$)(.{0,2000})/.exec(text)?.[1];
    if (words === undefined) return [];
    const { mentions, reason } = grammar.directive(words);
    if (mentions.length > 0) return mentions.map(({ id, key }) => ({ id, key, reason, line }));
    const [, title, word, rest = ''] = /^(?:"([^"]*)"|(\S*))[\s:—–-]*(.*)/.exec(words) ?? [];
    const id = title ?? word ?? '';
    return [{ id, key: titleKey(id), reason: rest, line }];
  });
}
