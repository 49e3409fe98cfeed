import { isFields, valueAt } from '../../core/plain-data.js';
import { readText, type FileTree } from '../files/file-tree.js';

/** The scripts of the project's package.json, by name. There are none if it is missing or broken. */
export async function readPackageScripts(tree: FileTree): Promise<Map<string, string>> {
  const text = await readText(tree, 'package.json');
  try {
    const scripts = valueAt(JSON.parse(text ?? '{}'), ['scripts']);
    const entries = isFields(scripts) ? Object.entries(scripts) : [];
    return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
  } catch {
    return new Map();
  }
}
