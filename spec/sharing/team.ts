import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { summaryOf, tallyOf } from '../../lib/model/tally.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { forget } from '../../lib/features/sharing/forget.ts';
import { pull } from '../../lib/features/sharing/pull.ts';
import { push } from '../../lib/features/sharing/push.ts';
import { scrub } from '../../lib/features/sharing/scrub.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { journal, readSession, seal } from '../support/capture.ts';
import { Project, sandbox } from '../support/sandbox.ts';

export const refOf = (id) => `refs/libra/traces/claude-code/${id}`;

/** A clone whose commands run in this process, which is much quicker than the built command. */
export class Clone extends Project {
  /** Records one prompt. Gives false if the session is forgotten here. */
  async say(id, prompt) {
    journal(this, 'claude', 'prompt', { session_id: id, prompt, prompt_id: crypto.randomUUID(), cwd: this.dir });
    return !(await seal(this, 'claude-code', id)).forgotten;
  }

  async prompts(id) {
    const { events } = await readSession(this, id);
    return events.filter(({ kind }) => kind === 'prompt').map(({ text }) => text);
  }

  push(options = {}) {
    return push(this.repository, { cwd: this.dir, ...options });
  }

  pull(options = {}) {
    return pull(this.repository, { cwd: this.dir, ...options });
  }

  /** Adds patterns to this clone's settings alone. */
  rules(...patterns) {
    this.patterns = [...(this.patterns ?? []), ...patterns];
    this.write('.libra.json', JSON.stringify({ redaction: { patterns: this.patterns } }));
  }

  scrub(...patterns) {
    if (patterns.length > 0) this.rules(...patterns);
    return scrub(this.repository);
  }

  async forget(id) {
    using store = new TraceStore(this.repository);
    await forget(store, [{ agent: 'claude-code', id }]);
  }

  open() {
    return Sessions.open(this.repository);
  }

  traces() {
    return this.git('for-each-ref', '--format=%(objectname) %(refname)', 'refs/libra');
  }

  feed(input, ...args) {
    const result = spawnSync('git', args, {
      cwd: this.dir,
      env: this.env,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
    if (result.status !== 0) throw new Error(`git ${args.join(' ')}: ${result.stderr}`);
    return result.stdout.trimEnd();
  }

  /** The content of every object that a ref or a reflog reaches. */
  reachable() {
    return this.feed(
      this.git('rev-list', '--objects', '--no-object-names', '--all', '--reflog'),
      'cat-file',
      '--batch',
    );
  }

  /** Writes sessions as another program might. Each is `{ id, records, files, summary }`, all but the id optional. */
  plant(...sessions) {
    const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const stream = sessions
      .flat()
      .map(({ id, records = [record(id, 'hello')], files, summary, parent, ref = refOf(id) }) => {
        const tree = {
          'summary.json': JSON.stringify({
            ...summaryOf({ agent: 'claude-code', id }, 1, tallyOf(records)),
            ...summary,
          }),
          'planted.jsonl': records.map((line) => `${JSON.stringify(line)}\n`).join(''),
          ...files,
        };
        const entries = Object.entries(tree).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
        const from = parent ? `from ${parent}\n` : '';
        return `commit ${ref}\ncommitter Dev <dev@example.com> 1 +0000\n${data('planted')}${from}${entries.join('')}`;
      });
    this.feed(stream.join(''), 'fast-import', '--quiet', '--force');
  }
}

export function record(session, text, fields = {}) {
  const place = { v: 1, id: `prompt:${crypto.randomUUID()}`, session_id: session, agent: 'claude-code' };
  return { ...place, at: '2026-01-01T00:00:00.000Z', kind: 'prompt', source: 'transcript', text, ...fields };
}

/** A bare remote and clones `a` and `b` of it, which `using` removes. `init` adds flags to each `git init`. */
export function team({ init = [], env = {} } = {}) {
  const box = sandbox({ commit: false, env });
  const make = (name, ...flags) => {
    const clone = new Clone(box.path('..', name), box.env);
    mkdirSync(clone.dir);
    clone.git('init', '--quiet', '--template=', ...init, ...flags);
    return clone;
  };
  const remote = make('remote.git', '--bare');
  const join = (name, url = remote.dir) => {
    const clone = make(name);
    clone.git('remote', 'add', 'origin', url);
    return clone;
  };
  return { box, remote, make, join, a: join('a'), b: join('b'), [Symbol.dispose]: box[Symbol.dispose] };
}

export const changes = ({ sessions }) => sessions.map(({ id, change }) => `${id} ${change}`).sort();
