import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agents } from '../../lib/agents/registry.ts';
import { catchUp } from '../../lib/capture/catch-up.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { listWatched } from '../../lib/capture/watch.ts';
import { findUnrecorded } from '../../lib/features/health/unrecorded.ts';
import { readFailures } from '../../lib/store/failures.ts';
import { stemOf } from '../../lib/store/layout.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { storedIds } from '../import/support.ts';
import { hookReaders, journal, now, readSession, seal } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';

// Capture must work for a source that is nothing like an appended file of lines.

/** A made-up agent that keeps all its sessions in one JSON file, and rewrites it whole. `using` unregisters it. */
class Notebook {
  sessions = {};
  /** The id of the session, for each read. */
  reads = [];
  /** What each message counts for against a read's budget. */
  messageBytes = 100;
  isLocked = false;

  constructor(project) {
    this.project = project;
    this.path = join(project.home, 'notebook.json');
    agents.push({
      name: 'notebook',
      provider: 'notebook',
      transcripts: async () => this.source,
    });
    hookReaders.set('notebook', (kind, { id }) => ({ sessionId: id, transcripts: [this.path], drafts: [{ kind }] }));
  }

  [Symbol.dispose]() {
    agents.pop();
  }

  source = {
    locate: () => [this.path],
    isCandidate: (path) => path.endsWith('notebook.json'),
    versionOf: (path) => statSync(path, { bigint: true, throwIfNoEntry: false })?.mtimeNs.toString(),
    list: async (path) =>
      Object.entries(JSON.parse(await readFile(path, 'utf8'))).map(([sessionId, { cwd, messages }]) => ({
        path,
        sessionId,
        cwd,
        size: messages.length * this.messageBytes,
        modifiedAt: Date.parse(messages.at(-1).at),
      })),
    hasChanged: ({ modifiedAt }, cursor) => Date.parse(cursor) !== modifiedAt,
    // The cursor is the time of the last message that was read.
    read: async ({ path, sessionId, cursor, budget }, take) => {
      if (this.isLocked) throw new Error('the notebook is locked');
      this.reads.push(sessionId);
      const session = JSON.parse(await readFile(path, 'utf8'))[sessionId];
      if (!session) return undefined;
      const unread = session.messages.filter(({ at }) => at > (cursor ?? ''));
      const taken = unread.slice(0, Math.ceil(budget / this.messageBytes));
      for (const message of taken) take({ ...message, id: `${message.kind}:${message.at}` }, session.cwd);
      const bytes = taken.length * this.messageBytes;
      return { cursor: taken.at(-1)?.at ?? cursor, bytes, skipped: 0, hasMore: taken.length < unread.length };
    },
  };

  /** Adds a message to each of these sessions. The pauses outlast the lag of the clock that files get times from. */
  async say(ids, text, { kind = 'prompt', cwd = this.project.dir } = {}) {
    await sleep(20);
    for (const id of ids) (this.sessions[id] ??= { cwd, messages: [] }).messages.push({ kind, text, at: now() });
    this.project.write(this.path, JSON.stringify(this.sessions));
    await sleep(20);
  }

  async stop(id) {
    journal(this.project, 'notebook', 'stop', { id });
    await seal(this.project, 'notebook', id);
  }

  async texts(id) {
    return (await readSession(this.project, id)).events.flatMap(({ text }) => text ?? []);
  }

  async missed() {
    using store = new TraceStore(this.project.repository);
    const { missed } = await findUnrecorded(store, [], new Map([['notebook', 0]]), true);
    return missed.map(({ id }) => id);
  }

  async catchUp() {
    using store = new TraceStore(this.project.repository);
    await catchUp(store, { wait: false });
  }
}

test("import takes this project's sessions from a shared file, and then reads only the one that changed", async () => {
  using project = sandbox();
  using notebook = new Notebook(project);
  await notebook.say(['one', 'two'], 'First');
  await notebook.say(['foreign'], 'Elsewhere', { cwd: '/another/project' });
  assert.is((await importSessions(project.repository)).imported, 2);

  notebook.reads.length = 0;
  await notebook.say(['two'], 'Second');
  const { imported, unchanged } = await importSessions(project.repository);

  assert.equal([imported, unchanged, notebook.reads, storedIds(project)], [1, 1, ['two'], ['one', 'two']]);
  assert.equal([await notebook.texts('one'), await notebook.texts('two')], [['First'], ['First', 'Second']]);
  assert.is((await importSessions(project.repository, { path: project.home })).imported, 1);
  assert.equal(await notebook.texts('foreign'), ['Elsewhere']);
});

test('a session that is larger than the budget is sealed in several reads', async () => {
  using project = sandbox();
  using notebook = new Notebook(project);
  notebook.messageBytes = 10 * 2 ** 20;
  for (const text of ['a', 'b', 'c']) await notebook.say(['long'], text);

  await notebook.stop('long');

  assert.equal([notebook.reads.length, await notebook.texts('long')], [3, ['a', 'b', 'c']]);
});

test('what is written after the last hook is caught up, and a locked source is tried again', async () => {
  using project = sandbox();
  using notebook = new Notebook(project);
  await notebook.say(['live'], 'Go');
  await notebook.stop('live');
  await notebook.catchUp();
  assert.equal(notebook.reads, ['live']);

  await notebook.say(['live'], 'Late', { kind: 'reply' });
  notebook.isLocked = true;
  await notebook.catchUp();
  assert.is(readFailures(project.repository)[0].message, 'the notebook is locked');
  notebook.isLocked = false;

  assert.equal(await notebook.texts('live'), ['Go', 'Late']);
});

test('status finds what is unread in a shared file, however many old sessions it holds', async () => {
  using project = sandbox();
  using notebook = new Notebook(project);
  await notebook.say(
    Array.from({ length: 52 }, (_, index) => `s${index}`),
    'Old',
  );
  await notebook.say(['foreign'], 'Elsewhere', { cwd: '/another/project' });
  await importSessions(project.repository);
  await notebook.say(['s1'], 'Thinking', { kind: 'reasoning' });
  assert.equal(await notebook.missed(), []);

  await notebook.say(['s0', 'new'], 'Unseen');

  assert.equal(await notebook.missed(), ['new', 's0']);
});

test('a damaged deduplicator state, or a watch with no versions, keeps its cursor and loses nothing', async () => {
  using project = sandbox();
  using notebook = new Notebook(project);
  await notebook.say(['live'], 'Go');
  await notebook.stop('live');
  const edit = (folder, change) => {
    const path = join(project.repository.libraDir, folder, stemOf({ agent: 'notebook', id: 'live' }));
    project.write(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }));
  };
  edit('progress', { ledger: { outlines: [null] } });
  edit('watched', { versions: undefined, sizes: { [notebook.path]: 1 } });
  // Reading from the start would store this as a new event.
  notebook.sessions.live.messages[0].kind = 'notice';
  await notebook.say(['live'], 'Late', { kind: 'reply' });

  assert.equal(await notebook.texts('live'), ['Go', 'Late']);
  assert.ok(listWatched(project.repository)[0].versions[notebook.path]);
});

test.run();
