/** Whether `written` may be meant as `key`: one holds the other, or they differ by two letters at most, in any order. */
export function isMistakeFor(key: string, written: string): boolean {
  const [meant, typed] = [key.toLowerCase(), written.toLowerCase()];
  if (typed.includes(meant) || meant.includes(typed)) return true;
  let missing = meant;
  for (const letter of typed) missing = missing.replace(letter, '');
  const extra = typed.length - (meant.length - missing.length);
  return missing.length + extra <= 2;
}
