import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { isInside, writeProjectFile } from '../../../sources/files/containment.js';
import { workTree } from '../../../sources/files/work-tree.js';
import { fileNames } from './formats.js';

export const defaultFolder = '.pytest-optimizer';
const patchFolder = 'patches';
const patchPattern = /^patches\/\w[\w.-]*\.patch$/;

/** The workflow's files, by their names in its folder. */
export type Contents = Map<string, Buffer>;

export function patchName(id: string): string {
  return `${patchFolder}/${id}.patch`;
}

export function isKnownName(name: string): boolean {
  return Object.values<string>(fileNames).includes(name) || patchPattern.test(name);
}

export function asJson(data: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(data, null, 2)}\n`);
}

/** The folder that `--dir` names. One inside the project may not lead out of it through a link. */
export class Folder {
  readonly path: string;
  /** As messages spell it: relative, if it is in the project. */
  readonly label: string;
  readonly #boundary: string;

  constructor(root: string, typed: string) {
    this.path = resolve(root, typed);
    const inProject = isInside(root, this.path) && !relative(root, this.path).split(sep).includes('.git');
    let existing = this.path;
    while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
    this.#boundary = inProject && existsSync(root) ? root : existing;
    this.label = (inProject ? relative(root, this.path) || '.' : this.path).replaceAll(sep, '/');
  }

  labelOf(name: string): string {
    return `${this.label}/${name}`;
  }

  async read(): Promise<Contents> {
    const names = [...Object.values(fileNames), ...this.#patches()];
    const found = await workTree(this.#boundary).read(names.map((name) => this.#wayTo(name)));
    return new Map(
      names.flatMap((name) => {
        const content = found.get(this.#wayTo(name));
        return content ? [[name, content]] : [];
      }),
    );
  }

  /** Makes the folder hold `wanted`, given that `read` found `current`. Files that are up to date are not touched. */
  update(current: Contents, wanted: Contents): void {
    // The workflow's executor refuses a work tree with untracked files.
    if (!existsSync(this.path)) writeProjectFile(this.#boundary, this.#wayTo('.gitignore'), '*\n');
    for (const [name, content] of wanted) {
      if (!current.get(name)?.equals(content)) writeProjectFile(this.#boundary, this.#wayTo(name), content);
    }
    for (const name of current.keys()) if (!wanted.has(name)) rmSync(join(this.path, name), { force: true });
  }

  #wayTo(name: string): string {
    return relative(this.#boundary, join(this.path, name));
  }

  #patches(): string[] {
    try {
      return readdirSync(join(this.path, patchFolder))
        .map((name) => `${patchFolder}/${name}`)
        .filter(isKnownName);
    } catch {
      return [];
    }
  }
}
