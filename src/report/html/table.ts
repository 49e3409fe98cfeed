import { inlinesOf, joinPhrases, numeric, plainText, type Block, type Column, type Phrase } from '../document.js';
import type { LinkBase } from '../links.js';
import { element, type Markup } from './markup.js';
import { isStatus, phraseContent } from './phrase.js';
import { sortValue } from './sort-value.js';

type Table = Pick<Extract<Block, { kind: 'table' }>, 'columns' | 'rows'>;

/** A column, with the text of each of its cells. */
interface FilledColumn extends Column {
  index: number;
  texts: string[];
}

/** Fewer rows are taken in at a glance. */
const fewestToSearch = 11;
export const mostUnpaged = 25;
const pageSizes = [15, 100, 1000] as const;
const longestUnbroken = 24;
const mostFilters = 2;
const mostChoices = 1000;

/**
 * Every row is in the markup. Those past the first page are in `noscript`, which a browser with scripts keeps as text,
 * so the page opens without building them.
 */
export function tableMarkup({ columns: all, rows }: Table, name: string, links: LinkBase): Markup {
  const columns = all
    .map((column, index) => ({ ...column, index, texts: rows.map((row) => plainText(row[index] ?? '')) }))
    .filter(({ texts }) => texts.some((text) => text !== ''));
  const classes = columns.map(classOf);
  const rowMarkups = rows.map((row) => {
    const cells = columns.map((column, at) => {
      const cell = row[column.index] ?? '';
      return element('td', { class: classes[at], 'data-value': sortValue(cell, column) }, phraseContent(cell, links));
    });
    return element('tr', {}, cells);
  });
  const headers = columns.map(({ title, numeric }) =>
    element(
      'th',
      { scope: 'col', class: numeric && 'numeric' },
      rows.length > 1 && title !== '' ? element('button', { type: 'button' }, title) : title,
    ),
  );
  const grid = (body: Markup[]): Markup =>
    element(
      'div',
      { class: 'scroll' },
      element('table', {}, element('thead', {}, element('tr', {}, headers)), element('tbody', {}, body)),
    );
  const [first] = pageSizes;
  return element(
    'div',
    { class: 'table', role: 'group', 'aria-label': name },
    rows.length >= fewestToSearch && searchBar(columns),
    rows.length > mostUnpaged
      ? [grid(rowMarkups.slice(0, first)), element('noscript', {}, grid(rowMarkups.slice(first))), pager()]
      : grid(rowMarkups),
  );
}

/** Dates and ids stay on one line. Other text may break anywhere, so that one long path widens no table. */
function classOf({ numeric, texts }: FilledColumn): string | undefined {
  if (numeric) return 'numeric';
  if (texts.every((text) => /^[▁-█]*$/.test(text))) return 'sparkline';
  return texts.every((text) => text.length <= longestUnbroken) ? 'short' : undefined;
}

/** A long list as a table, so that it can be searched too. */
export function listAsTable({ items: firstLines, subItems, style }: Extract<Block, { kind: 'list' }>): Table {
  const items = firstLines.map((first, index) => joinPhrases([first, ...(subItems?.[index] ?? [])], '\n'));
  const item = { title: 'Item' };
  if (style === 'numbers')
    return { columns: [numeric('#'), item], rows: items.map((phrase, index) => [String(index + 1), phrase]) };
  return items.every(([first]) => isStatus(first))
    ? {
        columns: [{ title: 'Status' }, item],
        rows: items.map((all) => [all.slice(0, 1), withoutColon(all.slice(1))]),
      }
    : { columns: [item], rows: items.map((phrase) => [phrase]) };
}

function withoutColon(phrase: Phrase): Phrase {
  const [first = '', ...rest] = inlinesOf(phrase);
  return [typeof first === 'string' ? first.replace(/^: /, '') : first, ...rest];
}

function searchBar(columns: readonly FilledColumn[]): Markup {
  return element(
    'div',
    { class: 'controls' },
    element('input', { type: 'search', placeholder: 'Search', 'aria-label': 'Search the table' }),
    columnsToFilter(columns).map((column) =>
      element(
        'label',
        {},
        column.title,
        element('select', { 'data-column': columns.indexOf(column) }, element('option', {}, 'All')),
      ),
    ),
    element('output', {}),
  );
}

/** The columns whose values are categories: short, and each shared by several rows. */
function columnsToFilter(columns: readonly FilledColumn[]): FilledColumn[] {
  const isName = (text: string): boolean => text === '' || (text.length <= 150 && /\p{L}/u.test(text));
  return columns
    .filter(({ numeric, texts }) => !numeric && texts.every(isName))
    .map((column) => ({ column, choices: new Set(column.texts).size }))
    .filter(({ column, choices }) => choices > 1 && choices <= Math.min(mostChoices, column.texts.length / 2.5))
    .sort((a, b) => a.choices - b.choices)
    .slice(0, mostFilters)
    .map(({ column }) => column);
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
