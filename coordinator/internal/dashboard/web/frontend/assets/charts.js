// Line and bar charts in SVG. Coordinates are percentages, so a chart fills any width while its text keeps its size.
import { h, svg } from './dom.js';
import { compact } from './format.js';
/** @import { Child } from './dom.js' */

/**
 * @typedef {{at: (value: number) => number, ticks: number[]}} Scale
 * @typedef {{name: string, points: [number, number | null][], dots?: boolean}} Series
 * @typedef {object} ChartOptions
 * @property {string} label describes the chart to screen readers
 * @property {string} xTitle
 * @property {(value: number) => string} [yText]
 * @property {{y: number, text: string}[]} [guides] dashed horizontal lines
 * @property {number} [cursor] the x of a vertical line
 * @property {(x: number) => void} [onPick] is called with the x of a click
 */

/**
 * @param {number[]} values
 * @param {{round?: boolean, integers?: boolean}} [options] round widens the range to the next ticks; integers keeps ticks at whole numbers
 * @returns {Scale}
 */
export function scale(values, { round = false, integers = false } = {}) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (!(high > low)) [low, high] = values.length ? [low, low + 1] : [0, 1];
  const rough = (high - low) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(integers ? 1 : 0, unit * ([1, 2, 5].find((k) => k * unit >= rough) ?? 10));
  if (round) [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const ticks = [];
  for (let i = Math.ceil(low / step - 1e-9); i <= high / step + 1e-9; i++) ticks.push(Number((i * step).toPrecision(12)) + 0);
  return { at: (value) => (100 * (value - low)) / (high - low), ticks };
}

/**
 * Returns a scale of times in milliseconds, and the text for its ticks. There are few, as dates are wide.
 * @param {number[]} times
 * @returns {[Scale, (time: number) => string]}
 */
function dateScale(times) {
  const day = 86_400_000;
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const margin = Math.max(0.03 * (last - first), 120_000);
  const span = last - first + 2 * margin;
  /** @type {Intl.DateTimeFormatOptions} */
  const format = span > 300 * day ? { month: 'short', year: 'numeric' } : span > 4 * day ? { month: 'short', day: 'numeric' } : { weekday: 'short', hour: 'numeric', minute: '2-digit' };
  const ticks = [0.12, 0.5, 0.88].map((share) => first - margin + share * span);
  return [{ at: (time) => (100 * (time - first + margin)) / span, ticks }, (time) => new Date(time).toLocaleString(undefined, format)];
}

/** @param {number} n */
export const percent = (n) => `${n.toFixed(2)}%`;

/**
 * Draws an estimate with its interval, for a cell of a table. A null bound is open.
 * @param {Scale} x
 * @param {number | null} estimate
 * @param {number | null} low
 * @param {number | null} high
 * @param {string} [title]
 */
export function errorBar(x, estimate, low, high, title) {
  const [left, right] = [low === null ? 0 : x.at(low), high === null ? 100 : x.at(high)];
  return h('span.error-bar', { title },
    h('i.origin', { style: `left: ${percent(x.at(0))}` }),
    low !== high && h('i.range', { class: low === null ? 'open-low' : high === null && 'open-high', style: `left: ${percent(left)}; width: ${percent(right - left)}` }),
    estimate !== null && h('i.estimate', { style: `left: ${percent(x.at(estimate))}` }));
}

/**
 * @param {ChartOptions} frame
 * @param {Scale} x
 * @param {Scale} y
 * @param {Child} marks
 * @param {(value: number) => string} [xText]
 */
