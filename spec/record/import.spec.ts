import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { source } from '../../lib/agents/claude-code/transcript.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { labelledTexts } from '../support/texts.ts';
import { ClaudeLog } from './claude-code.ts';

/** Imports with a reader that has no version, and that makes other drafts of each right one. */
async function importAsOlderReader(project, misread) {
  const real = { ...source };
  const read = (request, take) => real.read(request, (draft, cwd) => misread(draft).map((one) => take(one, cwd)));
  Object.assign(source, { reader: undefined, read });
  await importSessions(project.repository).finally(() => Object.assign(source, real));
}

const withKind = (draft, kind) => ({ ...draft, kind, id: draft.id.replace(/^\w+/, kind) });

test('after an upgrade, import mends a session and doubles nothing', async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('Lost').reply('One.').prompt('Wrapped').subagentResult('Machine');
  log.prompt('Typed').reply('Hidden').save();
  const misreadings = {
    Lost: () => [],
    Wrapped: (draft) => [{ ...draft, text: '<ide>Wrapped</ide>' }],
    Machine: (draft) => [withKind(draft, 'prompt')],
    Typed: (draft) => [withKind(draft, 'notice')],
    Hidden: (draft) => [{ ...draft, text: '[REDACTED:known]' }],
  };
  await importAsOlderReader(project, (draft) => misreadings[draft.text]?.(draft) ?? [draft]);

  assert.is((await importSessions(project.repository)).imported, 1);
  const session = await readSession(project, log.id);
  const mended = ['prompt Lost', 'reply One.', 'prompt Wrapped', 'notice Machine', 'prompt Typed'];
  assert.equal(labelledTexts(session), [...mended, 'reply [REDACTED:known]']);
  assert.equal([session.summary.turns, session.summary.tokens.output], [3, 10]);

  project.write(`.git/libra/progress/claude-code~${log.id}`, '');
  assert.is((await importSessions(project.repository)).imported, 0);
});

test('mending stores only what differs, and a call keeps its place and time', async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('Build').shell('make', 'right').shell('ls', 'same').save();
  const misread = (draft) => ({ ...draft, tool: { ...draft.tool, output: 'wrong' } });
  await importAsOlderReader(project, (draft) => [draft.tool?.output === 'right' ? misread(draft) : draft]);
  const placesOf = ({ events }) => events.map(({ id, at, ended_at, seq }) => [id, at, ended_at, seq]);
  const before = await readSession(project, log.id);
  await importSessions(project.repository);

  assert.equal(placesOf(await readSession(project, log.id)), placesOf(before));
  const ref = `refs/libra/traces/claude-code/${log.id}`;
  const added = project.git('diff', `${ref}^`, ref, '--', '*.jsonl').match(/(?<=^\+)\{.*/gm);
  assert.equal(
    added.map((line) => JSON.parse(line).tool.output),
    ['right'],
  );
});

test('a newer reader can retract an event, and stores nothing for one that the session lacks', async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('Real').reply('Imagined').save();
  await importAsOlderReader(project, (draft) => [draft]);
  const real = { ...source };
  source.read = (request, take) =>
    real.read(request, (draft) => {
      if (draft.kind !== 'prompt')
        for (const id of [draft.id, 'never-stored']) take({ id, at: draft.at, kind: 'retracted' });
    });
  await importSessions(project.repository).finally(() => Object.assign(source, real));

  const session = await readSession(project, log.id);
  assert.equal([labelledTexts(session), session.summary.tokens.output], [['prompt Real'], 0]);
  assert.not.match(project.everythingStored(), 'never-stored');
});

test('an import from elsewhere is nobody’s until --as says whose it is', async () => {
  using project = sandbox();
  const own = new ClaudeLog(project).prompt('Mine').reply('Done.').save();
  const path = `${project.home}/theirs/log.jsonl`;
  const theirs = new ClaudeLog(project).prompt('Theirs').reply('Done.').save(path);
  const summaryOf = async ({ id }) => (await readSession(project, id)).summary;
  await project.json('import', '--path', project.home);
  assert.match((await summaryOf(own)).author, project.git('config', 'user.email'));
  const before = await summaryOf(theirs);
  assert.is(before.author, null);

  for (const author of ['Web team <web@example.com>', 'API team <api@example.com>']) {
    assert.is((await project.json('import', '--path', path, '--as', author)).imported, 1);
    assert.is((await project.json('import', '--path', path, '--as', author)).imported, 0);
    assert.equal(await summaryOf(theirs), { ...before, author });
  }
  const { status, stderr } = await project.libra(['import', '--as', 'web']);
  assert.equal([status, stderr.includes('NAME <EMAIL>')], [129, true]);
});

test.run();
