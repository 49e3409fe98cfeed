/* Dependencies that any later release, or any later commit, satisfies. A range such as ^1.2 is a choice, and passes. */
import type { Sighting } from './code-patterns.js';

type Reader = (lines: readonly string[], path: string) => (string | undefined)[];

/** Each gives, line by line, the dependency that is unpinned there. */
const readers: [RegExp, Reader][] = [
  [/(^|\/)package\.json$/, inPackageJson],
  [/(^|\/)(requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/, inRequirements],
  [/(^|\/)(Dockerfile(\.[\w-]+)?|[\w-]+\.Dockerfile)$/, inDockerfile],
  [/^\.github\/workflows\/[^/]+\.ya?ml$/, inWorkflow],
];

export function listsDependencies(path: string): boolean {
  return readers.some(([name]) => name.test(path));
}

export function findUnpinned(path: string, text: string): Sighting[] {
  const read = readers.find(([name]) => name.test(path))?.[1];
  return (
    read?.(
      text.split('\n').map((line) => line.slice(0, 300)),
      path,
    ) ?? []
  ).flatMap((name, index) =>
    name === undefined
      ? []
      : { line: index + 1, message: `\`${name}\` is not pinned, so the next build may get another version.` },
  );
}

function inPackageJson(lines: readonly string[], path: string): (string | undefined)[] {
  let inDependencies = false;
  return lines.map((line) => {
    const section = /"(\w+)": *\{/.exec(line)?.[1];
    if (section !== undefined) inDependencies = /^(dependencies|devDependencies|optionalDependencies)$/.test(section);
    const [, name, version] = /"([^"]+)": *"(\*|latest|x|)"/.exec(line) ?? [];
    // In a workspace, a star stands for a sibling package or for the version that the root has chosen.
    const isUnpinned =
      inDependencies && name !== undefined && !(version === '*' && (name.startsWith('@') || path.includes('/')));
    if (line.includes('}')) inDependencies = false;
    return isUnpinned ? name : undefined;
  });
}

/** A file of several lines that pins nothing leaves that to a lock file or to constraints. */
function inRequirements(lines: readonly string[]): (string | undefined)[] {
  const bare = lines.map((line) => /^([A-Za-z][\w.-]*)(?:\[[\w,-]+\])?\s*(?:#.*)?$/.exec(line)?.[1]);
  const pinsNothing = !lines.some((line) => /[=~]=/.test(line)) && bare.filter(Boolean).length > 3;
  return pinsNothing || lines.some((line) => /^(-c|--constraint) /.test(line)) ? [] : bare;
}

function inDockerfile(lines: readonly string[]): (string | undefined)[] {
  const stages = new Set(['scratch']);
  return lines.map((line) => {
    const [, image, stage] = /^FROM (?:--\S+ )?(\S+)(?: AS (\S+))?/i.exec(line) ?? [];
    const isUnpinned = image !== undefined && !stages.has(image) && /^[^:@$]+(:latest)?$/.test(image);
    if (stage !== undefined) stages.add(stage);
    return isUnpinned ? image : undefined;
  });
}

/** Reusable workflows are an organisation's own, and follow a branch on purpose. */
function inWorkflow(lines: readonly string[]): (string | undefined)[] {
  return lines.map((line) =>
    line.includes('/.github/')
      ? undefined
      : /^[\s-]*uses: *["']?([\w./-]+@(?:main|master|latest))(?![\w./-])/.exec(line)?.[1],
  );
}
