import type { MarkdownBlock, MarkdownDocument } from '../../sources/markdown/document.js';
import { withoutContainers } from '../../sources/markdown/structure.js';
import type { MarkdownTable, TableRow } from '../../sources/markdown/tables.js';
import { testCasePrefix, type IdGrammar, type IdMention } from './ids.js';
import { isBookkeeping, plainLine, wordingOf } from './wording.js';

export interface SpecDefinition {
  /** As written: an id, a position such as 2.4, or a title. */
  id: string;
  key: string;
  prefix: string;
  line: number;
  wording: string;
  /** Struck out, or marked as removed. */
  retired?: true;
  /** The reason that an OpenSpec change gives for removing it. */
  whyRetired?: string;
  /** The key of the requirement that a scenario belongs to. */
  parent?: string;
  /** Its authors gave it no id of its own, so it counts only once a test cites it. */
  implied?: true;
  /** A user story's scenario. It is implied, yet listed while no test cites it. */
  isStoryScenario?: true;
  /** A tag at the end of a sentence, which defines the id only if no other document does. */
  restated?: true;
  /** The later definitions of the id, in the same form. */
  repeats?: Repeat[];
}

interface Repeat {
  line: number;
  wording: string;
  /** It is laid out otherwise than the first, as a note or a row of another table is, so it may only discuss the id. */
  isRemark?: boolean;
}

/** The first definition of a key stands, and the later ones are noted on it. */
export function addDefinition(definitions: Map<string, SpecDefinition>, definition: SpecDefinition): void {
  const earlier = definitions.get(definition.key);
  if (earlier) (earlier.repeats ??= []).push({ line: definition.line, wording: definition.wording });
  else definitions.set(definition.key, definition);
}

interface Candidate {
  mention: IdMention;
  form: 'heading' | 'row' | 'labelled' | 'plain';
  line: number;
  lastLine: number;
  /** What follows the id on its line. */
  rest: string;
  retired: boolean;
  /** The table's headers, or the markup around the id. Undefined where words follow the id with no separator. */
  layout: string | undefined;
}

const mayBeRecord = /log|history|clarif|question|trace|coverage|mapping/i;
/** Sections that mention ids without defining them. */
const recordHeading =
  /^[\d. ]*(?:change ?log|(?:revision|change|version|document) history|history|clarifications|open questions|(?:\S+ ){0,3}(?:traceability(?: \w+)?|coverage (?:matrix|map|table|summary))|(?:requirements?|criteria|AC|FR)(?:\S| to \S+){0,12} (?:coverage|mapping))(?: \(.*)?$/i;
const describingColumn =
  /descr|requirement|criteri|statement|title|summary|text|scenario|given|then|outcome|behavio|expected/i;
const mappingColumn = /\b(?:tests?|tasks?|cover\w*|maps?|mapped|files?|WPs?|owners?|implement\w+|change[sd]?|date)\b/i;
const retirement = String.raw`(?:removed|retired|deprecated|superseded|withdrawn|dropped|deleted|obsolete|cancell?ed|rejected)`;
// "Rejected by the bank, the order stays open" is a criterion, so words that can be its subject need brackets.
const retiredWording = new RegExp(
  String.raw`^(?:[[(]${retirement}\b|${retirement}\.?$|(?!rejected|cancel|deleted)${retirement}(?:[.:]| [—–(-])|superseded by |${retirement} by [A-Z]+-?\d)|[[(]${retirement}[\])]$`,
  'i',
);
const retiredStatus = new RegExp(String.raw`^\W*${retirement}\b`, 'i');

/** Far cheaper than reading the document, and false for no line that gives a criterion its id. */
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

/** The id at the start of a line or cell, behind any markup. */
export function leadingId(text: string, grammar: IdGrammar): { mention: IdMention; rest: string } | undefined {
  if (!grammar.mayOccurIn(text.slice(0, 100))) return undefined;
  const content = plainLine(text).replace(
    /^(?:\d+(?:\.\d+)*\.? |(?:Scenario|Requirement|(?:Acceptance )?Criterion):? )?[^\p{L}\d"'“]{0,6}/u,
    '',
  );
  const mention = grammar.leading(content);
  return mention && { mention, rest: content.slice(mention.end).replace(/^[\])]/, '') };
}

