/** `text` without the credentials of any URL in it. */
export function withoutCredentials(text: string): string {
  return text.replaceAll(/(?<!ssh:)\/\/[^/\s]*@/g, '//');
}
