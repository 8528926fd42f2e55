const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

const pad = (value: number): string => String(value).padStart(2, '0');

/** `2027-01-31 17:05`, in local time. */
export function dateTime(at: string | number): string {
  const time = new Date(at);
  const day = `${time.getFullYear()}-${pad(time.getMonth() + 1)}-${pad(time.getDate())}`;
  return `${day} ${pad(time.getHours())}:${pad(time.getMinutes())}`;
}

/** `2027-01-31 17:05 to 17:40`: the end has its date only if that is another. */
export function timeSpan(from: string, to: string): string {
  const [start, end] = [dateTime(from), dateTime(to)];
  if (start === end) return start;
  return `${start} to ${end.slice(0, 10) === start.slice(0, 10) ? end.slice(11) : end}`;
}

/** `31 Jan 2027` for `2027-01-31`, and likewise for a month or a year. */
export function spokenDate(name: string): string {
  const [year, month, day] = name.split('-');
  return [day && Number(day), month && MONTHS[Number(month) - 1], year].filter(Boolean).join(' ');
}

/** `31 Jan 2027`, in local time. */
export function spokenDay(at: string | number): string {
  return spokenDate(dateTime(at).slice(0, 10));
}

export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone || 'UTC';
}
