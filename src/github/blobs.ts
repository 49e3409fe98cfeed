import { chunk } from 'es-toolkit';
import type { GitHub } from './client.js';

export interface BlobNode {
  oid?: string;
  byteSize?: number;
  text?: string | null;
}

export const blobFields = '... on Blob { oid byteSize text }';

export const blobsPerRequest = 50;

/** Reads files by blob SHA or by `commit:path`, many to a request. A name that gives no blob is left out. */
export async function* readFileContents(github: GitHub, names: readonly string[]): AsyncGenerator<[string, Buffer][]> {
  for (const batch of chunk(names, blobsPerRequest)) {
    const parameters = batch.map((_, index) => `$name${index}: String!`).join(', ');
    const fields = batch
      .map((_, index) => `blob${index}: object(expression: $name${index}) { ${blobFields} }`)
      .join(' ');
    const variables = Object.fromEntries(batch.map((name, index) => [`name${index}`, name]));
    const repository = await github.repository<Record<string, BlobNode | null>>(parameters, fields, variables);
    const contents: [string, Buffer][] = [];
    for (const [index, name] of batch.entries()) {
      const node = repository[`blob${index}`];
      if (node?.oid !== undefined) contents.push([name, exactContent(node) ?? (await readBlob(github, node.oid))]);
    }
    yield contents;
  }
}

/** GraphQL gives only UTF-8, and cuts long files short. The exact bytes then take a request of their own. */
export function exactContent({ byteSize, text }: BlobNode): Buffer | undefined {
  return typeof text === 'string' && Buffer.byteLength(text) === byteSize ? Buffer.from(text) : undefined;
}

async function readBlob(github: GitHub, sha: string): Promise<Buffer> {
  const { data } = await github.rest.git.getBlob({ ...github.repo, file_sha: sha });
  return Buffer.from(data.content, 'base64');
}

/** For a caller that has no use for a part of them. */
export async function readAllFileContents(github: GitHub, names: readonly string[]): Promise<Map<string, Buffer>> {
  const contents: [string, Buffer][] = [];
  for await (const batch of readFileContents(github, names)) contents.push(...batch);
  return new Map(contents);
}

export async function readFileContent(github: GitHub, commit: string, path: string): Promise<Buffer | undefined> {
  const name = `${commit}:${path}`;
  return (await readAllFileContents(github, [name])).get(name);
}
