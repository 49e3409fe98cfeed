/* OpenSpec proposes edits in `openspec/changes/NAME/specs/`, and applies them to `openspec/specs/` only on archiving. */
import type { MarkdownDocument } from '../../sources/markdown/document.js';
import { titleKey } from '../words.js';
import type { SpecDefinition } from './definitions.js';
import { titledHeading } from './unlabelled.js';
import { normaliseWording, plainLine, wordingOf } from './wording.js';

/** What a delta asks for, besides the requirements that it defines. */
export interface Delta {
  removed: { key: string; reason: string }[];
  renamed: { key: string; title: string }[];
}

const changeFolder = /^(?:.*\/)?openspec\/changes\/(?!archive\/)[^/]+\//;

/** The folder of the open OpenSpec change that holds a file. */
export function proposalOf(path: string): string | undefined {
  return changeFolder.exec(path)?.[0];
}

export function isDelta(path: string): boolean {
  return appliedPath(path) !== path && path.endsWith('/spec.md');
}

/** The spec that a delta edits. Any other path is given back. */
export function appliedPath(path: string): string {
  return path.replace(/(?<=(?:^|\/)openspec\/)changes\/(?!archive\/)[^/]+\/(?=specs\/)/, '');
}

export function readDelta({ lines, blocks }: MarkdownDocument): Delta {
  const delta: Delta = { removed: [], renamed: [] };
  const headings = blocks.filter(({ kind }) => kind === 'heading');
  let section = '';
  for (const [index, { line, depth, text }] of headings.entries()) {
    const body = lines.slice(line, (headings[index + 1]?.line ?? Infinity) - 1);
    const [, kind, title = ''] = titledHeading.exec(lines[line - 1] ?? '') ?? [];
    if (depth <= 2 && kind === undefined) section = text.split(' ', 1)[0] ?? '';
    if (section === 'REMOVED' && kind === 'Requirement') {
      const reason = /\bReason: *(.*?)(?: Migration:|$)/.exec(wordingOf(body))?.[1] ?? '';
      delta.removed.push({ key: titleKey(plainLine(title)), reason });
    }
    if (section !== 'RENAMED') continue;
    const renames = body.join('\n').matchAll(/FROM:.*?Requirement: *([^`\n]+)[^]*?TO:.*?Requirement: *([^`\n]+)/g);
    for (const [, from = '', to = ''] of renames) delta.renamed.push({ key: titleKey(from), title: to.trim() });
  }
  return delta;
}

/**
 * The specs as they will be once their deltas are applied. A criterion stays in the spec unless a delta rewords it, so
 * each is defined once, where its current wording is written.
 */
export function applyDeltas<Spec extends { criteria: SpecDefinition[]; delta?: Delta }>(
  specs: ReadonlyMap<string, Spec>,
): Map<string, Spec> {
  const applied = new Map(specs);
  for (const [path, proposed] of specs) {
    const { delta } = proposed;
    const target = delta && applied.get(appliedPath(path));
    if (!target) continue;
    const current = target.criteria.map((criterion) => withRemoval(withNewTitle(criterion, delta), delta));
    const wordings = (criteria: SpecDefinition[]): Set<string> => new Set(criteria.map(identityOf));
    const [old, fresh] = [wordings(current), wordings(proposed.criteria)];
    // A modified requirement is written out whole, so a scenario that it leaves out is gone.
    const modified = new Set(proposed.criteria.map(({ key }) => key));
    const stays = (criterion: SpecDefinition): boolean =>
      !modified.has(criterion.parent ?? criterion.key) || fresh.has(identityOf(criterion));
    applied.set(appliedPath(path), { ...target, criteria: current.filter(stays) });
    applied.set(path, {
      ...proposed,
      criteria: proposed.criteria.filter((criterion) => !old.has(identityOf(criterion))),
    });
  }
  return applied;
}

function identityOf({ key, wording }: SpecDefinition): string {
  return `${key} ${normaliseWording(wording)}`;
}

function withNewTitle(criterion: SpecDefinition, { renamed }: Delta): SpecDefinition {
  const { key, parent } = criterion;
  const title = renamed.find((rename) => rename.key === (parent ?? key))?.title;
  if (title === undefined) return criterion;
  return parent === undefined
    ? { ...criterion, id: title, key: titleKey(title) }
    : { ...criterion, parent: titleKey(title), key: titleKey(title) + key.slice(parent.length) };
}

function withRemoval(criterion: SpecDefinition, { removed }: Delta): SpecDefinition {
  const removal = removed.find(({ key }) => key === (criterion.parent ?? criterion.key));
  return removal ? { ...criterion, retired: true, whyRetired: removal.reason } : criterion;
}
