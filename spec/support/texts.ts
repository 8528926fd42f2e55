// What a session that `readSession` gave says, in forms that are short to compare.
import { ofKind } from './capture.ts';

export const textsOf = ({ events }, kind) => ofKind(events, kind).map(({ text }) => text);

/** Each event that has text, as `<kind> <text>`. */
export const labelledTexts = ({ events }) =>
  events.filter(({ text }) => text).map(({ kind, text }) => `${kind} ${text}`);

export const withdrawnOf = ({ turns }) => turns.filter(({ withdrawn }) => withdrawn).map(({ prompt }) => prompt.text);
