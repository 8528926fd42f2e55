import type { Draft } from './agent.ts';

/** The draft of a prompt, a reply or the like at a place in a transcript; none if its text is blank. */
export function said(kind: string, place: string, text: string | undefined): Draft[] {
  return text?.trim() ? [{ id: `${kind}:${place}`, kind, text }] : [];
}
