import { parseYamlFile } from '../../sources/files/yaml-file.js';
import { readMarkdown } from '../../sources/markdown/document.js';
import { cellOf, findColumn } from '../../sources/markdown/tables.js';
import { listAt, textAt } from './fields.js';
import { readRegRecord } from './record-formats.js';

const registerColumns = {
  id: ['ID', 'Regression ID'],
  status: ['Status'],
  introduced: ['Introduced'],
  detected: ['Detected'],
  fixed: ['Fixed'],
  root_cause: ['Root Cause', 'Root Cause Summary'],
  title: ['Title', 'Description', 'Trigger'],
};

export function entriesOf(path: string, text: string): unknown[] {
  if (/\.md$/i.test(path)) return markdownEntries(path, text);
  const { data } = parseYamlFile(path, text, 'failsafe');
  if (Array.isArray(data)) return data;
  const listed = textAt(data, 'regression_id', 'id') === undefined ? listAt(data, 'regressions', 'records') : [];
  return listed.length > 0 ? listed : data ? [data] : [];
}

/** A record as front matter, or the rows of a register. */
function markdownEntries(path: string, text: string): unknown[] {
  const { lines, blocks } = readMarkdown(path, text);
  const yaml = blocks[0]?.kind === 'frontMatter' ? lines.slice(0, blocks[0].lastLine - 1).join('\n') : '';
  const frontMatter = yaml && parseYamlFile(path, yaml, 'failsafe').data;
  if (readRegRecord(frontMatter)) return [frontMatter];
  return blocks.flatMap(({ table }) => {
    if (!table) return [];
    const columns = Object.entries(registerColumns).map(([field, names]) => [field, findColumn(table, names)] as const);
    const rows = table.rows.map((row) =>
      Object.fromEntries(columns.map(([field, column]) => [field, cellOf(row, column)])),
    );
    return rows.filter(({ id }) => /^REG-\d/i.test(id ?? ''));
  });
}
