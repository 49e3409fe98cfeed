import { addTo } from '../../../core/collections.js';
import { splitSource, type SourceText } from '../../../project/code/source-text.js';
import { headingOf, type Heading } from './headings.js';
import { moduleNameOf } from './naming.js';

/** A function, class, method or top-level variable, or another name for one. */
export interface Definition extends Heading {
  path: string;
  /** How code mentions it: `.name` where only a member can be meant, and otherwise `name`. */
  key: string;
  /** Other files cannot mention it. */
  isLocal: boolean;
  isAlias: boolean;
  owner: Definition | undefined;
  /** The keys in its own lines, which leave out the definitions inside it. */
  mentions: Set<string>;
  /** Those lines without their comments, to tell whether it was edited. */
  text: string;
}

const mention = /(?:(?<!\.)\.)?[A-Za-z_$][\w$]*/g;
const importLine = /^(import|from|export (type )?[{*])\s|^[^(]*require\("/;
const defaultExport = /^(?:export default|module\.exports =)/;
const renamed = /\b([\w$]{1,80}) as ([\w$]+)/g;
const wholeModule =
  /^(?:import (?:\* as )?|(?:const|var|let) |export \{ default as )([\w$]{1,80})\b.{0,80}?(?:from |require\()['"]([^'"]+)/;

/**
 * Splits a file into its definitions by their indentation, which serves every language alike. The first stands for the
 * file's top level, and has no name.
 */
export function definitionsIn(path: string, text: string): Definition[] {
  const definitions: Definition[] = [];
  const callsMembersBare = /\.(java|kt)$/.test(path);
  function define(name: string, facts: Partial<Definition> = {}): Definition {
    const key = facts.isMember && !callsMembersBare ? `.${name}` : name;
    const kind = { isClass: false, isMember: false, isLocal: false, isAlias: false };
    const definition = { path, name, key, ...kind, owner: undefined, mentions: new Set<string>(), text: '', ...facts };
    definitions.push(definition);
    return definition;
  }
  const alias = (name: string, original: string, isLocal: boolean): void => {
    if (name !== original) define(name, { isAlias: true, isLocal, mentions: new Set([original]) });
  };

  const topLevel = define('');
  const open: { indent: number; definition: Definition }[] = [];
  const source = splitSource(path, text);
  const { code, lineStarts } = source;
  const uncommented = withoutComments(source);
  let importing: 'no' | 'for itself' | 'for others' = 'no';
  for (const [index, start] of lineStarts.entries()) {
    const [line, written] = [code.slice(start, lineStarts[index + 1]), uncommented.slice(start, lineStarts[index + 1])];
    const indent = line.search(/\S/);
    // The rest of a long string, a closing bracket, and a brace on its own line all continue what is open.
    if (indent !== -1 && !')]}{'.includes(line.charAt(indent)) && written.search(/\S/) === indent) {
      while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
      const owner = open.at(-1)?.definition;
      if (indent === 0) {
        const passesOn = line.startsWith('export') || path.endsWith('__init__.py');
        importing = !importLine.test(line) ? 'no' : passesOn ? 'for others' : 'for itself';
      }
      const place = indent === 0 ? 'top' : owner?.isClass ? 'class' : 'body';
      const heading = importing === 'no' ? headingOf(line.slice(indent), place) : undefined;
      if (heading) {
        const isLocal = owner !== undefined && !owner.isClass && !heading.isMember;
        open.push({ indent, definition: define(heading.name, { ...heading, owner, isLocal }) });
      }
      if (defaultExport.test(line)) {
        if (heading) alias(moduleNameOf(path), heading.name, false);
        else open.push({ indent, definition: define(moduleNameOf(path)) });
      }
    }
    const current = open.at(-1)?.definition ?? topLevel;
    if (importing === 'no') {
      current.text += written.trimEnd();
      eachMention(line, (key) => current.mentions.add(key));
    } else {
      for (const [name, original] of aliasesIn(line, written)) alias(name, original, importing === 'for itself');
    }
  }
  return definitions;
}

/** The text at the same offsets. A comment above one definition must not count as an edit of the one before. */
function withoutComments({ text, spans }: SourceText): string {
  const pieces: string[] = [];
  let position = 0;
  for (const { start, end } of spans.filter(({ kind }) => kind === 'comment')) {
    pieces.push(text.slice(position, start), ' '.repeat(end - start));
    position = end;
  }
  return pieces.join('') + text.slice(position);
}

/** The new names that a line of imports gives, each with the name that it stands for. */
function aliasesIn(line: string, written: string): [string, string][] {
  const aliases = [...line.matchAll(renamed)].map(([, original = '', name = '']): [string, string] => [name, original]);
  const [, binding, specifier = ''] = wholeModule.exec(written) ?? [];
  return binding === undefined ? aliases : [...aliases, [binding, moduleNameOf(specifier)]];
}

/** `a.b` may be the member b, or a top-level b of the module a. */
function eachMention(code: string, visit: (key: string) => void): void {
  for (const key of code.match(mention) ?? []) {
    visit(key);
    if (key.startsWith('.')) visit(key.slice(1));
  }
}

/** How often a file's code mentions each key. */
export function countMentions(path: string, text: string): Map<string, number> {
  const counts = new Map<string, number>();
  eachMention(splitSource(path, text).code, (key) => {
    addTo(counts, key);
  });
  return counts;
}

/** The definitions that differ between two versions of a file, the removed ones included. */
export function editedDefinitions(before: Definition[], after: Definition[]): Definition[] {
  const fullName = ({ owner, name }: Definition): string => `${owner?.name ?? ''}.${name}`;
  const oldTexts = new Set(before.map((definition) => `${fullName(definition)} ${definition.text}`));
  const newNames = new Set(after.map(fullName));
  return [
    ...after.filter((definition) => !oldTexts.has(`${fullName(definition)} ${definition.text}`)),
    ...before.filter((definition) => !newNames.has(fullName(definition))),
  ];
}
