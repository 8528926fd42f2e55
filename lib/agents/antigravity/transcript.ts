import { jsonlSource } from '../jsonl/source.ts';
import { isKnown, isStep, readStep } from './steps.ts';

export const source = jsonlSource({
  reader: 1,

  // Early versions write it after the stop, and no hook ends a session.
  lagMs: 3000,

  // Only the folder that it is in names its conversation.
  identify({ path, head }) {
    const sessionId = /([^\\/]+)[\\/](?:\.system_generated[\\/]logs[\\/])?[^\\/]+$/.exec(path)?.[1];
    return sessionId !== undefined && head.some(isStep) ? { sessionId } : undefined;
  },

  // Nothing in a transcript says which project it is from.
  locate: () => [],

  isKnown,
  read: readStep,
});
