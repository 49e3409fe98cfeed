import type { Contents, NamedFolder } from '../../../sources/files/named-folder.js';
import { fileNames } from './formats.js';

export const defaultFolder = '.pytest-optimizer';
const patchFolder = 'patches';
const patchPattern = /^patches\/\w[\w.-]*\.patch$/;

export function patchName(id: string): string {
  return `${patchFolder}/${id}.patch`;
}

export function isKnownName(name: string): boolean {
  return Object.values<string>(fileNames).includes(name) || patchPattern.test(name);
}

export function asJson(data: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(data, null, 2)}\n`);
}

export function readContents(folder: NamedFolder): Promise<Contents> {
  return folder.read([...Object.values(fileNames), ...folder.list(patchFolder).filter(isKnownName)]);
}
