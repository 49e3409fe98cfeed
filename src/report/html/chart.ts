/* Positions are percentages of the width, so a chart fits any window while its text keeps its size. */
import { range, round, sum } from 'es-toolkit';
import { shorten } from '../../core/wording.js';
import { numeric, type Chart, type Series } from '../document.js';
import type { LinkBase } from '../links.js';
import { element, type Content, type Markup } from './markup.js';
import { tableMarkup } from './table.js';

const plotHeight = 200;
const mostLabels = 12;
const paletteSize = 5;

export function chartMarkup(chart: Chart, links: LinkBase): Markup {
  const { title, labels, axis, series } = chart;
  const figures = {
    columns: [{ title: '' }, ...series.map(({ name }) => numeric(name ?? axis))],
    rows: labels.map((label, at) => [label, ...series.map(({ values }) => figure(values[at]))]),
  };
  return element(
    'figure',
    {},
    element('figcaption', {}, element('strong', {}, title), element('span', {}, axis), legend(series)),
    element('div', { role: 'img', 'aria-label': title }, chart.horizontal ? barRows(chart) : plot(chart)),
    element('details', {}, element('summary', {}, 'Figures'), tableMarkup(figures, title, links)),
  );
}

function figure(value = 0): string {
  return value.toLocaleString('en', { maximumFractionDigits: 3 });
}

function share(fraction: number): string {
  return `${round(100 * fraction, 2)}%`;
}

function colourOf({ tone }: Series, index: number, at: number): string {
  return (Array.isArray(tone) ? tone[at] : tone) ?? `series-${index % paletteSize}`;
}

function tooltip({ labels, axis }: Chart, { name, values }: Series, at: number): Markup {
  return element('title', {}, `${labels[at] ?? ''}\n${name ?? axis}: ${figure(values[at])}`);
}

/** A level line over bars is a limit, which holds across the whole width. */
function isThreshold({ style, values }: Series, all: readonly Series[]): boolean {
  return style === 'line' && new Set(values).size === 1 && all.some((other) => other.style === 'bar');
}

function legend(series: readonly Series[]): Content {
  const keys = series.flatMap((one, index) =>
    one.name === undefined
      ? []
      : element(
          'li',
          { class: isThreshold(one, series) ? 'threshold' : `${one.style} ${colourOf(one, index, 0)}` },
          one.name,
        ),
  );
  return keys.length > 0 && element('ul', { class: 'legend' }, keys);
}

/** One series is drawn to scale. Several are the parts of a whole, of which a muted one is the remainder. */
function barRows(chart: Chart): Markup {
  const { labels, series } = chart;
  const stacks = labels.map((_, at) => series.map(({ values }) => values[at] ?? 0));
  const longest = Math.max(...stacks.map(sum)) || 1;
  const rows = stacks.map((stack, at) => {
    const whole = series.length > 1 ? sum(stack) || 1 : longest;
    const bars = series.map((one, index) => {
      const [x, width] = [sum(stack.slice(0, index)), stack[index] ?? 0].map((value) => share(value / whole));
      return element('rect', { class: colourOf(one, index, at), x, width, height: '100%' }, tooltip(chart, one, at));
    });
    const part = sum(stack.filter((_, index) => series[index]?.tone !== 'muted'));
    const value = series.length > 1 ? `${figure(part)} of ${figure(sum(stack))}` : figure(stack[0]);
    return [element('span', {}, labels[at]), element('svg', {}, bars), element('b', {}, value)];
  });
  return element('div', { class: 'bar-rows' }, rows);
}

/** Round values from zero to the first that is at least `highest`. */
export function axisTicks(highest: number, areCounts: boolean): number[] {
  const rough = (highest || 1) / 5;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const roundStep = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const step = areCounts ? Math.max(1, roundStep) : roundStep;
  return range(Math.ceil(round((highest || 1) / step, 6)) + 1).map((index) => round(index * step, 10));
}

function plot(chart: Chart): Markup {
  const { labels, series } = chart;
  const all = series.flatMap(({ values }) => values);
  const ticks = axisTicks(Math.max(0, ...all), all.every(Number.isInteger));
  const y = (value: number): number => round(plotHeight * (1 - value / (ticks.at(-1) ?? 1)), 1);
  const x = (position: number): string => share(position / labels.length);

  const grid = ticks.map((tick) => [
    element('line', { class: 'grid', x2: '100%', y1: y(tick), y2: y(tick) }),
    element('text', { class: 'tick', x: -8, y: y(tick) }, String(tick)),
  ]);
  const barSeries = series.filter(({ style }) => style === 'bar');
  const barWidth = Math.min(0.7, labels.length / 14) / barSeries.length;
  const marks = series.map((one, index) => {
    const level = y(one.values[0] ?? 0);
    if (isThreshold(one, series)) return element('line', { class: 'threshold', x2: '100%', y1: level, y2: level });
    return one.values.map((value, at) => {
      const [colour, tip, middle] = [colourOf(one, index, at), tooltip(chart, one, at), at + 0.5];
      if (one.style === 'bar') {
        const left = middle + barWidth * (barSeries.indexOf(one) - barSeries.length / 2);
        const box = { x: x(left), width: x(barWidth), y: y(value), height: round(plotHeight - y(value), 1) };
        return element('rect', { class: colour, rx: 2, ...box }, tip);
      }
      const from = at > 0 && { x1: x(middle - 1), y1: y(one.values[at - 1] ?? 0) };
      return [
        from && element('line', { class: colour, ...from, x2: x(middle), y2: y(value) }),
        element('circle', { class: colour, cx: x(middle), cy: y(value), r: 3.5 }, tip),
      ];
    });
  });
  const every = Math.ceil(labels.length / mostLabels);
  const longestLabel = Math.floor(115 / Math.ceil(labels.length / every));
  const names = labels.map(
    (label, at) =>
      (labels.length - 1 - at) % every === 0 &&
      element('text', { class: 'label', x: x(at + 0.5), y: plotHeight + 20 }, shorten(label, longestLabel)),
  );
  const isWide = labels.join('').length > 30;
  return element(
    'div',
    { class: isWide ? 'plot wide' : 'plot' },
    element('svg', { height: plotHeight }, grid, marks, names),
  );
}
