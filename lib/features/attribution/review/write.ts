import { hasCode } from '../../../model/errors.ts';
import type { Links } from '../../../pages/links.ts';
import { renderPage, type Page } from '../../../pages/page.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { openInputs } from '../inputs.ts';
import { creditsOf } from '../report.ts';
import { findCommit } from '../revisions.ts';
import { shownPatches } from '../shown-files.ts';
import { explainCommit } from '../why.ts';
import { reviewMarkdown } from './markdown.ts';
import { commitPage, reviewPage } from './page.ts';
import { resolveRange } from './range.ts';
import { readReview } from './read.ts';
import type { Review } from './review.ts';

/** Reviews a range, a branch or a commit, and writes that up. */
export async function writeReview(
  sessions: Sessions,
  name: string | undefined,
  format: 'md' | 'html',
): Promise<{ review: Review; content: string }> {
  if (format === 'html') {
    const { review, page } = await readReviewPage(sessions, name);
    return { review, content: renderPage(page).toString() };
  }
  const inputs = await openInputs(sessions);
  const { review } = await readReview(sessions, inputs, await resolveRange(inputs, name));
  return { review, content: reviewMarkdown(review, sessions.idLength(review.sessions.map(({ id }) => id))) };
}

export async function canReview(sessions: Sessions, name: string): Promise<boolean> {
  try {
    await resolveRange(await openInputs(sessions), name);
    return true;
  } catch (error) {
    if (hasCode(error, 'not-found', 'too-large')) return false;
    throw error;
  }
}

export async function readReviewPage(
  sessions: Sessions,
  name: string | undefined,
  links?: Links,
): Promise<{ review: Review; page: Page }> {
  const inputs = await openInputs(sessions);
  const { review, whole } = await readReview(sessions, inputs, await resolveRange(inputs, name));
  const idLength = sessions.idLength(review.sessions.map(({ id }) => id));
  return {
    review,
    page: reviewPage(review, whole, await shownPatches(inputs, whole.commit), { idLength, links }, name),
  };
}

export async function readCommitPage(sessions: Sessions, name: string, links: Links): Promise<Page> {
  const inputs = await openInputs(sessions);
  const commit = await findCommit(inputs, name, 'The latest commits are listed under Branches.');
  const [changes, patches] = await Promise.all([inputs.commitReader.changes([commit]), shownPatches(inputs, commit)]);
  const explanation = await explainCommit(inputs, commit, changes.get(commit.oid) ?? []);
  const idLength = sessions.idLength([...new Set(creditsOf(explanation).map(({ act }) => act.session.id))]);
  return commitPage(explanation, patches, { idLength, links });
}
