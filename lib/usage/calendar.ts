export type Period = 'day' | 'week' | 'month' | 'year';

/** Every time zone's days and hours begin on a quarter of an hour, so sums per slot serve them all. */
const SLOT_MS = 15 * 60_000;

/** The start of the slot that holds `time`, both in milliseconds. */
export function slotOf(time: number): number {
  return time - (time % SLOT_MS);
}

/** The local midnight at which the period around `time` starts, or the one `later` periods on. Weeks start on Monday. */
export function startOf(period: Period, time: number, later = 0): number {
  const date = new Date(time);
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  if (period === 'year') return new Date(year + later, 0).getTime();
  if (period === 'month') return new Date(year, month + later).getTime();
  return new Date(year, month, period === 'week' ? day - weekdayOf(date) + 7 * later : day + later).getTime();
}

/** 0 for Monday. */
export function weekdayOf(date: Date): number {
  return (date.getDay() + 6) % 7;
}

/** `2027-01-31` for a day or for the week that starts on it, `2027-01` for a month, `2027` for a year. */
export function nameOf(period: Period, time: number): string {
  const start = new Date(startOf(period, time));
  const parts = [start.getFullYear(), start.getMonth() + 1, start.getDate()];
  return parts
    .slice(0, { year: 1, month: 2, week: 3, day: 3 }[period])
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
}
