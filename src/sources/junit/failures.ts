import { stripVTControlCharacters } from 'node:util';
import { maskSecrets } from '../../core/secrets.js';
import { shorten } from '../../core/wording.js';
import { isTestFile } from '../../project/roles.js';
import { nearestTo, type PathIndex } from './path-index.js';
import type { ParsedFailure } from './report-parser.js';
import { copyOfText } from './kept-text.js';
import type { Failure } from './test-case.js';

const messageLength = 500;
const detailsLength = 2000;
/** Text is masked this far beyond what is kept, so that no cut leaves the start of a secret. */
const maskedBeyond = 600;
const mostFrames = 60;

/** `path:12`, Python's `"path", line 12` and C#'s `path:line 12`. */
const frame = /(?<![^\s("'[])((?:[A-Za-z]:|file:)?[^\s("'[:]{1,400}\.[A-Za-z]{1,8})(?::|", line |:line )(\d{1,7})/g;
const firstFrame = /\n[ \t]{0,20}(?:at |❯ )/;

/** Makes a failure fit to store and show, and finds its place. `file` is the test's own, if that is known. */
export function toStorableFailure(
  { message, type, text }: ParsedFailure,
  { index, report, file }: { index: PathIndex; report: string; file: string | undefined },
): Failure {
  const body = index.withoutRoot(withoutColours(text)).trim();
  const details = maskSecrets(body.slice(0, detailsLength + maskedBeyond));
  const stated = index.withoutRoot(withoutColours(message)).trim();
  // Go's reporters and pytest's collector write the same words for every failure.
  const isInformative = !/^(?:|Failed|Build error|collection failure)$/.test(stated);
  const summary = isInformative
    ? maskSecrets(stated.slice(0, messageLength + maskedBeyond))
    : summaryOf(details) || stated;
  const location = locate(body, index, report, file);
  return {
    message: copyOfText(shorten(summary.replace(/[\s\p{Cc}]+/gu, ' ').trim(), messageLength)),
    type: copyOfText(
      shorten(maskSecrets(type), 200) || (/^[\w.$]{0,200}(?:Error|Exception)\b/.exec(summary)?.[0] ?? ''),
    ),
    details: copyOfText(shorten(details, detailsLength)),
    ...(location && { location }),
  };
}

/** XML cannot hold the escape character, so reporters spell it out or replace it. */
function withoutColours(text: string): string {
  const spelt = /(?:#x1B|&(?:amp#|#)27;|\\(?:u001b|x1b|033|e)|[\uFFFD\u241B])\[[\d;]{0,40}[mK]/gi;
  return stripVTControlCharacters(text).replace(spelt, '');
}

function summaryOf(details: string): string {
  const pytestError = /^E {3}(.+)/m.exec(details)?.[1];
  return (
    pytestError ??
    (details.split(firstFrame, 1)[0] ?? '').replace(/^[ \t]{0,20}(?:=== [A-Z]+|--- FAIL:) .*/gm, '').trim()
  );
}

function locate(text: string, index: PathIndex, report: string, file: string | undefined): Failure['location'] {
  const places: { path: string; line: number }[] = [];
  let frames = 0;
  for (const [, stated = '', line] of text.matchAll(frame)) {
    if (++frames > mostFrames) break;
    const matches = index.matches(stated);
    if (file !== undefined && matches.includes(file)) return { path: file, line: Number(line) };
    const [path, another] = nearestTo(report, matches, index.tidy(stated));
    // A bare name, as the JVM and Go print them, may as well be a library's file.
    const isSure = another === undefined && (/[/\\]/.test(stated) || path === stated || isTestFile(stated));
    if (path !== undefined && isSure) places.push({ path, line: Number(line) });
  }
  // Frames run from the innermost outwards, so a test's helpers come before the test.
  return places.findLast(({ path }) => isTestFile(path)) ?? places[0];
}
