/** The path of a URI as the system names it. Editors write a Windows drive as `/c:/`. */
export function systemPathOf(uriPath: string): string {
  return uriPath.replace(/^\/(?=[a-z]:)/i, '');
}
