import { addTo } from '../../../core/collections.js';
import { fingerprint } from '../../../core/plain-data.js';
import { findDefinitions } from '../../../project/code/definitions.js';
import { byPosition, innermostOf, ownPiecesOf, parentsOf, type Range } from '../../../project/code/model.js';
import { withSyntax, type ParsedFile } from '../../../project/code/parse.js';
import { splitSource, withoutComments } from '../../../project/code/source-text.js';
import { rangeOf } from '../../../project/code/syntax-tree.js';
import { moduleNameOf } from './naming.js';

/** A node of the usage graph: a definition, another name for one, or a file's top level, which has no name. */
export interface CodeUnit {
  path: string;
  name: string;
  /** How code mentions it: `.name` where only a member can be meant, and otherwise `name`. */
  key: string;
  isMember: boolean;
  /** Other files cannot mention it. */
  isLocal: boolean;
  isAlias: boolean;
  owner: CodeUnit | undefined;
  /** The keys in its own code, which leaves out the definitions inside it. */
  mentions: Set<string>;
  /** Of that code without its comments, to tell whether it was edited. */
  digest: string;
}

/** A part of a file. One with no name belongs to no unit. */
type FilePart = Range & { name?: string; kind?: string; isMember?: boolean };

const mention = /(?:(?<!\.)\.)?[A-Za-z_$][\w$]*/g;
const importStatement = /^(import|from|export (type )?[{*])\s|^[^(]*require\("/;
const defaultExport = /^(?:export default|module\.exports =)/;
const renamed = /\b([\w$]{1,80}) as ([\w$]+)/g;
const wholeModule =
  /^(?:import (?:\* as )?|(?:const|var|let) |export \{ default as )([\w$]{1,80})\b.{0,80}?(?:from |require\()['"]([^'"]+)/;

/** The file's top level comes first. */
export function codeUnitsIn(path: string, text: string): Promise<CodeUnit[]> {
  return withSyntax(path, text, (file) => {
    const { source } = file;
    const unit = (name: string, facts: Partial<CodeUnit>): CodeUnit => {
      const key = facts.isMember && !/\.(java|kt)$/.test(path) ? `.${name}` : name;
      const kind = { isMember: false, isLocal: false, isAlias: false };
      return { path, name, key, ...kind, owner: undefined, mentions: new Set(), digest: '', ...facts };
    };
    const { parts, aliases } = partsOf(file);
    const parents = parentsOf(parts);
    const own = ownPiecesOf(parts);

    const units = new Map<number | undefined, CodeUnit>();
    for (const [index, { name, isMember = false }] of parts.entries()) {
      if (name === undefined) continue;
      const [parent, pieces = []] = [parents[index], own[index]];
      const owner = parent === 0 ? undefined : units.get(parent);
      const isLocal = owner !== undefined && parts[parent ?? -1]?.kind !== 'class' && !isMember;
      const mentions = new Set(pieces.flatMap(({ start, end }) => mentionsIn(source.code.slice(start, end))));
      const written = pieces.map((piece) => withoutComments(source, piece)).join('');
      units.set(
        index,
        unit(name, { isMember, owner, isLocal, mentions, digest: fingerprint(written.replace(/\s+/g, ' ')) }),
      );
    }
    const otherNames = aliases
      .filter(({ name, original }) => name !== original)
      .map(({ name, original, isLocal }) => unit(name, { isAlias: true, isLocal, mentions: new Set([original]) }));
    return [...units.values(), ...otherNames];
  });
}

/** The whole file, its definitions, its default export and its imports, and the new names that the last two give. */
function partsOf(file: ParsedFile): {
  parts: FilePart[];
  aliases: { name: string; original: string; isLocal: boolean }[];
} {
  const { path, source, tree } = file;
  const definitions = findDefinitions(file);
  const statements = (tree?.root.namedChildren ?? []).map(rangeOf);
  const codeOf = ({ start, end }: Range): string => source.code.slice(start, end);

  const imports = statements.filter((statement) => importStatement.test(codeOf(statement).slice(0, 300)));
  const aliases = imports.flatMap((statement) => {
    const isLocal = !codeOf(statement).startsWith('export') && !path.endsWith('__init__.py');
    const names = [...codeOf(statement).matchAll(renamed)].map(([, original = '', name = '']) => ({
      name,
      original,
      isLocal,
    }));
    const [, name, specifier = ''] = wholeModule.exec(source.text.slice(statement.start, statement.end)) ?? [];
    return name === undefined ? names : [...names, { name, original: moduleNameOf(specifier), isLocal }];
  });
  const importAt = innermostOf(imports);
  const parts: FilePart[] = [...imports, ...definitions.filter(({ start }) => importAt(start) === undefined)];

  const exported = statements.findLast((statement) => defaultExport.test(codeOf(statement)));
  const named = definitions.find(({ end }) => end === exported?.end);
  if (named) aliases.push({ name: moduleNameOf(path), original: named.name, isLocal: false });
  else if (exported) parts.push({ ...exported, name: moduleNameOf(path) });
  return { parts: [{ name: '', start: 0, end: source.text.length }, ...parts.sort(byPosition)], aliases };
}

/** `a.b` may be the member b, or a top-level b of the module a. */
function mentionsIn(code: string): string[] {
  const keys = code.match(mention) ?? [];
  return [...keys, ...keys.filter((key) => key.startsWith('.')).map((key) => key.slice(1))];
}

/** How often a file's code mentions each key. */
export function countMentions(path: string, text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of mentionsIn(splitSource(path, text).code)) addTo(counts, key);
  return counts;
}

/** The units that differ between two versions of a file, the removed ones included. */
export function editedUnits(before: CodeUnit[], after: CodeUnit[]): CodeUnit[] {
  const fullName = ({ owner, name }: CodeUnit): string => `${owner?.name ?? ''}.${name}`;
  const oldVersions = new Set(before.map((unit) => `${fullName(unit)} ${unit.digest}`));
  const newNames = new Set(after.map(fullName));
  return [
    ...after.filter((unit) => !oldVersions.has(`${fullName(unit)} ${unit.digest}`)),
    ...before.filter((unit) => !newNames.has(fullName(unit))),
  ];
}
