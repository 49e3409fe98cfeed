/* What the host does with every command's findings: it fingerprints them, and takes out the accepted warnings. */
import { chunk, uniq } from 'es-toolkit';
import { UsageError } from '../core/errors.js';
import { commitsOrNone, type Context } from '../project/context.js';
import { applyAcceptances, trailersIn, type AcceptLine, type Accepted } from '../report/acceptance.js';
import { reaches, type FailOn, type Finding } from '../report/findings.js';
import { withFingerprints } from '../report/fingerprints.js';
import { decodeText } from '../sources/files/text.js';

/** An error's file is read only to say that its comment accepts nothing. A mass failure names thousands. */
const mostErrors = 50;
const filesAtOnce = 200;

export async function reviewFindings(
  context: Context,
  given: readonly Finding[],
  failOn: FailOn,
): Promise<{ findings: Finding[]; accepted: Accepted[] }> {
  const lines = await readLines(context, given);
  const linesOf = (path: string): string[] | undefined => lines.get(path);
  const { findings, accepted } = applyAcceptances(withFingerprints(given, linesOf), {
    trailers: reaches(given, 'warning') ? await readTrailers(context) : [],
    linesOf,
    prefix: context.prefix,
  });
  return { findings: findings.map((one) => (reaches([one], failOn) ? { ...one, failsRun: true } : one)), accepted };
}

async function readLines({ files, caveats }: Context, findings: readonly Finding[]): Promise<Map<string, string[]>> {
  const pathsOf = (some: readonly Finding[]): string[] => uniq(some.flatMap(({ path }) => path ?? []));
  const knownByLine = new Set(pathsOf(findings.filter(({ subject, line }) => subject === undefined && line)));
  const paths = uniq([
    ...knownByLine,
    ...pathsOf(findings.filter(({ level }) => level === 'warning')),
    ...pathsOf(findings.filter(({ level }) => level === 'error').slice(0, mostErrors)),
  ]);
  const lines = new Map<string, string[]>();
  for (const batch of chunk(paths, filesAtOnce)) {
    // A test report may name a file that cannot be read. Its finding then stands, which is the safe side.
    const contents = await files.read(batch).catch((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      caveats.note(`Some files were not searched for \`hindsight:accept\`. ${error.message}`);
      return new Map<string, Buffer>();
    });
    for (const [path, bytes] of contents) {
      const text = decodeText(bytes);
      if (knownByLine.has(path) || text.includes('hindsight:accept')) lines.set(path, text.split('\n'));
    }
  }
  return lines;
}

async function readTrailers({ change }: Context): Promise<AcceptLine[]> {
  if (!change) return [];
  return [
    ...trailersIn(change.pullRequest?.body ?? '', 'description'),
    ...(await commitsOrNone(change)).flatMap(({ message }) => trailersIn(message, 'commit')),
  ];
}
