/* Dependencies that any later release, or any later commit, satisfies. A range such as ^1.2 is a choice, and passes. */
import { UsageError } from '../../../core/errors.js';
import { isFields, valueAt } from '../../../core/plain-data.js';
import type { YamlFile } from '../../../sources/files/yaml-file.js';
import type { PatternMatch } from './code-patterns.js';

interface Unpinned {
  name: string;
  line: number;
}

type Reader = (path: string, text: string) => Unpinned[] | Promise<Unpinned[]>;

const readers: [RegExp, Reader][] = [
  [/(^|\/)package\.json$/, parsed(inPackageJson)],
  [/(^|\/)(requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/, lineByLine(inRequirements)],
  [/(^|\/)(Dockerfile(\.[\w-]+)?|[\w-]+\.Dockerfile)$/, lineByLine(inDockerfile)],
  [/^\.github\/workflows\/[^/]+\.ya?ml$/, parsed(inWorkflow)],
];

export function listsDependencies(path: string): boolean {
  return readers.some(([name]) => name.test(path));
}

export async function findUnpinned(path: string, text: string): Promise<PatternMatch[]> {
  const read = readers.find(([name]) => name.test(path))?.[1];
  return ((await read?.(path, text)) ?? []).map(({ name, line }) => ({
    line,
    message: `\`${name}\` is not pinned, so the next build may get another version.`,
  }));
}

/** For JSON and YAML. A file that does not parse installs nothing, so it has no findings. */
function parsed(find: (file: YamlFile, path: string) => Unpinned[]): Reader {
  return async (path, text) => {
    const { parseYamlFile } = await import('../../../sources/files/yaml-file.js');
    try {
      return find(parseYamlFile(path, text), path);
    } catch (error) {
      if (error instanceof UsageError) return [];
      throw error;
    }
  };
}

/** `find` gives, for each line, the dependency that is unpinned there. */
function lineByLine(find: (lines: readonly string[]) => (string | undefined)[]): Reader {
  return (_, text) =>
    find(text.split('\n').map((line) => line.slice(0, 300))).flatMap((name, index) =>
      name === undefined ? [] : { name, line: index + 1 },
    );
}

function inPackageJson(file: YamlFile, path: string): Unpinned[] {
  return ['dependencies', 'devDependencies', 'optionalDependencies'].flatMap((section) =>
    entriesAt(file, section).flatMap(([name, version]) => {
      // In a workspace, a star stands for a sibling package or for the version that the root has chosen.
      const isInWorkspace = version === '*' && (name.startsWith('@') || path.includes('/'));
      const isAnyVersion = typeof version === 'string' && ['*', 'latest', 'x', ''].includes(version);
      return isAnyVersion && !isInWorkspace ? { name, line: file.lineOf([section, name]) } : [];
    }),
  );
}

/** What lies in a `.github` folder is an organisation's own, and follows a branch on purpose. */
function inWorkflow(file: YamlFile): Unpinned[] {
  return entriesAt(file, 'jobs').flatMap(([job, fields]) => {
    const steps = valueAt(fields, ['steps']);
    return (Array.isArray(steps) ? steps : []).flatMap((step: unknown, index) => {
      const name = valueAt(step, ['uses']);
      return typeof name === 'string' && /@(main|master|latest)$/.test(name) && !name.includes('/.github/')
        ? { name, line: file.lineOf(['jobs', job, 'steps', index, 'uses']) }
        : [];
    });
  });
}

function entriesAt({ data }: YamlFile, key: string): [string, unknown][] {
  const value = valueAt(data, [key]);
  return isFields(value) ? Object.entries(value) : [];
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
