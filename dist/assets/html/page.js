// Searches, filters, sorts and pages the report's tables. The only markup that it reads is the page's own.
'use strict';

/** @typedef {{ element: HTMLTableRowElement, texts: string[], searchable: string }} Row */

const collator = new Intl.Collator('en', { numeric: true });
const numbers = new Intl.NumberFormat('en');

/** @param {HTMLTableRowElement} element @returns {Row} */
function readRow(element) {
  const texts = Array.from(element.cells, (cell) => cell.textContent.trim());
  return { element, texts, searchable: texts.join('\n').toLowerCase() };
}

/**
 * Cells with a value come first, then those with only text, then empty ones, in either direction.
 * @param {Row[]} rows @param {number} column @param {number} direction
 */
function sortedBy(rows, column, direction) {
  const keyed = rows.map((row) => {
    const [value, text = ''] = [row.element.cells[column]?.dataset.value, row.texts[column]];
    return { row, text, value: Number(value ?? 0), group: value !== undefined ? 0 : text !== '' ? 1 : 2 };
  });
  keyed.sort((a, b) => a.group - b.group || direction * (a.value - b.value || collator.compare(a.text, b.text)));
  return keyed.map(({ row }) => row);
}

/**
 * Fills a filter with its column's values, and returns its test.
 * @param {HTMLSelectElement} select @param {Row[]} rows @returns {(row: Row) => boolean}
 */
function prepareFilter(select, rows) {
  const column = Number(select.dataset.column);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { texts } of rows) counts.set(texts[column] ?? '', (counts.get(texts[column] ?? '') ?? 0) + 1);
  for (const [text, count] of [...counts].sort(([a], [b]) => collator.compare(a, b)))
    select.add(new Option(`${text || 'Empty'} (${numbers.format(count)})`, text));
  return ({ texts }) => select.selectedIndex === 0 || texts[column] === select.value;
}

/** The rows in view, and those that wait as text for their table to be opened. @param {Element} root */
function takeRows(root) {
  const later = document.createElement('template');
  later.innerHTML = root.querySelector('noscript')?.textContent ?? '';
  root.querySelector('noscript')?.remove();
  return [root, later.content].flatMap((part) => Array.from(part.querySelector('tbody')?.rows ?? [], readRow));
}

/** Lets long paths break after a slash, and not in the middle of a name. @param {Element} parent */
function allowBreaks(parent) {
  for (const code of parent.querySelectorAll('td:not(.short) code:not(:has(wbr))'))
    code.replaceChildren(...code.textContent.split(/(?<=\/)/).flatMap((part) => [part, document.createElement('wbr')]));
}

/** @param {Element} root */
function prepareTable(root) {
  const body = root.querySelector('tbody');
  const search = root.querySelector('input');
  const selects = [...root.querySelectorAll('select')];
  const sizeChoice = selects.find(({ dataset }) => 'pageSize' in dataset);
  const steps = [...root.querySelectorAll('button')].filter(({ dataset }) => 'step' in dataset);
  const headers = [...root.querySelectorAll('th')];
  const rows = takeRows(root);
  const filters = selects.filter((select) => select !== sizeChoice).map((select) => prepareFilter(select, rows));
  let ordered = rows;
  let page = 0;

  /** @param {number} wantedPage */
  function show(wantedPage) {
    const words = (search?.value ?? '').toLowerCase().split(/\s+/);
    const matching = ordered.filter(
      (row) => words.every((word) => row.searchable.includes(word)) && filters.every((passes) => passes(row)),
    );
    const size = Number(sizeChoice?.value ?? rows.length);
    const pages = Math.max(1, Math.ceil(matching.length / size));
    page = Math.max(0, Math.min(wantedPage, pages - 1));
    body?.replaceChildren(...matching.slice(page * size, (page + 1) * size).map(({ element }) => element));
    allowBreaks(root);

    const some = matching.length === rows.length ? '' : `${numbers.format(matching.length)} of `;
    root.querySelector('output')?.replaceChildren(`${some}${numbers.format(rows.length)} rows`);
    root.querySelector('[data-page]')?.replaceChildren(`Page ${page + 1} of ${numbers.format(pages)}`);
    // A button that is really disabled would lose the keyboard's focus.
    for (const step of steps) step.ariaDisabled = String(page === (step.dataset.step === '1' ? pages - 1 : 0));
  }

  /** Each press moves on: the likelier direction, the other, and then the report's own order. @param {number} column */
  function sort(column) {
    const header = headers[column];
    if (!header) return;
    const cycle = header.matches('.numeric') ? ['descending', 'ascending'] : ['ascending', 'descending'];
    const next = cycle[cycle.indexOf(header.ariaSort ?? '') + 1];
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = next ?? null;
    ordered = next ? sortedBy(rows, column, next === 'ascending' ? 1 : -1) : rows;
    show(0);
  }

  root.addEventListener('input', () => show(0));
  headers.forEach((header, column) => header.querySelector('button')?.addEventListener('click', () => sort(column)));
  for (const step of steps) step.addEventListener('click', () => show(page + Number(step.dataset.step)));
  root.classList.add('ready');
  show(0);
}

/** A folded table costs nothing until it is opened. */
function prepareOpenTables() {
  for (const root of document.querySelectorAll('.table:not(.ready)'))
    if (!root.closest('details:not([open])')) prepareTable(root);
}

/** `/` goes to the first search box that is not above the window. @param {KeyboardEvent} event */
function focusSearch(event) {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (event.key !== '/' || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const boxes = [...document.querySelectorAll('input')].filter((box) => !box.closest('details:not([open])'));
  const box = boxes.find((one) => (one.closest('.table')?.getBoundingClientRect().bottom ?? 0) > 0) ?? boxes.at(-1);
  if (!box) return;
  event.preventDefault();
  box.focus();
}

/** @param {string} hash */
function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

// Before the body is read, so that the controls do not shift the page when they appear.
document.documentElement.classList.add('scripted');

document.addEventListener('DOMContentLoaded', () => {
  prepareOpenTables();
  document.addEventListener('toggle', prepareOpenTables, { capture: true });
  document.addEventListener('keydown', focusSearch);
  for (const link of document.querySelector('nav')?.querySelectorAll('a') ?? [])
    link.addEventListener('click', () => unfold(link.hash));
  unfold(document.location.hash);
  document.querySelector('#theme')?.addEventListener('input', ({ target }) => {
    if (target instanceof HTMLSelectElement) document.documentElement.dataset.theme = target.value;
  });
});
