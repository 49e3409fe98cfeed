/* Criteria that have no id in front of them: Kiro's positions, spec-kit's scenarios and OpenSpec's titles. */
import type { MarkdownBlock, MarkdownDocument } from '../../sources/markdown/document.js';
import { leadingId, type Definition } from './definitions.js';
import { positionPrefix, type IdGrammar } from './ids.js';
import { plainLine, wordingOf } from './wording.js';

export const titlePrefix = 'title';
export const titledHeading = /^#{2,5} +(Requirement|Scenario): *(\S.*)/;
export const numberedRequirement = /^#{2,4} +\**Requirement +(\d{1,3})(?![\d.]\d)/im;

/** A position that is written out, as in `2.4. THE cart SHALL` or `- **2.4** WHEN`. */
const writtenPosition = /^ {0,3}(?:[-*+] +(?:\[.\] +)?)?\**(\d{1,3})\.(\d{1,3})[*.:)]{0,4} +(?=\S)/;

/** Equal for a title however it is cased or punctuated, and for a function that is named after it. */
export function titleKey(title: string): string {
  return title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** Item 4 under "Requirement 2" is 2.4, and scenario 1 of "User Story 2" is US2-AC1. */
export function positionalDefinitions(
  { lines, blocks }: MarkdownDocument,
  isKiro: boolean,
  grammar: IdGrammar,
): Definition[] {
  const definitions = new Map<string, Definition>();
  let section: { number: number; depth: number; isStory: boolean } | undefined;
  let position = 0;
  for (const block of blocks) {
    const text = lines[block.line - 1] ?? '';
    if (block.kind === 'heading' && block.depth <= (section?.depth ?? Infinity)) {
      const story = /^#+ +User Story +(\d{1,3})\b/i.exec(text);
      // Kiro translates its headings.
      const [, number] =
        story ?? numberedRequirement.exec(text) ?? (isKiro ? /^### \D{0,20}(\d{1,3})(?!\.?\d)/.exec(text) : null) ?? [];
      section =
        number === undefined ? undefined : { number: Number(number), depth: block.depth, isStory: story !== null };
    }
    if (block.depth > 0 && block.kind !== 'heading') continue;
    if (section && !section.isStory && (block.kind === 'item' || block.kind === 'paragraph')) {
      for (const definition of writtenPositions(lines, block, section.number)) {
        if (!definitions.has(definition.key)) definitions.set(definition.key, definition);
      }
    }
    const written = block.kind === 'item' ? /^ *(\d+)[.)] /.exec(text)?.[1] : undefined;
    if (!section || written === undefined) {
      position = 0;
      continue;
    }
    position = Math.max(position + 1, Number(written));
    if (leadingId(text, grammar)) continue;
    const place = { line: block.line, wording: wordingOf(lines.slice(block.line - 1, block.lastLine)) };
    const { number, isStory } = section;
    const definition: Definition = isStory
      ? { id: `US${number}-AC${position}`, key: `AC-US${number}-${position}`, prefix: 'AC', implied: true, ...place }
      : { id: `${number}.${position}`, key: `${number}.${position}`, prefix: positionPrefix, ...place };
    if (!definitions.has(definition.key)) definitions.set(definition.key, definition);
  }
  return [...definitions.values()];
}

/** Markdown sees no list in `2.4.`, so one paragraph may hold many. */
function writtenPositions(
  lines: readonly string[],
  { line, lastLine }: MarkdownBlock,
  requirement: number,
): Definition[] {
  const own = lines.slice(line - 1, lastLine);
  const starts = own.flatMap((text, index) => {
    const [label, whole, part] = writtenPosition.exec(text) ?? [];
    return label && Number(whole) === requirement ? { index, label, id: `${requirement}.${Number(part)}` } : [];
  });
  return starts.map(({ index, label, id }, place) => {
    const [first = '', ...rest] = own.slice(index, starts[place + 1]?.index);
    const wording = wordingOf([first.slice(label.length), ...rest]);
    return { id, key: id, prefix: positionPrefix, line: line + index, wording };
  });
}

/** OpenSpec's requirements and scenarios, and the ids that they carry as trailing tags. */
export function titledDefinitions({ lines, blocks }: MarkdownDocument, grammar: IdGrammar): Definition[] {
  const headings = blocks.filter(({ kind }) => kind === 'heading');
  const definitions: Definition[] = [];
  let requirement: Definition | undefined;
  let isRemoved = false;
  for (const [index, { line, depth }] of headings.entries()) {
    const text = lines[line - 1] ?? '';
    const [, kind, title = ''] = titledHeading.exec(text) ?? [];
    if (kind === undefined && depth <= 2) isRemoved = /^#+ +REMOVED\b/.test(text);
    if (kind === 'Requirement' || (kind === undefined && depth <= 3)) requirement = undefined;
    if (kind === undefined || isRemoved || leadingId(text, grammar) || (kind === 'Scenario' && !requirement)) continue;

    const wording = wordingOf(lines.slice(line, (headings[index + 1]?.line ?? Infinity) - 1));
    const tags = kind === 'Requirement' ? trailingTags(`${plainLine(title)} ${wording}`, line, grammar) : [];
    const id = plainLine(title).replace(/ (?:\[[^[\]]*\]|\([A-Z]+-[^()]*\))$/, '');
    const key = requirement ? `${requirement.key}/${titleKey(id)}` : titleKey(id);
    const definition: Definition = { id, key, prefix: titlePrefix, line, wording };
    if (requirement) definition.parent = requirement.key;
    if (tags.length > 0 || requirement?.implied) definition.implied = true;
    requirement ??= definition;
    definitions.push(definition, ...tags);
  }
  return definitions;
}

function trailingTags(wording: string, line: number, grammar: IdGrammar): Definition[] {
  return [...wording.matchAll(/\(([A-Z]+-[^()]{1,200})\)/g)]
    .flatMap(([, tags = '']) => grammar.find(tags))
    .map(({ id, key, prefix }) => ({ id, key, prefix, line, wording, restated: true }));
}
