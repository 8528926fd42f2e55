import { titleOf } from '../../model/gist.ts';
import { isRequest, type Reason } from '../../reasons/reason.ts';
import { compareText, groupBy } from '../../support/collections.ts';
import type { BlamedLine } from './blame.ts';
import type { Act, Write } from '../../evidence/evidence.ts';
import type { Signed } from './evidence-finder.ts';
import type { Explanation } from './why.ts';

// What `blame` and `why` print, as docs/blame.md describes it.

export interface LineReport extends Pick<Reason, 'intent' | 'outcome'> {
  readonly line: number;
  readonly commit: string;
  readonly author: string;
  readonly date: string;
  readonly text: string;
  readonly session_id: string | null;
  readonly agent: string | null;
  readonly model: string | null;
  readonly turn: number | null;
  /** The start of the prompt. */
  readonly prompt: string | null;
  readonly evidence: Write['via'] | null;
}

export interface Share {
  /** The added lines that it wrote. */
  readonly lines: number;
  readonly removed: number;
  /** The lines that the commit only moved or reformatted, and that this session moved or once wrote. */
  readonly moved: number;
  readonly committed: boolean;
}

export interface TurnShare extends Share, Reason {
  readonly model: string | null;
}

export interface SessionShare extends Share {
  readonly id: string;
  readonly agent: string;
  readonly model: string | null;
  readonly title: string;
  readonly turns: readonly TurnShare[];
  /** Earlier turns that say what the work was for: the session's first request, and the one that led to `turns`. */
  readonly background: readonly Reason[];
}

export interface CommitReport {
  readonly commit: string;
  readonly subject: string;
  readonly author: string;
  readonly date: string;
  /** Without the lines that it only moved or reformatted. */
  readonly added_lines: number;
  readonly agent_lines: number;
  readonly agent_share: number;
  readonly moved_lines: number;
  readonly sessions: readonly SessionShare[];
  readonly excerpt?: Explanation['excerpt'];
}

/** One line, or the commit itself, that a call accounts for. */
export interface Credit {
  readonly kind: keyof Share;
  readonly act: Signed<Act>;
}

export function reportLine({ line, text, version, writer }: BlamedLine): LineReport {
  const { prompt, intent = null, outcome = null } = writer?.session.reasons.get(writer.turn) ?? {};
  return {
    line,
    commit: version.oid,
    author: version.author,
    date: new Date(version.authoredAt).toISOString(),
    text,
    session_id: writer?.session.id ?? null,
    agent: writer?.session.agent ?? null,
    model: writer?.model ?? null,
    turn: writer?.turn ?? null,
    prompt: prompt ? titleOf(prompt) : null,
    intent,
    outcome,
    evidence: writer?.via ?? null,
  };
}

export function reportCommit(explanation: Explanation): CommitReport {
  const { oid, subject, author, authoredAt } = explanation.commit;
  const lines = explanation.files.flatMap((file) => file.lines);
  const added = lines.filter(({ isMoved }) => !isMoved);
  const agentLines = added.filter(({ writer }) => writer).length;
  const sessions = [...groupBy(creditsOf(explanation), ({ act }) => act.session).values()].flatMap(sessionShare);
  return {
    commit: oid,
    subject,
    author,
    date: new Date(authoredAt).toISOString(),
    added_lines: added.length,
    agent_lines: agentLines,
    agent_share: agentLines / (added.length || 1),
    moved_lines: lines.length - added.length,
    sessions: sessions.sort((a, b) => byShare(a, b) || compareText(a.id, b.id)),
    excerpt: explanation.excerpt,
  };
}

export function creditsOf({ files, removers, committer }: Explanation): Credit[] {
  const credit = (kind: keyof Share, act: Signed<Act> | undefined): Credit[] => (act ? [{ kind, act }] : []);
  const lines = files.flatMap((file) => file.lines);
  // The first writer of a moved line is credited only in a commit that mostly moves lines.
  const isReshuffle = lines.filter(({ isMoved }) => isMoved).length > lines.length / 2;
  return [
    ...lines.flatMap(({ isMoved, writer, mover }) =>
      isMoved ? credit('moved', mover ?? (isReshuffle ? writer : undefined)) : credit('lines', writer),
    ),
    ...removers.flatMap((write) => credit('removed', write)),
    ...credit('committed', committer),
  ];
}

function sessionShare(credits: readonly Credit[]): SessionShare[] {
  const session = credits[0]?.act.session;
  if (!session) return [];
  const turns = Array.from(
    groupBy(credits, ({ act }) => act.turn),
    ([turn, own]) => ({
      ...(session.reasons.get(turn) ?? { turn, at: null, prompt: null, intent: null, outcome: null, thread: turn }),
      model: own[0]?.act.model ?? null,
      ...shareOf(own),
    }),
  );
  const { id, agent, title } = session;
  const [main] = turns.toSorted(byShare);
  const first = [...session.reasons.values()].find(isRequest)?.turn;
  const earlier = [...new Set([first, main?.thread])].filter((number) => !turns.some(({ turn }) => turn === number));
  const background = earlier
    .flatMap((number) => session.reasons.get(number ?? -1) ?? [])
    .filter(({ turn }) => turn < (main?.turn ?? 0));
  return [
    {
      id,
      agent,
      model: main?.model ?? null,
      title,
      ...shareOf(credits),
      background,
      turns: turns.sort((a, b) => a.turn - b.turn),
    },
  ];
}

function shareOf(credits: readonly Credit[]): Share {
  const count = (wanted: keyof Share): number => credits.filter(({ kind }) => kind === wanted).length;
  return { lines: count('lines'), removed: count('removed'), moved: count('moved'), committed: count('committed') > 0 };
}

function byShare(a: Share, b: Share): number {
  return b.lines - a.lines || b.removed - a.removed || Number(b.committed) - Number(a.committed) || b.moved - a.moved;
}
