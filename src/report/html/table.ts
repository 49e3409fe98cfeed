import { inlinesOf, numeric, plainText, type Block, type Column, type Phrase } from '../document.js';
import type { LinkBase } from '../links.js';
import { element, type Markup } from './markup.js';
import { isStatus, phraseContent } from './phrase.js';
import { sortValue } from './sort-value.js';

type Table = Pick<Extract<Block, { kind: 'table' }>, 'columns' | 'rows'>;

/** Fewer rows are taken in at a glance. */
const fewestToSearch = 11;
export const pageSizes = [25, 100, 1000] as const;
const longestUnbroken = 24;
const mostFilters = 2;
const mostChoices = 1000;

/** Every row is in the markup. Those past the first page are set apart, so that the browser need not lay them out. */
export function tableMarkup(table: Table, name: string, links: LinkBase): Markup {
  const { columns, rows } = table;
  const classes = columns.map((column, index) => (column.numeric ? 'numeric' : widthClass(rows, index)));
  const rowMarkups = rows.map((row) =>
    element(
      'tr',
      {},
      columns.map((column, index) => {
        const cell = row[index] ?? '';
        const attributes = { class: classes[index], 'data-value': sortValue(cell, column) };
        return element('td', attributes, phraseContent(cell, links));
      }),
    ),
  );
  const headers = columns.map(({ title, numeric }) =>
    element(
      'th',
      { scope: 'col', class: numeric && 'numeric' },
      rows.length > 1 && title !== '' ? element('button', { type: 'button' }, title) : title,
    ),
  );
  const [pageSize] = pageSizes;
  return element(
    'div',
    { class: 'table', role: 'group', 'aria-label': name },
    rows.length >= fewestToSearch && searchBar(table),
    element(
      'div',
      { class: 'scroll' },
      element(
        'table',
        {},
        element('thead', {}, element('tr', {}, headers)),
        element('tbody', {}, rowMarkups.slice(0, pageSize)),
        rows.length > pageSize && element('tbody', { class: 'later' }, rowMarkups.slice(pageSize)),
      ),
    ),
    rows.length > pageSize && pager(),
  );
}

/** Dates and ids stay on one line, and paths may break anywhere, so that one long path widens no table. */
function widthClass(rows: Table['rows'], column: number): string {
  return rows.every((row) => plainText(row[column] ?? '').length <= longestUnbroken) ? 'short' : 'long';
}

/** A long list as a table, so that it can be searched too. */
export function listAsTable({ items, style }: Extract<Block, { kind: 'list' }>): Table {
  const item = { title: 'Item' };
  if (style === 'numbers')
    return { columns: [numeric('#'), item], rows: items.map((phrase, index) => [String(index + 1), phrase]) };
  const inlines = items.map(inlinesOf);
  return inlines.every(([first]) => isStatus(first))
    ? {
        columns: [{ title: 'Status' }, item],
        rows: inlines.map((all) => [all.slice(0, 1), withoutColon(all.slice(1))]),
      }
    : { columns: [item], rows: items.map((phrase) => [phrase]) };
}

function withoutColon(phrase: Phrase): Phrase {
  const [first = '', ...rest] = inlinesOf(phrase);
  return [typeof first === 'string' ? first.replace(/^: /, '') : first, ...rest];
}

function searchBar(table: Table): Markup {
  return element(
    'div',
    { class: 'controls' },
    element('input', { type: 'search', placeholder: 'Search', 'aria-label': 'Search the table' }),
    columnsToFilter(table).map(({ title, index }) =>
      element('label', {}, title, element('select', { 'data-column': index }, element('option', {}, 'All'))),
    ),
    element('output', {}),
  );
}

/** The columns whose values are categories: short, and each shared by several rows. */
function columnsToFilter({ columns, rows }: Table): (Column & { index: number })[] {
  return columns
    .flatMap((column, index) => {
      if (column.numeric) return [];
      const values = [...new Set(rows.map((row) => plainText(row[index] ?? '')))];
      const repeats = values.length > 1 && values.length <= Math.min(mostChoices, rows.length / 2.5);
      const areNames = values.every((value) => value.length <= 150 && !/^(\d{4}-\d\d-\d\d|\P{L}+)$/u.test(value));
      return repeats && areNames ? { ...column, index, choices: values.length } : [];
    })
    .sort((a, b) => a.choices - b.choices)
    .slice(0, mostFilters);
}

function pager(): Markup {
  const sizes = pageSizes.map((size) => element('option', {}, String(size)));
  return element(
    'div',
    { class: 'controls pager' },
    element('label', {}, 'Rows on a page', element('select', { 'data-page-size': true }, sizes)),
    element('span', { 'data-page': true }),
    element('button', { type: 'button', 'data-step': -1 }, 'Previous'),
    element('button', { type: 'button', 'data-step': 1 }, 'Next'),
  );
}
