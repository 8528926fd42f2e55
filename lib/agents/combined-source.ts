import type { TranscriptSource } from './source.ts';

/** For an agent whose sessions come in several forms. `own` is the form in its own folders, and the others are copies. */
export function combinedSource(own: TranscriptSource, ...others: TranscriptSource[]): TranscriptSource {
  const all = [own, ...others];
  async function firstAnswer<Answer>(ask: (source: TranscriptSource) => Promise<Answer>): Promise<Answer | undefined> {
    for (const source of all) {
      const answer = await ask(source);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }
  return {
    ...own,
    isCandidate: (path) => all.some((source) => source.isCandidate(path)),
    // A source takes another's cursor for none.
    hasChanged: (transcript, cursor) => all.every((source) => source.hasChanged(transcript, cursor)),
    list: (path, options) => firstAnswer((source) => source.list(path, options)),
    read: (request, take) => firstAnswer((source) => source.read(request, take)),
  };
}
