import { posix } from 'node:path';
import type { SessionEvent } from '../../model/timeline.ts';
import { mayBeSamePath } from '../keys.ts';
import { parsePatch, sideOf } from '../patch.ts';
import type { Act, Passage } from './evidence.ts';
import { replacement } from './passage.ts';
import { gitArguments, literalWrites, type ShellCommand } from './shell.ts';

// A turn's patch holds every change to the work tree, whoever made it. Only a change that one of the agent's
// commands can be shown to have made counts as evidence.

export interface ShellCall extends Act {
  readonly end: number;
  readonly commands: readonly ShellCommand[];
}

export interface CommandChange {
  readonly call: ShellCall;
  readonly path: string;
  readonly passage: Passage;
}

/** A tool's hook runs in the background, and may start after the tool has. */
const HOOK_LAG_MS = 250;

/** Commands that put someone else's lines in the work tree. */
const GIT_BRINGS =
  /^(?:pull|merge|rebase|checkout|switch|restore|reset|stash|cherry-pick|revert|am|apply|mv|submodule)$/;
const BRINGS = /^(?:cp|mv|rsync|tar|unzip|curl|wget|gh|jj|libra)$/;
/** Commands that change no file unless their output is sent to one. */
const HARMLESS =
  /^(?:cd|pwd|ls|cat|head|tail|[ef]?grep|rg|wc|nl|diff|echo|printf|sleep|true|test|\[|which|mkdir|rm|touch|chmod|git|sed|awk|sort|for|while|done|fi|\})$/;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|php|deno|bun|(?:ba|z)?sh|ed|ex)$/;

/** The hunks of a checkpoint's patch that one of `calls` made. */
export function commandChanges(checkpoint: SessionEvent, calls: readonly ShellCall[]): CommandChange[] {
  const [from, to] = [Date.parse(checkpoint.started_at ?? ''), Date.parse(checkpoint.at)];
  const during = calls.filter(({ at }) => from <= at && at <= to);
  if (during.length === 0) return [];
  const times = new Map(Object.entries(checkpoint.changed_at ?? {}));
  return parsePatch(checkpoint.text ?? '').flatMap(({ path, hunks }) => {
    const call = causeOf(path, Date.parse(times.get(path) ?? ''), during);
    if (!call) return [];
    return hunks.map((hunk) => ({ call, path, passage: replacement(sideOf(hunk, 'before'), sideOf(hunk, 'after')) }));
  });
}

/** The call that ran when the file last changed or, where that time is not known, the last one that edits it by name. */
function causeOf(path: string, changedAt: number, calls: readonly ShellCall[]): ShellCall | undefined {
  const editor = calls.findLast(({ commands }) => commands.some((command) => edits(command, path)));
  const running = calls.filter(({ at, end }) => at - HOOK_LAG_MS <= changedAt && changedAt <= end + 1);
  if (Number.isNaN(changedAt) || (editor && running.includes(editor))) return editor;
  if (calls.some(({ commands }) => commands.some(brings))) return undefined;
  return (
    running.findLast(({ commands }) => commands.some(mayWriteAnything)) ?? (running.length > 0 ? editor : undefined)
  );
}

function edits(command: ShellCommand, path: string): boolean {
  const [program = '', ...args] = command.words;
  const isFile = (word: string): boolean => mayBeSamePath(posix.normalize(word), path);
  // What a command spells out is evidence already, and anything else in the file is not its doing.
  if (literalWrites(command).some(({ text }) => !/[$`%]/.test(text))) return false;
  if (command.outputs.some((output) => isFile(output.path))) return !/^(?:git|curl)$/.test(program) && !isCopy(command);
  if (program === 'tee' || editsInPlace(command)) return args.some(isFile);
  const script = [...args.filter((arg) => /[\s(]/.test(arg)), command.heredoc ?? ''].join('\n');
  return (
    INTERPRETER.test(posix.basename(program)) && script.includes(posix.basename(path)) && /write|append|>/i.test(script)
  );
}

function isCopy({ words: [program], heredoc }: ShellCommand): boolean {
  return program === 'cat' && heredoc === undefined;
}

function editsInPlace({ words: [program = '', ...args] }: ShellCommand): boolean {
  return /^(?:g?sed|perl|g?awk)$/.test(program) && args.some((arg) => /^(?:-[a-zA-Z0]*i|--in-place)/.test(arg));
}

function brings(command: ShellCommand): boolean {
  const [subcommand = '', ...args] = gitArguments(command);
  const onlyBranches = args.length === 2 && /^-[bc]$/.test(args[0] ?? '');
  return (GIT_BRINGS.test(subcommand) && !onlyBranches) || BRINGS.test(command.words[0] ?? '');
}

/** A program of the project's, such as a generator, or a command whose targets the shell works out. */
function mayWriteAnything(command: ShellCommand): boolean {
  const isComputed = (word: string): boolean => /[$*?{]/.test(word);
  if (command.outputs.some(({ path }) => isComputed(path))) return true;
  return editsInPlace(command) || !HARMLESS.test(command.words[0] ?? '');
}
