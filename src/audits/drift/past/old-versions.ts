import { uniq } from 'es-toolkit';
import { unmatchedItems } from '../../../core/collections.js';
import { maxDocumentSize } from '../../../sources/files/limits.js';
import { decodeText } from '../../../sources/files/text.js';
import type { History, TreeEntry } from '../../../sources/history/history.js';
import { leadingId, mayDefine } from '../../../project/specs/definitions.js';
import { isFeatureFile } from '../../../project/specs/gherkin.js';
import { numberedRequirement, titledHeading } from '../../../project/specs/unlabelled.js';
import type { Cache } from '../../../state/cache.js';
import { KeyedCache, fileKey } from '../../../state/keyed-cache.js';
import type { SnapshotReader, Spec } from '../reading/snapshot.js';
import { digestOfLine } from '../../../project/specs/test-digest.js';
import type { HistoryEdit } from '../../../project/history/file-history.js';

/** Reads what drift needs of files as they once were. A version that the clone lacks is absent from each result. */
export class OldVersions {
  readonly #openings: KeyedCache<string[] | 'unlabelled'>;
  readonly #addedLines: KeyedCache<string[]>;
  /** The blobs that were wanted and could not be read. */
  readonly missing = new Set<string>();

  constructor(
    private readonly history: Pick<History, 'readBlobs'>,
    private readonly reader: SnapshotReader,
    cache: Cache,
  ) {
    const variant = reader.grammar.prefixes.join();
    this.#openings = new KeyedCache(cache, 'drift-old-ids', variant);
    this.#addedLines = new KeyedCache(cache, 'drift-added-lines', variant);
  }

  /** By blob. */
  async specs(versions: readonly TreeEntry[]): Promise<Map<string, Spec>> {
    const distinct = [...new Map(versions.map((version) => [version.blob, version])).values()];
    const specs = await this.reader.specs.of(distinct, fileKey, (wanted) =>
      this.#derive(wanted, (text, { path }) => this.reader.parse(path, text)),
    );
    return new Map([...specs].map(([{ blob }, spec]) => [blob, spec]));
  }

  /** The keys that open a line: a cheap superset of those defined, unless criteria there have no ids. */
  openingKeys<Version extends TreeEntry>(versions: readonly Version[]): Promise<Map<Version, string[] | 'unlabelled'>> {
    const { grammar } = this.reader;
    const keysIn = (text: string, { path }: TreeEntry): string[] | 'unlabelled' => {
      if (isFeatureFile(path) || path.includes('.kiro/') || numberedRequirement.test(text) || titledHeading.test(text))
        return 'unlabelled';
      const cells = grammar
        .linesThatMayCite(text)
        .filter((line) => mayDefine(line, grammar))
        .flatMap((line) => line.slice(0, 100).split('|', 3));
      return uniq(cells.flatMap((cell) => leadingId(cell, grammar)?.mention.key ?? []));
    };
    return this.#openings.of(
      versions,
      ({ blob }) => blob,
      (wanted) => this.#derive(wanted, keysIn),
    );
  }

  /** The digests of the lines that may hold an id, and that each edit brought in. */
  addedLines(edits: readonly HistoryEdit[]): Promise<Map<HistoryEdit, string[]>> {
    return this.#addedLines.of(
      edits,
      ({ before, after }) => `${before ?? ''} ${after ?? ''}`,
      async (wanted) => {
        const blobs = await this.#read(wanted.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
        // Ids are ASCII, so only the few lines that are kept need decoding.
        const lines = new Map(
          [...blobs].map(([blob, content]) => [blob, this.reader.grammar.linesThatMayCite(content.toString('latin1'))]),
        );
        return wanted.map(({ before, after }) => {
          const [old, added] = [before === undefined ? [] : lines.get(before), lines.get(after ?? '')];
          if (!old || !added) return undefined;
          return unmatchedItems(added, old, String).map((line) =>
            digestOfLine(decodeText(Buffer.from(line, 'latin1')).slice(0, 1000)),
          );
        });
      },
    );
  }

  save(): void {
    this.#openings.save();
    this.#addedLines.save();
  }

  async #derive<Version extends TreeEntry, Value>(
    versions: readonly Version[],
    derive: (text: string, version: Version) => Value,
  ): Promise<(Value | undefined)[]> {
    const blobs = await this.#read(versions.map(({ blob }) => blob));
    return versions.map((version) => {
      const content = blobs.get(version.blob);
      return content && content.length <= maxDocumentSize ? derive(decodeText(content), version) : undefined;
    });
  }

  async #read(blobs: readonly string[]): Promise<Map<string, Buffer>> {
    const contents = await this.history.readBlobs(blobs);
    for (const blob of blobs) if (!contents.has(blob)) this.missing.add(blob);
    return contents;
  }
}
