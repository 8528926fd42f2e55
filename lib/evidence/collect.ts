import { posix } from 'node:path';
import type { SessionEvent } from '../model/timeline.ts';
import type { ToolEdit } from '../model/tool-view.ts';
import { hasRun, type Call, type Step, type Turn } from '../model/turn.ts';
import { groupBy } from '../support/collections.ts';
import { mayBeSamePath, movedFrom } from './keys.ts';
import { MARK, type Act, type CommitCall, type Evidence, type Stretch, type Write } from './evidence.ts';
import { keeping, replacement, rewrite, swapsOf } from './stretch.ts';
import { commandsOf, gitArguments, literalWrites } from '../text/shell.ts';
import { SeenText } from './seen-text.ts';
import { commandChanges, withoutOlderLines, type ShellCall } from './turn-patch.ts';

const COMMIT_TEXT_LENGTH = 2000;

/** What a session wrote and committed. */
export function collectEvidence(turns: readonly Turn[]): Evidence {
  const collector = new Collector();
  for (const { steps } of turns) for (const step of steps) collector.add(step);
  const writes = [...groupBy(collector.writes, ({ turn }) => turn).values()].flatMap(withMoves);
  return { writes, commits: collector.commits };
}

class Collector {
  writes: Write[] = [];
  readonly commits: CommitCall[] = [];
  readonly #seen = new SeenText();
  readonly #calls: ShellCall[] = [];
  readonly #editedAt = new Map<string, number>();
  #model: string | null = null;

  add(step: Step): void {
    const { event } = step;
    if (event.subagent === undefined) this.#model = event.model ?? this.#model;
    // A call with no result may have been refused.
    if (step.tool && step.tool.output !== undefined) this.#addCall(step);
    if (event.kind === 'checkpoint') this.#addPatch(event);
  }

  #addPatch(checkpoint: SessionEvent): void {
    this.writes = withoutOlderLines(checkpoint, this.writes);
    for (const { call: shell, path, stretch } of commandChanges(checkpoint, this.#calls, this.#editedAt)) {
      const { call, at, turn, model } = shell;
      const seen = new Set(this.#seen.before(at, path).flat());
      this.#addWrite(
        { call, at, turn, model },
        path,
        'turn',
        keeping(stretch, (key) => seen.has(key)),
      );
    }
  }

  #addCall({ event, tool, view: { action, subject, edits } }: Call): void {
    const act = { call: event.id, at: Date.parse(event.at), turn: event.turn, model: event.model ?? this.#model };
    const end = Date.parse(event.ended_at ?? event.at);
    if (action === 'shell' && hasRun(tool)) this.#addShell(act, subject, tool.output ?? '', end);
    if (tool.failed) return;
    if (action === 'read') this.#seen.read(act.at, pathOf(subject, event.files), tool.output ?? '');
    for (const edit of edits) {
      const path = pathOf(edit.path, event.files);
      this.#addEdit(act, path, edit);
      this.#editedAt.set(path, end);
    }
  }

  #addEdit(act: Act, path: string, { before, after, everywhere }: ToolEdit): void {
    if (after === undefined) return;
    const text = path.endsWith('.ipynb') && before === undefined ? asNotebookSource(after) : after;
    const stretch = before
      ? { ...replacement(before, text), swaps: swapsOf(before, text), everywhere }
      : rewrite(this.#seen.before(Infinity, path), text);
    this.#addWrite(act, path, 'edit', stretch);
    this.#seen.read(act.at, path, text);
  }

  #addShell(act: Act, script: string, output: string, end: number): void {
    const commands = commandsOf(script);
    this.#calls.push({ ...act, end, commands });
    for (const { path: written, text, appends } of commands.flatMap(literalWrites)) {
      const path = pathOf(written);
      this.#addWrite(act, path, 'shell', rewrite(appends ? [] : this.#seen.before(Infinity, path), text));
      this.#seen.read(act.at, path, text);
    }
    if (commands.some((command) => gitArguments(command)[0] === 'commit')) {
      this.commits.push({
        ...act,
        end,
        text: [script, output].map((text) => text.slice(0, COMMIT_TEXT_LENGTH)).join('\n'),
      });
    }
    this.#seen.printed(
      act.at,
      commands.flatMap(({ words }) => words),
      output,
    );
  }

  #addWrite(act: Act, path: string, via: Write['via'], stretch: Stretch): void {
    if (stretch.marks.includes(MARK.written) || stretch.removed.length > 0)
      this.writes.push({ ...act, path, via, ...stretch });
  }
}

/** The repository-relative form of a path, if the event has one. */
function pathOf(written: string, files: readonly string[] = []): string {
  const path = posix.normalize(written.replaceAll('\\', '/'));
  return files.find((file) => file === path) ?? files.find((file) => mayBeSamePath(file, path)) ?? path;
}

/** A notebook holds each line of a cell as a JSON string. */
function asNotebookSource(text: string): string {
  if (text.includes('"nbformat"')) return text;
  return text
    .split(/(?<=\n)/)
    .map((line) => JSON.stringify(line))
    .join('\n');
}

/** Marks the lines that one turn took out of one place and put in another. */
function withMoves(writes: readonly Write[]): Write[] {
  const own = new Set<string>();
  const taken = writes.map(({ path, keys, marks, removed }) => {
    // Removing lines that this turn itself wrote is not a move.
    const others = removed.filter((key) => !own.has(`${path}\n${key}`));
    for (const [index, key] of keys.entries()) if (marks[index] === MARK.written) own.add(`${path}\n${key}`);
    return others;
  });
  const findMoved = movedFrom(taken);
  return writes.map((write) => {
    const moved = findMoved(write.keys);
    return {
      ...write,
      marks: write.marks.replaceAll(MARK.written, (mark, i: number) => (moved[i] ? MARK.moved : mark)),
    };
  });
}