/** The ids that a document defines, as opposed to those that it mentions, each once. */
export function labelledDefinitions(document: MarkdownDocument, grammar: IdGrammar): SpecDefinition[] {
  const candidates = findCandidates(document, grammar);
  const chosen = new Map<
    string,
    { definition: SpecDefinition; form: Candidate['form']; layout: Candidate['layout'] }
  >();
  for (const [index, candidate] of candidates.entries()) {
    const { mention, form, line, rest, layout } = candidate;
    const body = document.lines.slice(
      line,
      Math.min(candidate.lastLine, (candidates[index + 1]?.line ?? Infinity) - 1),
    );
    const wording = `${rest.replace(/^[\s:：.—–\ufffd|-]+/, '')} ${wordingOf(body)}`.replace(/\s+/g, ' ').trim();
    const retired = candidate.retired || retiredWording.test(wording);
    const definition: SpecDefinition = { id: mention.id, key: mention.key, prefix: mention.prefix, line, wording };
    if (retired) definition.retired = true;

    const earlier = chosen.get(mention.key);
    // A row with no words only lists the id.
    const isListed = earlier?.form === 'row' && form !== 'heading' && !hasWords(earlier.definition.wording);
    if (!earlier || (earlier.form === 'plain' && form !== 'plain') || (isListed && hasWords(wording)))
      chosen.set(mention.key, { definition, form, layout });
    // A summary table and a detailed heading make one criterion.
    else if (earlier.form === 'row' && form === 'heading') {
      earlier.definition.wording += ` ${wording}`;
      earlier.form = form;
    } else if (earlier.form === form) {
      const isRemark = retired || layout === undefined || layout !== earlier.layout;
      (earlier.definition.repeats ??= []).push({ line, wording, isRemark });
    }
  }
  return [...chosen.values()].map(({ definition }) => definition);
}

function hasWords(wording: string): boolean {
  return /\p{L}{3}|\p{Lo}/u.test(wording);
}

function findCandidates(document: MarkdownDocument, grammar: IdGrammar): Candidate[] {
  const { lines, blocks } = document;
  const candidates: Candidate[] = [];
  let recordDepth = Infinity;
  for (const [index, block] of blocks.entries()) {
    const text = lines[block.line - 1] ?? '';
    if (block.kind === 'heading' && block.depth <= recordDepth) {
      const isRecord =
        block.depth > 1 &&
        mayBeRecord.test(text) &&
        recordHeading.test(plainLine(text.slice(0, 200))) &&
        !leadingId(text, grammar);
      recordDepth = isRecord ? block.depth : Infinity;
    }
    if (recordDepth !== Infinity) continue;

    const table = block.kind === 'table' && grammar.mayOccurIn(block.source) ? block.table : undefined;
    const found =
      table?.rows.flatMap((row) => definedInRow(table, row, grammar) ?? []) ?? inProse(document, index, grammar);
    for (const candidate of found) {
      const last = candidates.at(-1);
      const isListedByTestCase = last?.mention.prefix === testCasePrefix && candidate.line <= last.lastLine;
      if (!isListedByTestCase || candidate.mention.prefix === testCasePrefix) candidates.push(candidate);
    }
  }
  return candidates;
}

/** The id that a table's row defines, if it does not merely map one to tests or tasks. */
export function definedInRow({ headers }: MarkdownTable, row: TableRow, grammar: IdGrammar): Candidate | undefined {
  if (!grammar.mayOccurIn(row.source)) return undefined;
  const { sources, line } = row;
  let column = Math.max(
    0,
    headers.findIndex((header) => /^(?:(?:AC|TC|req\w*|criterion)[ -]?)?ID$/i.test(header)),
  );
  // Beside a column of criteria, the ids may be anywhere.
  const criteria = headers.findIndex((header) => /^(?:(?:acceptance )?criteri(?:on|a)|AC description)\b/i.test(header));
  if (criteria !== -1 && !grammar.mayOccurIn(sources[column] ?? '') && !/^[A-Z]+-?\d/.test(row.cells[criteria] ?? ''))
    column = row.cells.findIndex((cell) => isOnlyId(cell, grammar));
  const found = leadingId(sources[column] ?? '', grammar);
  if (!found || /^\s*(?:[,/+&]|and )/.test(found.rest)) return undefined;

  const others = headers.filter((_, index) => index !== column);
  const isTestCase = found.mention.prefix === testCasePrefix;
  const isMatrix =
    !others.some((name) => describingColumn.test(name)) && others.some((name) => mappingColumn.test(name));
  if (isMatrix && !isTestCase && !/\p{L}{3}/u.test(found.rest)) return undefined;

  const said = row.cells.filter((_, index) =>
    index > column ? isTestCase || !isBookkeeping(headers[index] ?? '') : index < column && index === criteria,
  );
  const status = row.cells[headers.findIndex((header) => /^(?:status|state)$/i.test(header))] ?? '';
  const rest = [found.rest, ...said].filter(Boolean).join(' | ');
  const retired = isStruckOut(sources[column] ?? '') || retiredStatus.test(status);
  return { mention: found.mention, form: 'row', line, lastLine: line, rest, retired, layout: headers.join() };
}

