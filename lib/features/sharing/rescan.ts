import { isDeepStrictEqual } from 'node:util';
import type { Commit, TreeEntry } from '../../git/tree.ts';
import { isPlainFile, SUMMARY_FILE } from '../../store/layout.ts';
import type { Manifest, TraceStore } from '../../store/trace-store.ts';
import { nextGeneration, putSegment, type PlannedCommit } from '../../capture/planned-commit.ts';
import { distinctiveValues, findRemoved } from './text/fingerprints.ts';
import { redactLike } from './text/redact-like.ts';
import { lineOf, parseLines, readSegmentLines, type SegmentLine } from '../../store/segment-line.ts';
import { isToolCall, recordOf, type RedactionRules } from './text/rules.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { AgentTraceEvent, SessionKey } from '../../model/event.ts';

/** A session's next generation, without the secrets that today's rules find. */
export interface RewritePlan {
  readonly commit: PlannedCommit;
  /** How many records lose something. None do if the secret was only in an earlier commit's summary or message. */
  readonly records: number;
  readonly removed: readonly string[];
}

/** The fields of a summary that libra computes, and that so hold no captured text. */
const COMPUTED_FIELD = /^(?:v|id|agent|generation|state|started_at|last_event_at|turns|tool_calls|tokens)$/;

export interface ScanContext {
  readonly store: TraceStore;
  readonly rules: RedactionRules;
  /** No object is written, so the plan cannot be committed. */
  readonly dryRun: boolean;
}

/**
 * Scans all that `commits` of a session hold beyond the segments in `trusted`: records, summaries, messages and any
 * other file. With a finding, it plans the rewrite of the whole session. It holds one segment's records at a time.
 * What a scrub took out of the session or its `relatives` counts as a finding too.
 */
export async function rescan(
  { store, rules: today, dryRun }: ScanContext,
  manifest: Manifest,
  commits: readonly Commit[],
  trusted: ReadonlySet<string> = new Set(),
  relatives: readonly SessionKey[] = [],
): Promise<RewritePlan | undefined> {
  const [old, added] = [[] as string[], [] as string[]];
  for (const oid of manifest.segments) (trusted.has(oid) ? old : added).push(oid);
  const mayRepeat = manifest.summary.generation > 1 || relatives.length > 0;
  const returned = mayRepeat ? await returnedValues(store, manifest, added, old, relatives) : [];
  const rules = today.removing(returned);
  const [rewritten, removed] = [new Map<string, string>(), new Set<string>()];
  let records = 0;
  let context: SegmentLine[] | undefined;
  const scan = async (segments: readonly string[]): Promise<void> => {
    for (const oid of segments) {
      const lines = await readSegmentLines(store, manifest, oid);
      if (manifest.segments.length > 1 && hasLoneOutput(lines))
        context ??= await readOutlines(store, manifest, manifest.segments);
      const changes = rules.changes(manifest, lines, context);
      if (changes.size === 0) continue;
      for (const [before, after] of changes) redactLike([after], removed)(before);
      records += changes.size;
      const redacted = lines.map((line) => changes.get(line) ?? line);
      if (!dryRun) rewritten.set(oid, await putSegment(store, redacted));
    }
  };

  await scan(added);
  if (records === 0 && !(await historyHasSecret(store, rules, manifest, commits, trusted))) return undefined;
  await scan(old);
  const segments = manifest.segments.map((oid) => rewritten.get(oid) ?? oid);
  const commit = { generation: nextGeneration(manifest), parents: [], segments };
  return { commit, records, removed: distinctiveValues(removed) };
}

/** Whether a tool's output is here without its input, which may name a guarded file and so must be read too. */
function hasLoneOutput(lines: readonly SegmentLine[]): boolean {
  const calls = lines.filter(isToolCall).map(recordOf);
  const withInput = new Set(calls.filter(({ tool }) => tool?.input !== undefined).map(({ id }) => id));
  return calls.some(({ id, tool }) => tool?.output !== undefined && !withInput.has(id));
}

/** The records of these segments without their texts and outputs, which are nearly all of their size. */
async function readOutlines(
  store: TraceStore,
  session: SessionKey,
  segments: readonly string[],
): Promise<SegmentLine[]> {
  const outlines: SegmentLine[] = [];
  for (const oid of segments) {
    for (const { fields } of await readSegmentLines(store, session, oid)) {
      const tool = isObject(fields?.tool) ? { ...fields.tool, output: undefined } : undefined;
      if (fields) outlines.push(lineOf({ ...fields, text: undefined, tool }));
    }
  }
  return outlines;
}

/**
 * The values that a scrub took out and the `added` segments hold again: those that this clone remembers, and those
 * that show against the `old` records, as when a transcript is read anew with a branch's name.
 */
async function returnedValues(
  store: TraceStore,
  manifest: Manifest,
  added: readonly string[],
  old: readonly string[],
  relatives: readonly SessionKey[],
): Promise<string[]> {
  const [remembered, shown] = [new Set<string>(), new Set<string>()];
  const likeScrubbed = redactLike((await readOutlines(store, manifest, old)).map(withoutBodies), shown);
  for (const oid of added) {
    const lines = await readSegmentLines(store, manifest, oid);
    for (const session of [manifest, ...relatives])
      for (const value of findRemoved(store.repository, session, lines)) remembered.add(value);
    for (const line of lines) likeScrubbed(withoutBodies(line));
  }
  return [...remembered, ...distinctiveValues(shown)];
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
  trusted: ReadonlySet<string>,
): Promise<boolean> {
  const seen = new Set([...trusted, ...manifest.segments]);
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
