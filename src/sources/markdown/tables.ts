import { plainText } from './inline.js';

export class TableRow {
  #cells: string[] | undefined;

  constructor(
    readonly line: number,
    readonly source: string,
    private readonly toText = plainText,
  ) {}

  /** Each cell as written. */
  get sources(): string[] {
    return this.source
      .replace(/^\||(?<!\\)\|$/g, '')
      .split(/(?<!\\)\|/)
      .map((cell) => cell.trim().replaceAll('\\|', '|'));
  }

  /** The visible text of each cell. */
  get cells(): string[] {
    return (this.#cells ??= this.sources.map(this.toText));
  }
}

export interface MarkdownTable {
  line: number;
  headers: string[];
  rows: TableRow[];
}

/** The column with one of these names, the earlier first. Case, punctuation and a remark in brackets are ignored. */
export function findColumn({ headers }: Pick<MarkdownTable, 'headers'>, names: readonly string[]): number | undefined {
  const keys = headers.map(headerKey);
  return names.map((name) => keys.indexOf(headerKey(name))).find((index) => index !== -1);
}

/** A row's text in a column that may be absent. */
export function cellOf(row: TableRow, column: number | undefined): string {
  return column === undefined ? '' : (row.cells[column] ?? '');
}

function headerKey(header: string): string {
  const key = header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\([^()]*\)|[^\p{L}\p{N}]/gu, '');
  return key || header;
}
