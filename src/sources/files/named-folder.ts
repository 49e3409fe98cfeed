import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { lookUpAll } from '../../core/collections.js';
import { isInside, writeProjectFile } from './containment.js';
import { workTree } from './work-tree.js';

/** Files, by their names in the folder. */
export type Contents = Map<string, Buffer>;

/** A folder that a user named for Hindsight's files. One inside the project may not lead out of it through a link. */
export class NamedFolder {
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

  /** A file that is missing is absent from the result. */
  async read(names: readonly string[]): Promise<Contents> {
    const found = await workTree(this.#boundary).read(names.map((name) => this.#wayTo(name)));
    return lookUpAll(names, (name) => found.get(this.#wayTo(name)));
  }

  /** Makes the folder hold `wanted`, given that `read` found `current`. Files that are up to date are not touched. */
  update(current: Contents, wanted: Contents): void {
    // A new folder must not show in `git status`.
    if (!existsSync(this.path)) writeProjectFile(this.#boundary, this.#wayTo('.gitignore'), '*\n');
    for (const [name, content] of wanted) {
      if (!current.get(name)?.equals(content)) writeProjectFile(this.#boundary, this.#wayTo(name), content);
    }
    for (const name of current.keys()) if (!wanted.has(name)) rmSync(join(this.path, name), { force: true });
  }

  #wayTo(name: string): string {
    return relative(this.#boundary, join(this.path, name));
  }

  /** The entries of a subfolder, by their names in this folder. */
  list(subfolder: string): string[] {
    try {
      return readdirSync(join(this.path, subfolder)).map((name) => `${subfolder}/${name}`);
    } catch {
      return [];
    }
  }
}
