import { posix } from 'node:path';
import { markedRules } from '../model/marker.ts';
import type { SessionEvent } from '../model/timeline.ts';
import { isFiller, keyOf, mayBeSamePath } from './keys.ts';
import { parsePatch, sideOf } from '../text/diff.ts';
import type { Act, Stretch, Write } from './evidence.ts';
import { keeping, replacement } from './stretch.ts';
import { gitArguments, literalWrites, outputsOf, removedBy, type ShellCommand } from '../text/shell.ts';

// A turn's patch holds every change to the work tree, whoever made it. Only a change that one of the agent's
// commands can be shown to have made counts as evidence.

export interface ShellCall extends Act {
  readonly end: number;
  readonly commands: readonly ShellCommand[];
}

export interface CommandChange {
  readonly call: ShellCall;
  readonly path: string;
  readonly stretch: Stretch;
}

/** Commands that put someone else's lines in the work tree. */
const GIT_COPIES_LINES = /^(?:pull|merge|rebase|checkout|switch|restore|reset|stash|cherry-pick|revert|am|apply|mv)$/;
const COPIES_LINES = /^(?:cp|mv|rsync|tar|unzip|curl|wget|gh|jj|libra)$/;
/** Commands that write no lines unless their output is sent to a file. */
const HARMLESS =
  /^(?:cd|pwd|ls|cat|head|tail|[ef]?grep|rg|wc|nl|diff|echo|printf|sleep|true|test|\[|which|mkdir|rm|touch|chmod|git|sed|awk|sort|env|read|for|done|fi|\})$/;
/** A formatter is never the cause of a change, because it also rewrites the files that a person has just edited. */
const FORMATTER = /fmt|format|lint|prettier|biome|black|ruff|rubocop|pre-commit/;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|php|deno|bun|(?:ba|z)?sh|ed|ex)$/;

/** The hunks of a checkpoint's patch that one of `calls` made. `editedAt` is when an edit tool last finished a file. */
export function commandChanges(
  checkpoint: SessionEvent,
  calls: readonly ShellCall[],
  editedAt: ReadonlyMap<string, number>,
): CommandChange[] {
  const [from, to] = [Date.parse(checkpoint.started_at ?? ''), Date.parse(checkpoint.at)];
  const during = calls.filter(({ at }) => from <= at && at <= to);
  const times = new Map(Object.entries(checkpoint.changed_at ?? {}));
  return parsePatch(during.length > 0 ? (checkpoint.text ?? '') : '').flatMap(({ path, hunks }) => {
    const changedAt = Date.parse(times.get(path) ?? '');
    const isEmptied = hunks.every((hunk) => sideOf(hunk, 'after').length === 0);
    const remover = isEmptied
      ? during.findLast(({ commands }) => commands.some((one) => removes(one, path)))
      : undefined;
    const call = remover ?? causeOf(path, changedAt > (editedAt.get(path) ?? 0) ? changedAt : undefined, during);
    if (!call) return [];
    const isForeign = foreignTo(during, path);
    return hunks.map((hunk) => {
      const stretch = replacement(sideOf(hunk, 'before').join('\n'), sideOf(hunk, 'after').join('\n'));
      return { call, path, stretch: keeping(stretch, isForeign) };
    });
  });
}

/**
 * The writes, less the lines that a checkpoint shows to be older than its turn. An agent can rewrite a file that it
 * never read with a tool, such as one attached to the prompt.
 */
export function withoutOlderLines(checkpoint: SessionEvent, writes: readonly Write[]): Write[] {
  const from = Date.parse(checkpoint.started_at ?? '');
  const lastTo = new Map(writes.filter(({ at }) => at >= from).map((write) => [write.path, write]));
  const trimmed = new Map<Write, Write>();
  for (const { path, oldPath, hunks } of parsePatch(checkpoint.text ?? '')) {
    const write = lastTo.get(path);
    if (!write || write.swaps || oldPath === undefined) continue;
    const added = new Set(
      hunks.flatMap(({ lines }) => lines.flatMap((line) => (line[0] === '+' ? keyOf(line.slice(1)) : []))),
    );
    // Filler, such as a lone brace, takes its author from the lines around it. A redacted line is never called older,
    // because the patch may be redacted differently from the tool's input.
    const isOlder = (key: string): boolean => isFiller(key) || (!added.has(key) && markedRules(key).length === 0);
    trimmed.set(write, { ...write, ...keeping(write, isOlder) });
  }
  return writes.map((write) => trimmed.get(write) ?? write);
}

