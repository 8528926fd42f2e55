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

export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone || 'UTC';
}
