import { usageError } from '../model/errors.ts';
import { DAY_MS, HOUR_MS } from '../support/durations.ts';

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

/** Reads an age such as `90d`, a local date, or an RFC 3339 time, as the moment that it names, in RFC 3339. */
export function parseMoment(text: string, flag: string): string {
  const [, amount, unit = ''] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  const date = startsWithRealDay(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : NaN;
  const moment = new Date(amount === undefined ? date : Date.now() - Number(amount) * (UNIT_MS[unit] ?? NaN));
  if (!Number.isNaN(moment.getTime())) return moment.toISOString();
  throw usageError(
    `${flag} cannot read "${text}"`,
    'Give an age such as 45m, 12h, 7d or 2w, or a date such as 2027-01-31.',
  );
}

/** `Date` alone reads 31 February as a day in March. */
function startsWithRealDay(text: string): boolean {
  const day = text.slice(0, 10);
  return /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).getUTCDate() === Number(day.slice(8));
}
