import { isDeepStrictEqual } from 'node:util';
import type { TreeEntry } from '../../git/tree.ts';
import { SUMMARY_FILE } from '../../store/layout.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { withChanges, type Draft } from './draft.ts';
import { distinctive, findRemoved } from './text/fingerprints.ts';
import { follower } from './text/follow.ts';
import { parseLines, readLines, type Line } from './text/line.ts';
import { isToolCall, recordOf, type Rules } from './text/rules.ts';
import { filesOf, isPlainFile, nextGeneration, textOf, type Commit, type Version } from './version.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { AgentTraceEvent } from '../../model/event.ts';

/** A session's next generation, without the secrets that today's rules find. */
export interface Rewrite {
  readonly draft: Draft;
  /** How many records lose something. None do if the secret was only in an earlier commit's summary or message. */
  readonly records: number;
  readonly removed: readonly string[];
}

/** What a summary holds that is no captured text. */
const COUNTED = /^(?:v|id|agent|generation|state|started_at|last_event_at|turns|tool_calls|tokens)$/;

/**
 * Scans all that `commits` of a version hold beyond `base`: records, summaries, messages and any other file.
 * With a finding, it plans the rewrite of the whole session.
 */
export async function rescan(
  store: TraceStore,
  today: Rules,
  version: Version,
  commits: readonly Commit[],
  base?: Version,
): Promise<Rewrite | undefined> {
  const shared = new Set(base?.segments);
  const [old, added] = [[] as string[], [] as string[]];
  for (const oid of version.segments) (shared.has(oid) ? old : added).push(oid);
  const addedLines = await readLines(store, version, added);
  const lines = addedLines.flat();
  const isScrubbed = version.summary.generation > 1;
  const rules = today.removing(isScrubbed ? findRemoved(store.repository, version, lines) : []);

  const readOld = (): Promise<Line[][]> => readLines(store, version, old);
  const oldLines = isScrubbed || hasLoneOutput(lines) ? await readOld() : undefined;
  const context = oldLines?.flat() ?? [];
  const returned = isScrubbed ? returnedText(lines, context) : [];
  const changes = rules.changes(version, lines, context);
  const isClean = changes.size + returned.length === 0 && !(await showsSecret(store, rules, version, commits, shared));
  if (isClean) return undefined;

  const all = [...(oldLines ?? (await readOld())), ...addedLines];
  const whole = old.length === 0 ? changes : rules.removing(returned).changes(version, all.flat());
  const segments = withChanges([...old, ...added], all, (line) => whole.get(line) ?? line);
  const removed = new Set<string>();
  for (const [before, after] of whole) follower([after], removed)(before);
  const draft = { generation: nextGeneration(version), parents: [], segments };
  return { draft, records: whole.size, removed: distinctive(removed) };
}

/** An output whose input is elsewhere, and may name a guarded file. */
function hasLoneOutput(lines: readonly Line[]): boolean {
  const calls = lines.filter(isToolCall).map(recordOf);
  const withInput = new Set(calls.filter(({ tool }) => tool?.input !== undefined).map(({ id }) => id));
  return calls.some(({ id, tool }) => tool?.output !== undefined && !withInput.has(id));
}

/** A transcript that is read again after a scrub can bring back a file's or a branch's name as it was. */
function returnedText(lines: readonly Line[], scrubbed: readonly Line[]): string[] {
  const removed = new Set<string>();
  const follow = follower(scrubbed.map(withoutBodies), removed);
  for (const line of lines) follow(withoutBodies(line));
  return distinctive(removed);
}

/** Sealing itself never stores a body that has fewer markers than the one that it holds. */
function withoutBodies(line: Line): Line {
  return line.fields ? { text: line.text, fields: { ...line.fields, text: undefined, tool: undefined } } : line;
}

async function showsSecret(
  store: TraceStore,
  rules: Rules,
  version: Version,
  commits: readonly Commit[],
  shared: ReadonlySet<string>,
): Promise<boolean> {
  const seen = new Set([...shared, ...version.segments]);
  for (const commit of commits) {
    const message = commit.message.replace(`${version.agent}: `, '').trimEnd();
    if (rules.redactor.text(message) !== message) return true;
    for (const file of await filesOf(store, version, commit)) {
      if (seen.has(file.oid)) continue;
      seen.add(file.oid);
      if (!isPlainFile(file) || (await fileShowsSecret(store, rules, version, file))) return true;
    }
  }
  return false;
}

async function fileShowsSecret(store: TraceStore, rules: Rules, version: Version, file: TreeEntry): Promise<boolean> {
  const text = await textOf(store, version, file.oid);
  const summary = file.path === SUMMARY_FILE ? tryParseJson(text) : undefined;
  if (!isObject(summary))
    return rules.changes(version, parseLines(text)).size > 0 || rules.redactor.text(text) !== text;
  const captured = Object.fromEntries(Object.entries(summary).filter(([name]) => !COUNTED.test(name)));
  return !isDeepStrictEqual(rules.redactor.event(captured as unknown as AgentTraceEvent), captured);
}
