import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** The project's files, by path. */
export type SourceFiles = ReadonlyMap<string, Buffer>;

/** With LF line ends, and one character for each byte, so that an edit keeps any encoding as it is. */
export function textOf(sources: SourceFiles, path: string): string {
  return sources.get(path)?.toString('latin1').replaceAll('\r\n', '\n') ?? '';
}

/** From the file's {@link textOf} to `edited`. Undefined if that changes nothing. */
export function patchOf(sources: SourceFiles, path: string, edited: string | undefined): Buffer | undefined {
  const original = sources.get(path)?.toString('latin1');
  if (edited === undefined || edited === textOf(sources, path)) return undefined;
  const hunks = createTwoFilesPatch(
    '',
    '',
    original ?? '',
    original?.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited,
    undefined,
    undefined,
    { context: 2, headerOptions: FILE_HEADERS_ONLY },
  );
  // The name is UTF-8, whatever the content is.
  const header = `--- ${original === undefined ? '/dev/null' : `a/${path}`}\n+++ b/${path}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(hunks.slice(hunks.indexOf('@@')), 'latin1')]);
}
