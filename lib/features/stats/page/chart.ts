import { markup, type Markup } from '../../../pages/html.ts';

export interface Series {
  readonly name: string;
  /** One for each label. */
  readonly values: readonly number[];
}

export interface Chart {
  readonly title: string;
  readonly labels: readonly string[];
  /** What each bar comes to, in words. */
  readonly totals: readonly string[];
  /** Where each bar leads. */
  readonly addresses: readonly (string | undefined)[];
  readonly series: readonly Series[];
  /** For the axis, where room is short. */
  readonly tick: (value: number) => string;
  readonly format: (value: number) => string;
}

/** Positions are percentages, so that the bars stretch with the page and the text does not. */
export const percent = (fraction: number): string => `${Number((100 * fraction).toFixed(3))}%`;

/** With fewer bars than this, they keep their width and leave the rest of the chart empty. */
const LEAST_COLUMNS = 7;

/** Stacked bars. Each column tells its figures when pointed at. */
export function barChart(chart: Chart): Markup {
  const { title, labels, series, tick, format } = chart;
  const sums = labels.map((_, index) => series.reduce((sum, { values }) => sum + (values[index] ?? 0), 0));
  const ticks = ticksUpTo(sums.reduce((a, b) => Math.max(a, b), 0));
  const top = ticks.at(-1) ?? 1;
  const grid = ticks.map((value) => {
    const y = percent(1 - value / top);
    return markup`<line x2="100%" y1="${y}" y2="${y}"/><text class="value" x="-8" y="${y}" dy="4">${tick(value)}</text>`;
  });
  const legend = series.map(({ name, values }, hue) => {
    const sum = values.reduce((a, b) => a + b, 0);
    return markup`<li class="hue-${hue}">${name} <b>${format(sum)}</b></li>`;
  });
  const width = 1 / Math.max(LEAST_COLUMNS, labels.length);
  return markup`
    <svg class="chart" role="group" aria-label="${title}">
      ${grid}${labels.map((_, index) => column(chart, index, width, top))}${axis(labels, width)}
    </svg>
    <ul class="legend">${legend}</ul>`;
}

function column(
  { labels, series, totals, addresses, format }: Chart,
  index: number,
  width: number,
  top: number,
): Markup {
  const parts = series
    .map(({ name, values }, hue) => ({ name, hue, value: values[index] ?? 0 }))
    .filter(({ value }) => value > 0);
  const place = markup`x="${percent((index + 0.12) * width)}" width="${percent(0.76 * width)}"`;
  let stacked = 0;
  const bars = parts.map(({ hue, value }) => {
    stacked += value / top;
    return markup`<rect class="hue-${hue}" ${place} y="${percent(1 - stacked)}" height="${percent(value / top)}"/>`;
  });
  const details = series.length > 1 ? parts.map(({ name, value }) => `${name}: ${format(value)}`) : [];
  const tip = [labels[index], totals[index], ...details].join('\n');
  const bar = markup`<g data-tip="${tip}">
    <rect class="reach" x="${percent(index * width)}" width="${percent(width)}" height="100%"/>${bars}
  </g>`;
  return addresses[index] ? markup`<a href="${addresses[index]}" aria-label="${tip}">${bar}</a>` : bar;
}

/** At most five labels, of which a narrow chart shows every other one. */
function axis(labels: readonly string[], width: number): Markup[] {
  const step = Math.max(2, Math.ceil(labels.length / 5));
  const first = labels.length > 10 ? Math.floor(step / 2) : 0;
  return labels.flatMap((label, index) => {
    const nth = (index - first) / step;
    if (!Number.isInteger(nth)) return [];
    const x = percent((index + 0.5) * width);
    return markup`<text class="label${nth % 2 === 1 && ' spare'}" x="${x}" y="100%" dy="18">${withoutYear(label)}</text>`;
  });
}

function withoutYear(label: string): string {
  return label.replace(/^(\d+ \w+) \d+$/, '$1');
}

/** Round values from zero to just past `most`. */
function ticksUpTo(most: number): number[] {
  if (most <= 0) return [0, 1];
  const magnitude = 10 ** Math.floor(Math.log10(most / 5));
  const round = magnitude * ([1, 2, 5].find((factor) => factor * magnitude * 5 >= most) ?? 10);
  const step = Number.isInteger(most) ? Math.max(1, round) : round;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => Number((index * step).toPrecision(3)));
}