/** The call that ran when the file last changed or, where that time tells nothing, the last that edits it by name. */
function causeOf(path: string, changedAt: number | undefined, calls: readonly ShellCall[]): ShellCall | undefined {
  const editor = calls.findLast(({ commands }) => commands.some((command) => edits(command, path)));
  if (changedAt === undefined) return editor;
  // A tool's hook runs in the background, so a call may be stamped after its first change.
  if (editor && changedAt <= editor.end) return editor;
  const running = calls.filter(({ at, end }) => at <= changedAt && changedAt <= end);
  if (running.length === 0) return undefined;
  if (editor || calls.some(({ commands }) => commands.some(copiesLines))) return editor;
  return running.findLast(({ commands }) => commands.some(mayWriteAnything));
}

/** Where only substitutions changed a file, a line with none of their words came from someone else. */
function foreignTo(calls: readonly ShellCall[], path: string): (key: string) => boolean {
  const editors = calls.flatMap(({ commands }) => commands.filter((command) => edits(command, path)));
  if (editors.length === 0 || !editors.every(editsInPlace)) return () => false;
  const scripts = editors.flatMap(({ words }) => words.slice(1).filter((word) => !names(word, path)));
  const words =
    scripts
      .join(' ')
      .replaceAll(/\\[nt]/g, ' ')
      .match(/[\p{L}\p{N}_]{2,}|\d/gu) ?? [];
  return (key) => !words.some((word) => key.includes(word));
}

function edits(command: ShellCommand, path: string): boolean {
  const [program = '', ...args] = command.words;
  // Text that a command spells out is counted by `literalWrites`, and the file's other changes are not from it.
  if (literalWrites(command).some(({ text }) => !/[$`%]/.test(text))) return false;
  if (outputsOf(command).some((output) => names(output.path, path)))
    return !/^(?:git|curl|cat)$/.test(program) || command.heredoc !== undefined;
  if (program === 'tee' || editsInPlace(command)) return args.some((arg) => names(arg, path));
  if (!INTERPRETER.test(posix.basename(program))) return false;
  const script = [...args.filter((arg) => /[\s(]/.test(arg)), command.heredoc ?? ''].join('\n');
  return script.includes(posix.basename(path)) && /write|append|>/i.test(script);
}

/** It names the file, or a folder that holds it. */
function removes(command: ShellCommand, path: string): boolean {
  return removedBy(command).some((word) => names(word, path) || path.startsWith(posix.join(word, '/')));
}

function names(word: string, path: string): boolean {
  return word.endsWith(posix.basename(path)) && mayBeSamePath(posix.normalize(word), path);
}

function editsInPlace({ words: [program = '', ...args] }: ShellCommand): boolean {
  return /^(?:g?sed|perl|g?awk)$/.test(program) && args.some((arg) => /^(?:-[a-zA-Z0]*i|--in-place)/.test(arg));
}

function copiesLines(command: ShellCommand): boolean {
  const [subcommand = '', ...args] = gitArguments(command);
  const onlyBranches = args.length === 2 && /^-[bc]$/.test(args[0] ?? '');
  return (GIT_COPIES_LINES.test(subcommand) && !onlyBranches) || COPIES_LINES.test(command.words[0] ?? '');
}

/** A program of the project's, such as a generator, or a command whose targets the shell works out. */
function mayWriteAnything(command: ShellCommand): boolean {
  if (editsInPlace(command) || outputsOf(command).some(({ path }) => /[$*?{]/.test(path))) return true;
  return !HARMLESS.test(command.words[0] ?? '') && !FORMATTER.test(command.words.slice(0, 3).join(' '));
}
