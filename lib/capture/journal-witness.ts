import { usesReftable, type Repository } from '../git/repository.ts';
import { tryGit } from '../git/run.ts';
import type { AgentTraceEvent, GitContext, RedactedEvent } from '../model/event.ts';
import type { Redactor } from '../redact/redactor.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import type { Ledger } from './ledger/ledger.ts';

/** Reads a session's journal into its ledger, and gives what the ledger did not have. */
export function admitJournal(
  entries: readonly JournalEntry[],
  ledger: Ledger,
  redactor: Redactor,
  git: GitContext,
): RedactedEvent[] {
  return entries
    .flatMap(({ records }) => records)
    .flatMap((record) => ledger.admit(redactor.event(withGit(record, git, ledger))) ?? []);
}

function withGit(record: AgentTraceEvent, git: GitContext, ledger: Ledger): AgentTraceEvent {
  return record.git && !ledger.knows(record.id) ? { ...record, git: { ...git, ...record.git } } : record;
}

/** The branch and commit where a hook could not read them without starting git. */
export async function headBehindHooks(repository: Repository): Promise<GitContext> {
  if (!usesReftable(repository)) return {};
  const ask = async (name: string, ...args: string[]): Promise<GitContext> => {
    const { status, stdout } = await tryGit(repository, args);
    return status === 0 ? { [name]: stdout.toString().trim() } : {};
  };
  const [branch, head] = await Promise.all([
    ask('branch', 'symbolic-ref', '--quiet', '--short', 'HEAD'),
    ask('head', 'rev-parse', '--quiet', '--verify', 'HEAD'),
  ]);
  return { ...branch, ...head };
}
