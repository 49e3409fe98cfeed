export interface TableRow {
  line: number;
  /** The visible text of each cell. */
  cells: string[];
  /** Each cell as written. */
  sources: string[];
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
