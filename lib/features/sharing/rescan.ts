import { isDeepStrictEqual } from 'node:util';
import type { Commit, TreeEntry } from '../../git/tree.ts';
import { isPlainFile, SUMMARY_FILE } from '../../store/layout.ts';
import type { Manifest, TraceStore } from '../../store/trace-store.ts';
import { nextGeneration, withChanges, type PlannedCommit } from '../../capture/planned-commit.ts';
import { distinctiveValues, findRemoved } from './text/fingerprints.ts';
import { redactLike } from './text/redact-like.ts';
import { parseLines, readLines, type SegmentLine } from '../../store/segment-line.ts';
import { isToolCall, recordOf, type RedactionRules } from './text/rules.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { AgentTraceEvent } from '../../model/event.ts';

/** A session's next generation, without the secrets that today's rules find. */
export interface RewritePlan {
  readonly commit: PlannedCommit;
  /** How many records lose something. None do if the secret was only in an earlier commit's summary or message. */
  readonly records: number;
  readonly removed: readonly string[];
}

/** The fields of a summary that libra computes, and that so hold no captured text. */
const COMPUTED_FIELD = /^(?:v|id|agent|generation|state|started_at|last_event_at|turns|tool_calls|tokens)$/;

/**
 * Scans all that `commits` of a session hold beyond `base`: records, summaries, messages and any other file.
 * With a finding, it plans the rewrite of the whole session.
 */
export async function rescan(
  store: TraceStore,
  today: RedactionRules,
  manifest: Manifest,
  commits: readonly Commit[],
  base?: Manifest,
): Promise<RewritePlan | undefined> {
  const shared = new Set(base?.segments);
  const [old, added] = [[] as string[], [] as string[]];
  for (const oid of manifest.segments) (shared.has(oid) ? old : added).push(oid);
  const addedLines = await readLines(store, manifest, added);
  const lines = addedLines.flat();
  const isScrubbed = manifest.summary.generation > 1;
  const rules = today.removing(isScrubbed ? findRemoved(store.repository, manifest, lines) : []);

  const readOld = (): Promise<SegmentLine[][]> => readLines(store, manifest, old);
  const oldLines = isScrubbed || hasLoneOutput(lines) ? await readOld() : undefined;
  const context = oldLines?.flat() ?? [];
  const returned = isScrubbed ? reintroducedValues(lines, context) : [];
  const changes = rules.changes(manifest, lines, context);
  const isClean =
    changes.size + returned.length === 0 && !(await historyHasSecret(store, rules, manifest, commits, shared));
  if (isClean) return undefined;

  const all = [...(oldLines ?? (await readOld())), ...addedLines];
  const whole = old.length === 0 ? changes : rules.removing(returned).changes(manifest, all.flat());
  const segments = withChanges([...old, ...added], all, (line) => whole.get(line) ?? line);
  const removed = new Set<string>();
  for (const [before, after] of whole) redactLike([after], removed)(before);
  const commit = { generation: nextGeneration(manifest), parents: [], segments };
  return { commit, records: whole.size, removed: distinctiveValues(removed) };
}

/** Whether a tool's output is here without its input, which may name a guarded file and so must be read too. */
function hasLoneOutput(lines: readonly SegmentLine[]): boolean {
  const calls = lines.filter(isToolCall).map(recordOf);
  const withInput = new Set(calls.filter(({ tool }) => tool?.input !== undefined).map(({ id }) => id));
  return calls.some(({ id, tool }) => tool?.output !== undefined && !withInput.has(id));
}

/** The values that a scrub took out and `lines` hold again, as when a transcript is read anew with a branch's name. */
function reintroducedValues(lines: readonly SegmentLine[], scrubbed: readonly SegmentLine[]): string[] {
  const removed = new Set<string>();
  const likeScrubbed = redactLike(scrubbed.map(withoutBodies), removed);
  for (const line of lines) likeScrubbed(withoutBodies(line));
  return distinctiveValues(removed);
}

/** Bodies need no check, since a seal never stores one with fewer markers than the stored one has. */
function withoutBodies(line: SegmentLine): SegmentLine {
  return line.fields ? { text: line.text, fields: { ...line.fields, text: undefined, tool: undefined } } : line;
}

async function historyHasSecret(
  store: TraceStore,
  rules: RedactionRules,
  manifest: Manifest,
  commits: readonly Commit[],
  shared: ReadonlySet<string>,
): Promise<boolean> {
  const seen = new Set([...shared, ...manifest.segments]);
  for (const commit of commits) {
    const message = commit.message.replace(`${manifest.agent}: `, '').trimEnd();
    if (rules.redactor.text(message) !== message) return true;
    for (const file of await store.tree(manifest, commit.tree)) {
      if (seen.has(file.oid)) continue;
      seen.add(file.oid);
      if (!isPlainFile(file) || (await fileHasSecret(store, rules, manifest, file))) return true;
    }
  }
  return false;
}

async function fileHasSecret(
  store: TraceStore,
  rules: RedactionRules,
  manifest: Manifest,
  file: TreeEntry,
): Promise<boolean> {
  const blob = await store.blob(manifest, file.oid);
  const text = blob.toString();
  const summary = file.path === SUMMARY_FILE ? tryParseJson(text) : undefined;
  if (!isObject(summary)) {
    // Junk is too slow to scan, so it counts as a finding, and the rewrite leaves it behind.
    const lines = parseLines(blob);
    return !lines || rules.changes(manifest, lines).size > 0 || rules.redactor.text(text) !== text;
  }
  const captured = Object.fromEntries(Object.entries(summary).filter(([name]) => !COMPUTED_FIELD.test(name)));
  return !isDeepStrictEqual(rules.redactor.event(captured as unknown as AgentTraceEvent), captured);
}
