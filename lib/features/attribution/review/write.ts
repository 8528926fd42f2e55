import type { Sessions } from '../../../sessions/sessions.ts';
import { openInputs } from '../inputs.ts';
import { reviewMarkdown } from './markdown.ts';
import { reviewPage } from './page.ts';
import { resolveRange } from './range.ts';
import { readReview } from './read.ts';
import type { Review } from './review.ts';

/** Reviews a range, a branch or a commit, and writes that up. */
export async function writeReview(
  sessions: Sessions,
  name: string | undefined,
  format: 'md' | 'html',
): Promise<{ review: Review; content: string }> {
  const inputs = await openInputs(sessions);
  const { review, whole } = await readReview(sessions, inputs, await resolveRange(inputs, name));
  const idLength = sessions.idLength(review.sessions.map(({ id }) => id));
  if (format === 'md') return { review, content: reviewMarkdown(review, idLength) };
  return { review, content: reviewPage(review, whole, await inputs.commitReader.patches(whole.commit), idLength) };
}
