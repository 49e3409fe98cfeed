/* Criteria that have no id in front of them: Kiro's positions, spec-kit's scenarios and OpenSpec's titles. */
import type { MarkdownBlock, MarkdownDocument } from '../../sources/markdown/document.js';
import { titleKey } from '../words.js';
import { addDefinition, leadingId, type SpecDefinition } from './definitions.js';
import { positionPrefix, type IdGrammar } from './ids.js';
import { plainLine, wordingOf } from './wording.js';

export const titlePrefix = 'title';
export const titledHeading = /^#{2,5} +(Requirement|Scenario): *(\S.*)/m;
export const numberedRequirement = /^#{2,4} +\**Requirement +(\d{1,3})(?![a-z]|\.?\d)/im;

/** A position that is written out, as in `2.4. THE cart SHALL` or `- **2.4** WHEN`. */
const writtenPosition = /^ {0,3}(?:[-*+] +(?:\[.\] +)?)?\**(\d{1,3})\.(\d{1,3})[*.:)]{0,4} +(?=\S)/;

/** Item 4 under "Requirement 2" is 2.4, and scenario 1 of "User Story 2" is US2-AC1. */
export function positionalDefinitions(
  { lines, blocks }: MarkdownDocument,
  isKiro: boolean,
  grammar: IdGrammar,
): SpecDefinition[] {
  const definitions = new Map<string, SpecDefinition>();
  const sectionOfKey = new Map<string, NumberedSection>();
  let section: NumberedSection | undefined;
  let [position, lastWritten] = [0, 0];
  // A second list in one section, such as its notes, starts again at 1 and repeats nothing.
  const add = (definition: SpecDefinition, within: NumberedSection, isRepeat = false): void => {
    if (sectionOfKey.get(definition.key) !== within || isRepeat) addDefinition(definitions, definition);
    sectionOfKey.set(definition.key, within);
  };
  for (const block of blocks) {
    const text = lines[block.line - 1] ?? '';
    if (block.kind === 'heading' && block.depth <= (section?.depth ?? Infinity)) {
      section = sectionAt(text, block.depth, isKiro, definitions.size === 0);
      position = 0;
    }
    if (!section || (block.depth > 0 && block.kind !== 'heading')) continue;
    const { number, isStory } = section;
    if (!isStory && (block.kind === 'item' || block.kind === 'paragraph')) {
      for (const definition of writtenPositions(lines, block, number)) add(definition, section);
    }
    const isBullet = isStory && /^ *[-*+] +(?:\[.\] +)?[*_]*Given\b/i.test(text);
    const written = block.kind === 'item' ? Number(/^ *(\d+)[.)] /.exec(text)?.[1] ?? (isBullet ? 1 : NaN)) : NaN;
    if (Number.isNaN(written)) {
      position = 0;
      continue;
    }
    // A list may number every item 1, or some other one number.
    const isRepeat = position > 1 && written === position && written === lastWritten;
    if (!isRepeat) position = Math.max(position + 1, written);
    lastWritten = written;
    if (leadingId(text, grammar)) continue;
    const place = { line: block.line, wording: wordingOf(lines.slice(block.line - 1, block.lastLine)) };
    const definition: SpecDefinition = isStory
      ? { id: `US${number}-AC${position}`, key: `AC-US${number}-${position}`, prefix: 'AC', implied: true, ...place }
      : { id: `${number}.${position}`, key: `${number}.${position}`, prefix: positionPrefix, ...place };
    if (isStory && scenarioWording.test(text + place.wording)) definition.isStoryScenario = true;
    add(definition, section, isRepeat);
  }
  return [...definitions.values()];
}

interface NumberedSection {
  number: number;
  depth: number;
  isStory: boolean;
}

/** In English or, with its keywords in bold, in any language. */
const scenarioWording = /\b(?:given|when)\b.*\bthen\b|^[^*]*(?:\*\*[^*]{1,16}\*\*[^*]+){3}/i;

function sectionAt(heading: string, depth: number, isKiro: boolean, isFirst: boolean): NumberedSection | undefined {
  // spec-kit's first template had one story, with no number.
  const story =
    /^#+ +User Story +(\d{1,3})(?![a-z]|\.?\d)/i.exec(heading)?.[1] ??
    (isFirst && /^#+ +Acceptance Scenarios *$/i.test(heading) ? '1' : undefined);
  // Kiro translates its headings.
  const number =
    story ??
    numberedRequirement.exec(heading)?.[1] ??
    (isKiro ? /^### \D{0,20}(\d{1,3})(?![a-z]|\.?\d)/i.exec(heading)?.[1] : undefined);
  return number === undefined ? undefined : { number: Number(number), depth, isStory: story !== undefined };
}

/** Markdown sees no list in `2.4.`, so one paragraph may hold many. */
function writtenPositions(
  lines: readonly string[],
  { line, lastLine }: MarkdownBlock,
  requirement: number,
): SpecDefinition[] {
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

/** False only where {@link titledDefinitions} would find nothing. */
export function mayHaveTitles(text: string): boolean {
  return /^#{2,5} +Requirement:/m.test(text);
}

/** OpenSpec's requirements and scenarios, and the ids that they carry as trailing tags. */
export function titledDefinitions({ lines, blocks }: MarkdownDocument, grammar: IdGrammar): SpecDefinition[] {
  const headings = blocks.filter(({ kind }) => kind === 'heading');
  const definitions = new Map<string, SpecDefinition>();
  let requirement: SpecDefinition | undefined;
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
    const definition: SpecDefinition = { id, key, prefix: titlePrefix, line, wording };
    if (requirement) definition.parent = requirement.key;
    if (tags.length > 0 || requirement?.implied) definition.implied = true;
    requirement ??= definition;
    addDefinition(definitions, definition);
    for (const tag of tags) if (!definitions.has(tag.key)) definitions.set(tag.key, tag);
  }
  return [...definitions.values()];
}

function trailingTags(wording: string, line: number, grammar: IdGrammar): SpecDefinition[] {
  return [...wording.matchAll(/\(([A-Z]+-[^()]{1,200})\)/g)]
    .flatMap(([, tags = '']) => grammar.find(tags))
    .map(({ id, key, prefix }) => ({ id, key, prefix, line, wording, restated: true }));
}
