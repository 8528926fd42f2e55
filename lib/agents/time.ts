const USUAL_TIME = /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** An agent's time in the one form that records hold, which sorts as text; undefined if it is not a time. */
export function timeOf(at: string | number | undefined): string | undefined {
  if (at === undefined || (typeof at === 'string' && USUAL_TIME.test(at))) return at;
  const time = new Date(at);
  const year = time.getUTCFullYear();
  return year >= 1970 && year <= 9999 ? time.toISOString() : undefined;
}
