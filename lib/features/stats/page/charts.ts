import { totalTokens } from '../../../model/tokens.ts';
import type { Report } from '../report.ts';
import type { Group } from '../../../usage/totals.ts';
import { costText, dollars, grouped } from '../../../usage/wording.ts';
import { compact, plural } from '../../../text/wording.ts';
import { markup, type Markup } from '../../../pages/html.ts';
import { spokenDate } from '../../../text/dates.ts';
import { nameOf, startOf } from '../../../usage/calendar.ts';
import type { Destinations } from './destinations.ts';
import { barChart, percent, type Chart, type Series } from './chart.ts';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

/** There are this many colours. With more models, the last colour stands for all the cheapest ones. */
const MOST_SERIES = 6;

export function costChart(report: Report, to?: Destinations): Markup {
  if (report.totals.cost_usd === null) return markup`<p class="empty">No price is known for these sessions.</p>`;
  const priced = report.models.filter(({ cost_usd }) => cost_usd !== null);
  const series = priced.map(({ key, periods }): Series => {
    const costs = new Map(periods.map((period) => [period.key, period.cost_usd]));
    return { name: key ?? '', values: report.periods.map((period) => costs.get(period.key) ?? 0) };
  });
  return overTime(report, to, (group) => (group.model_calls > 0 ? costText(group) : 'No model calls'), {
    title: 'Estimated cost',
    series: withRest(series),
    tick: (value) => `$${value < 1000 ? value : roundCount(value)}`,
    format: dollars,
  });
}

function withRest(series: readonly Series[]): readonly Series[] {
  if (series.length <= MOST_SERIES) return series;
  const rest = series.slice(MOST_SERIES - 1);
  const sumAt = (index: number): number => rest.reduce((sum, { values }) => sum + (values[index] ?? 0), 0);
  const values = rest[0]?.values.map((_, index) => sumAt(index)) ?? [];
  return [...series.slice(0, MOST_SERIES - 1), { name: plural(rest.length, 'other model'), values }];
}

export function activityChart(report: Report, to?: Destinations): Markup {
  const words = ({ turns, sessions, tool_calls }: Group): string =>
    [plural(turns, 'turn'), plural(sessions, 'session'), plural(tool_calls, 'tool call')].join('\n');
  const series = [{ name: 'Turns', values: report.periods.map(({ turns }) => turns) }];
  return overTime(report, to, words, { title: 'Turns', series, tick: roundCount, format: grouped });
}

export function tokenChart(report: Report, to?: Destinations): Markup {
  const kinds = { cache_read: 'Cache read', cache_write: 'Cache write', input: 'Input', output: 'Output' };
  const series = (Object.keys(kinds) as (keyof typeof kinds)[]).map((kind) => ({
    name: kinds[kind],
    values: report.periods.map(({ tokens }) => tokens[kind]),
  }));
  const words = ({ tokens }: Group): string => `${compact(totalTokens(tokens))} tokens`;
  return overTime(report, to, words, { title: 'Tokens', series, tick: roundCount, format: compact });
}

function roundCount(value: number): string {
  return compact(value).replace('.0', '');
}

function overTime(
  { period, periods }: Report,
  to: Destinations | undefined,
  words: (group: Group) => string,
  chart: Omit<Chart, 'labels' | 'totals' | 'addresses'>,
): Markup {
  const addresses = periods.map(({ key, sessions }) => {
    const since = `${key}-01-01`.slice(0, 10);
    const until = nameOf('day', startOf(period, Date.parse(`${since}T12:00`), 1));
    return sessions > 0 ? to?.sessions({ since, until }) : undefined;
  });
  const labels = periods.map(({ key }) => spokenDate(key ?? ''));
  return barChart({ ...chart, labels, totals: periods.map(words), addresses });
}

/** A grid of the week's hours, stronger where more turns began. */
export function weekChart({ hours }: Report): Markup {
  const most = Math.max(1, ...hours);
  const cells = hours.map((turns, index) => {
    const [day, hour] = [Math.floor(index / 24), index % 24];
    const tip = `${WEEKDAYS[day]} ${hour}:00\n${plural(turns, 'turn')}`;
    const strength = (0.18 + (0.82 * turns) / most).toFixed(2);
    const shade = turns > 0 ? markup`class="hue-0" opacity="${strength}"` : markup`class="idle"`;
    const place = markup`x="${percent(hour / 24)}" y="${percent(day / 7)}"`;
    return markup`<rect ${shade} data-tip="${tip}" ${place} width="3.7%" height="12.8%" rx="3"/>`;
  });
  const days = WEEKDAYS.map(
    (name, day) => markup`<text class="value" x="-8" y="${percent((day + 0.45) / 7)}" dy="4">${name}</text>`,
  );
  const clock = [0, 6, 12, 18].map(
    (hour) => markup`<text x="${percent(hour / 24)}" y="100%" dy="16">${hour}:00</text>`,
  );
  return markup`<svg class="chart" role="img" aria-label="Turns by hour of the week">${cells}${days}${clock}</svg>`;
}
