import { uniq } from 'es-toolkit';
import { refuseOversized } from '../../sources/files/limits.js';
import { withPlainSpaces } from '../../sources/files/text.js';
import { readStructure } from '../../sources/markdown/structure.js';
import { labelledDefinitions, type Definition, type Page } from './definitions.js';
import { testCasePrefix, type IdGrammar } from './ids.js';
import {
  isNumberedScenario,
  numberedRequirement,
  positionalDefinitions,
  titledDefinitions,
  titleKey,
  writtenPosition,
} from './unlabelled.js';
import { plainLine } from './wording.js';

export type Lifecycle = 'draft' | 'active' | 'retired';

/** A `<!-- drift:suppress ID reason -->` comment. */
export interface Suppression {
  id: string;
  key: string;
  reason: string;
  line: number;
}

export interface TestCaseDefinition extends Definition {
  /** The keys of the criteria that it names. */
  tracesTo: string[];
}

export interface SpecDocument {
  title: string;
  /** Undefined where the document states no status. */
  lifecycle: Lifecycle | undefined;
  criteria: Definition[];
  testCases: TestCaseDefinition[];
  suppressions: Suppression[];
}

const preambleLines = 40;

/** `text` has LF line ends. Test cases are found only if the grammar has their prefix. */
export function readSpec(path: string, text: string, grammar: IdGrammar): SpecDocument {
  refuseOversized(path, text.length);
  const lines = withPlainSpaces(text).split('\n');
  const isKiro = path.includes('.kiro/');
  const hasPositions = isKiro || numberedRequirement.test(text);
  const blocks = readStructure(
    path,
    lines,
    (line) =>
      mayDefine(line, grammar) ||
      (hasPositions ? /^ {0,3}\d+[.)] /.test(line) || writtenPosition.test(line) : isNumberedScenario(line)) ||
      line.includes('drift:suppress'),
  );
  const page = { lines, blocks };

  const definitions = new Map<string, Definition>();
  for (const definition of [
    ...labelledDefinitions(page, grammar),
    ...positionalDefinitions(page, isKiro, grammar),
    ...titledDefinitions(page, grammar),
  ]) {
    if (!definitions.has(definition.key)) definitions.set(definition.key, definition);
  }
  const inOrder = [...definitions.values()].sort((a, b) => a.line - b.line);
  return {
    title: plainLine(lines.slice(0, preambleLines).find((line) => line.startsWith('# ')) ?? ''),
    lifecycle: lifecycleOf(lines),
    criteria: inOrder.filter(({ prefix }) => prefix !== testCasePrefix),
    testCases: inOrder
      .filter(({ prefix }) => prefix === testCasePrefix)
      .map((testCase) => ({ ...testCase, tracesTo: tracedKeys(testCase.wording, grammar) })),
    suppressions: text.includes('drift:suppress') ? suppressionsOf(page, grammar) : [],
  };
}

/** Far cheaper than {@link readSpec}, and false for no line that gives a criterion its id. */
export function mayDefine(line: string, grammar: IdGrammar): boolean {
  const opening = line.slice(0, 100);
  if (!grammar.mayOccurIn(opening)) return false;
  return (
    opening.includes('|') ||
    /^[^\p{Ll}]*(?:x\][^\p{Ll}]*|<a .*|(?:Scenario|Requirement|(?:cceptance C)?riterion)\P{Ll}*)?\p{Lu}[-_‑ ]?(?:[a-z-]+)?\d/u.test(
      opening,
    )
  );
}

function tracedKeys(wording: string, grammar: IdGrammar): string[] {
  return uniq(grammar.find(wording).flatMap(({ key, prefix }) => (prefix === testCasePrefix ? [] : key)));
}

function lifecycleOf(lines: readonly string[]): Lifecycle | undefined {
  const preamble = lines.slice(0, preambleLines).map(plainLine);
  // Further down, a status belongs to one story or criterion.
  const end = lines.findIndex((line, index) => index >= preambleLines || /^#{3,} /.test(line));
  for (const [index, line] of preamble.slice(0, end === -1 ? undefined : end).entries()) {
    if (
      /^\W{0,6}(?:superseded|replaced)[ _-]by\b:? *[^\s:]/i.test(line) &&
      !/: *(?:null|none|n\/a|~|-|—|\ufffd|\[\]|"")$/i.test(line)
    )
      return 'retired';
    const below = /^status$/i.test(line) ? preamble.slice(index + 1).find(Boolean) : undefined;
    const status = below ?? /(?:^|[|·•] *)(?:spec )?status *[:|] *(.+)/i.exec(line)?.[1];
    if (status === undefined) continue;
    if (/^\W*(?:superseded|archived|retired|deprecated|obsolete|withdrawn|rejected|abandoned|cancell?ed)/i.test(status))
      return 'retired';
    if (/^\W*(?:draft|proposed|planned|(?:under|in)[ _-]review)/i.test(status)) return 'draft';
    if (!preamble.some((other) => /^\W{0,6}superseded[ _-]by\b/i.test(other))) return 'active';
  }
  return undefined;
}

function suppressionsOf({ lines, blocks }: Page, grammar: IdGrammar): Suppression[] {
  const isCode = new Uint8Array(lines.length + 1);
  for (const { kind, line, lastLine } of blocks) if (kind === 'code') isCode.fill(1, line, lastLine + 1);

  return lines.flatMap((text, index) => {
    const line = index + 1;
    if (isCode[line] || !text.includes('drift:suppress')) return [];
    return [...text.matchAll(/(?<!`)<!--\s*drift:suppress\s/g)].flatMap((opening): Suppression[] => {
      const following = [text.slice(opening.index + opening[0].length), ...lines.slice(line, line + 10)].join(' ');
      const words = (following.slice(0, 2000).split('-->', 1)[0] ?? '').replace(/\s+/g, ' ').trim();
      const { mentions, reason } = grammar.directive(words);
      if (mentions.length > 0) return mentions.map(({ id, key }) => ({ id, key, reason, line }));
      const [, title, word, rest = ''] = /^(?:"([^"]*)"|(\S*))[\s:—–\ufffd-]*(.*)/.exec(words) ?? [];
      const id = title ?? word ?? '';
      return [{ id, key: titleKey(id), reason: rest, line }];
    });
  });
}