/** Whether a cell holds an id, and nothing else but a remark in brackets. */
export function isOnlyId(cell: string, grammar: IdGrammar): boolean {
  const mention = grammar.leading(cell);
  return mention !== undefined && /^[^\p{L}\d(]*(?:\(|$)/u.test(cell.slice(mention.end));
}

function inProse(document: MarkdownDocument, index: number, grammar: IdGrammar): Candidate[] {
  const block = document.blocks[index];
  if (!block || !['heading', 'item', 'paragraph'].includes(block.kind)) return [];
  const candidates: Candidate[] = [];
  const lastOpening = block.kind === 'paragraph' ? block.lastLine : block.line;
  for (let line = block.line; line <= lastOpening; line++) {
    const text = document.lines[line - 1] ?? '';
    const found = leadingId(text, grammar);
    if (!found) continue;
    const form =
      block.kind === 'heading' || /^#+ /.test(withoutContainers(text)) ? 'heading' : formOf(text, found.rest, block);
    // A wrapped sentence can put a mention at the start of a line.
    const continuesSentence =
      line > block.line && candidates.length === 0 && /[\p{Ll},(]$/u.test(document.lines[line - 2] ?? '');
    if (!form || continuesSentence || /^\s*(?:[,/+&→]|->|and [A-Z]+-?\d|['’]s)/.test(found.rest)) continue;
    const lastLine = block.kind === 'item' ? block.lastLine : endOfBody(document, index);
    candidates.push({ ...found, form, line, lastLine, retired: isStruckOut(text), layout: layoutOf(text, found) });
  }
  return candidates;
}

function layoutOf(text: string, { mention, rest }: Pick<Candidate, 'mention' | 'rest'>): string | undefined {
  const start = text.indexOf(mention.id);
  const isMarkedOff = /^(?:[*_`\]]+| ?[:：.—–\ufffd([-])/.test(text.slice(start + mention.id.length));
  const opening = text
    .slice(0, start)
    .replace(/\[.\] /, '')
    .replace(/\d+/, '1');
  return isMarkedOff ? `${opening} ${/^ ?[:：]/.test(rest.replace(/^ ?\([^()]*\)/, '')) ? ':' : ''}` : undefined;
}

function formOf(text: string, rest: string, block: MarkdownBlock): Candidate['form'] | undefined {
  const isMarked = /^(?:\[.?\] +)?(?:~~)?(?:\*\*|__|`|\[)/.test(withoutContainers(text));
  const hasSeparator = /^ ?(?:[([][^()[\]]{0,120}[)\]] ?)*(?:[:：—–\ufffd|]|[.-](?: |$)|$)/.test(rest);
  const readsOn =
    /^ ?(?:\([^()]{0,120}\) )?(?:is|are|was|were|has|and|or|in|of|to|also|above|below|requires|says|covers|applies)\b/.test(
      rest,
    );
  if (isMarked && (hasSeparator || !readsOn)) return 'labelled';
  const opensSentence = block.kind === 'item' && (/^ +[\p{Lu}\p{Lo}([]/u.test(rest) || /^[^`a-z]*\d `/.test(text));
  return hasSeparator || (opensSentence && !readsOn) ? 'plain' : undefined;
}

function isStruckOut(text: string): boolean {
  return /^(?:#+ |\[.?\] )?[*_]{0,2}~~/.test(withoutContainers(text));
}

/** A heading owns its section. A paragraph owns the lists and code below it, or all that follows if it is a bare label. */
function endOfBody({ lines, blocks }: MarkdownDocument, index: number): number {
  const opening = blocks[index];
  if (!opening) return 0;
  let lastLine = opening.lastLine;
  for (let next = index + 1, block = blocks[next]; block; block = blocks[++next]) {
    if (block.kind === 'heading' && (opening.kind !== 'heading' || block.depth <= opening.depth)) {
      return opening.kind === 'heading' ? block.line - 1 : lastLine;
    }
    if (opening.kind === 'heading') continue;
    const continues =
      block.kind !== 'paragraph' ||
      block.depth > opening.depth ||
      /^\W{0,3}(?:given|when|then|and)\b/i.test(lines[block.line - 1] ?? '');
    const followsLabel = next === index + 1 && /(?:\*\*|:)$/.test((lines[opening.lastLine - 1] ?? '').trimEnd());
    if (block.depth < opening.depth || !(continues || followsLabel)) return lastLine;
    lastLine = Math.max(lastLine, block.lastLine);
  }
  return opening.kind === 'heading' ? lines.length : lastLine;
}