function plot({ label, xTitle, yText = compact, guides = [], cursor, onPick }, x, y, marks, xText = compact) {
  const top = (/** @type {number} */ value) => percent(100 - y.at(value));
  const horizontalLine = (/** @type {string} */ tag, /** @type {number} */ value) => svg(tag, { x1: 0, x2: '100%', y1: top(value), y2: top(value) });
  const onclick = onPick && ((/** @type {MouseEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    // Two values far apart keep the precision when x is as large as a time.
    const far = Math.max(1, ...x.ticks);
    onPick((far * ((100 * (event.clientX - box.left)) / box.width - x.at(0))) / (x.at(far) - x.at(0)));
  });
  return h('div.chart', {},
    svg('svg', { role: 'img', 'aria-label': label, onclick, class: onPick && 'pickable' },
      y.ticks.map((tick) => [horizontalLine(tick === 0 ? 'line.zero' : 'line.tick', tick), svg('text.y', { x: 0, dx: -8, y: top(tick) }, yText(tick))]),
      x.ticks.map((tick) => svg('text.x', { x: percent(x.at(tick)), y: '100%', dy: '1.5em' }, xText(tick))),
      marks,
      guides.map((guide) => [horizontalLine('line.rule', guide.y), svg('text.rule', { x: '50%', y: top(guide.y), dy: -5 }, guide.text)]),
      cursor !== undefined && svg('line.cursor', { x1: percent(x.at(cursor)), x2: percent(x.at(cursor)), y1: 0, y2: '100%' })),
    h('div.axis-title', {}, xTitle));
}

/**
 * Draws a line chart. Each series has its own colour and dash pattern.
 * @param {ChartOptions & {series: Series[], bars?: [number, number, number][], include?: number[], colourOrder?: string[], xs?: number[], dates?: boolean}} chart
 *   bars are error bars of x, low and high. The y axis also covers include, and the x axis covers xs.
 *   A name's index in colourOrder chooses its colour. With dates, each x is a time in milliseconds.
 */
export function lineChart(chart) {
  const { series, bars = [], include = [], guides = [], xs = [], colourOrder = series.map((s) => s.name) } = chart;
  const definedPoints = (/** @type {Series} */ s) => /** @type {[number, number][]} */ (s.points.filter((p) => p[1] !== null));
  const allXs = [...xs, ...series.flatMap((s) => s.points.map((p) => p[0]))];
  const [x, xText] = chart.dates ? dateScale(allXs) : [scale(allXs, { integers: true }), compact];
  const y = scale([...include, ...series.flatMap(definedPoints).map((p) => p[1]), ...bars.flatMap((b) => b.slice(1)), ...guides.map((r) => r.y)], { round: true });
  const seriesClass = (/** @type {Series} */ s) => `series-${colourOrder.indexOf(s.name) % 8}`;
  // A line breaks where a series has no value.
  const pathData = (/** @type {Series} */ s) => s.points.map(([at, value], i) =>
    (value === null ? '' : `${(s.points[i - 1]?.[1] ?? null) === null ? 'M' : 'L'}${x.at(at).toFixed(2)} ${(100 - y.at(value)).toFixed(2)}`)).join('');
  return [
    plot(chart, x, y, [
      svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none' },
        bars.map(([at, low, high]) => svg('path.line.error', { d: `M${x.at(at)} ${100 - y.at(low)}V${100 - y.at(high)}` })),
        series.map((s) => svg('path.line', { class: seriesClass(s), d: pathData(s) }, svg('title', {}, s.name)))),
      svg('g', {}, series.map((s) => definedPoints(s).slice(s.dots ? 0 : -1).map((p) =>
        svg('circle.point', { class: seriesClass(s), cx: percent(x.at(p[0])), cy: percent(100 - y.at(p[1])), r: 3.5 })))),
    ], xText),
    series.length > 1 && h('ul.legend', {}, series.map((s) =>
      h('li', {}, svg('svg', { 'aria-hidden': 'true' }, svg('line.line', { class: seriesClass(s), x1: 1, x2: '100%', y1: '50%', y2: '50%' })), h('bdi', {}, s.name)))),
  ];
}

/**
 * @param {ChartOptions & {bars: {x: number, y: number, tone: string, tip: string}[], width?: number, names?: string[], integers?: boolean}} chart
 *   width is the width of one bar in units of x. names are the labels for x = 0, 1 and so on.
 */
export function barChart(chart) {
  const { bars, width = 1, names, integers = false } = chart;
  const x = scale(bars.flatMap((bar) => [bar.x - width / 2, bar.x + width / 2]), { integers: true });
  const y = scale([0, ...bars.map((bar) => bar.y)], { round: true, integers });
  const barWidth = 0.8 * (x.at(width) - x.at(0));
  return plot(chart, names ? { ...x, ticks: names.map((_, i) => i) } : x, y, svg('g', {}, bars.map((bar) =>
    svg('rect.bar', { class: bar.tone, x: percent(x.at(bar.x) - barWidth / 2), width: percent(barWidth), y: percent(100 - y.at(bar.y)), height: percent(y.at(bar.y)) },
      svg('title', {}, bar.tip)))), names && ((i) => names[i]));
}
