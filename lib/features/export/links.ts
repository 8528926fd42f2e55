/** Whether a link in captured text may be followed. Any other could run script, or lead into the reader's own files. */
export function isWebLink(url: string): boolean {
  return /^(?:https?:\/\/|mailto:)/i.test(url);
}
