import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { searchRanked } from '../../lib/features/search/ranked.ts';
import { search } from '../../lib/features/search/search.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { keepClaudeSession } from '../import/support.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

/** One session for each entry, a day apart. A string is a session of one prompt. */
async function history(sessions) {
  const project = sandbox();
  for (const [index, [id, build]] of Object.entries(sessions).entries()) {
    const at = new Date(Date.UTC(2026, 2, 1 + index)).toISOString();
    keepClaudeSession(project, id, { at, build: typeof build === 'string' ? (say) => [say.prompt(build)] : build });
  }
  await importSessions(project.repository);
  return project;
}

async function find(project, text, filter) {
  using sessions = await Sessions.open(project.repository);
  return await search(sessions, { text, kinds: [], limit: 8, perSession: 1, ...filter }, 'ranked');
}

const ids = async (...args) => (await find(...args)).sessions.map(({ id }) => id).join(' ');

test('a question finds the session, its turn and its best passage', async () => {
  using project = await history({
    queue: (say) => [
      say.prompt('Tidy the uploader'),
      say.reply('Tidied.'),
      say.prompt('Do we still need it?'),
      say.reply(`${'Some other words. '.repeat(9)}I dropped the queue of retries, because the server deduplicates.`),
    ],
    other: 'Why did we add a queue for mail?',
    none: 'Why did we rename the module?',
  });
  const { stdout, stderr } = await project.libra('agent search why did we drop the retry queue?'.split(' '));
  const [first, second, ...rest] = stdout.split('\n');
  assert.match(first, /^queue\tturn 2\treply\t….*I dropped the queue of retries, because.*\tTidy the uploader$/);
  assert.equal([second.split('\t')[0], rest], ['other', ['']]);
  assert.match(stderr, 'libra session show queue --turn 2');
});

test('what was said comes first, then commands and file names, then output, however few the sessions', async () => {
  const tool = (name, input, output) => (say) => [say.prompt('Look around'), ...say.tool(name, input, output)];
  using project = await history({
    asked: 'Is the zebra ready?',
    answered: (say) => [say.prompt('Look around'), say.reply('The zebra is ready.')],
    ran: tool('Bash', { command: 'feed zebra' }, 'fed'),
    printed: tool('Bash', { command: 'feed all' }, 'zebra'),
  });
  assert.is(await ids(project, 'zebra'), 'asked answered ran printed');
  assert.is(await ids(project, 'zebra', { kinds: ['tool-use'] }), 'ran printed');
  assert.is(await ids(project, 'zebra', { since: '2026-03-02', until: '2026-03-04' }), 'answered ran');
  assert.is(await ids(project, 'zebra', { limit: 1 }), 'asked');
});

test('words match by stem, inside identifiers, without accents and in unspaced scripts', async () => {
  using project = await history({
    camel: 'Rename parseHTTPHeader',
    snake: 'Raise max_open_files',
    accent: 'Le café est fermé'.normalize('NFD'),
    chinese: '请修复数据库连接超时的问题',
    japanese: 'ログイン画面のバグを直してください'.normalize('NFD'),
    korean: '로그인 화면을 고쳐 주세요',
    phrase: 'Keep the rate limit',
    apart: 'Limit the rate',
  });
  for (const [text, expected, marked] of [
    ['renaming', 'camel', 'Rename'],
    ['http headers', 'camel', 'HTTPHeader'],
    ['parsehttpheader', 'camel', 'parseHTTPHeader'],
    ['maxOpenFiles', 'snake', 'max_open_files'],
    ['café', 'accent', 'café'],
    ['cafe', 'accent', 'café'],
    ['为什么连接会超时', 'chinese', '连接'],
    ['バグ', 'japanese', 'バグ'],
    ['화면', 'korean', '화면'],
    ['"rate limit"', 'phrase', 'rate limit'],
    ['rename "rate limits"', 'phrase', 'rate limit'],
    ['rate limit', 'phrase apart', 'rate limit'],
  ]) {
    assert.is(await ids(project, text), expected, text);
    const [{ snippet, highlight }] = (await find(project, text)).matches;
    assert.is(snippet.slice(...highlight), marked, text);
  }
});

test('a highlight ends where the word does, also within a name', async () => {
  using project = await history({ names: (say) => [say.prompt('Rename HookNameSessionCompacted and PELICANS')] });
  for (const [text, marked] of Object.entries({ hooks: 'Hook', pelican: 'PELICANS' })) {
    const [{ snippet, highlight }] = (await find(project, text)).matches;
    assert.is(snippet.slice(...highlight), marked);
  }
});

test('text that is not ranked is still found when nothing else matches', async () => {
  const log = `${'line\n'.repeat(500)}E_QUOTA_7\n${'line\n'.repeat(500)}`;
  using project = await history({ log: (say) => [say.prompt('Deploy'), ...say.tool('Bash', { command: 'up' }, log)] });
  assert.is(await ids(project, 'E_QUOTA_7'), 'log');
});

test("a fork's copy appears once, and an agent's own queries not at all", async () => {
  let original;
  using project = await history({
    original: (say) => (original = [say.prompt('Choose a pelican'), say.reply('A brown one.')]),
    fork: (say) => [...original.map((record) => ({ ...record, sessionId: 'fork' })), say.prompt('Now a heron')],
    asker: (say) => [
      say.prompt('What do we know?'),
      ...say.tool('Bash', { command: 'cd src && npx libra search pelican walrus' }, 'original\tChoose a pelican'),
      ...say.tool('mcp__libra__search', { query: 'pelican walrus' }, 'Choose a pelican'),
    ],
  });
  assert.equal(
    [
      await ids(project, 'pelican'),
      await ids(project, 'elica'),
      await ids(project, 'heron'),
      await ids(project, 'walrus'),
    ],
    ['original', 'original', 'fork', ''],
  );
});

test('a session that grows or is forgotten leaves no stale words', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project, { id: 'grows' });
  for (const total of [1, 2]) {
    await session.play('A quokka again');
    assert.is((await find(project, 'quokka')).sessions[0].total, total);
  }
  const cache = project.path('.git/libra/cache');
  const indexed = () =>
    readdirSync(cache)
      .map((name) => readFileSync(join(cache, name), 'latin1'))
      .join('');
  assert.match(indexed(), 'quokka');
  await project.json('agent', 'session', 'forget', 'grows', '--yes');
  assert.not.match(indexed(), 'uokka');
  assert.is(await ids(project, 'quokka'), '');
});

test('the usual output is short, and no query is taken for syntax', async () => {
  const long = `needle ${'hay'.repeat(9)} `.repeat(200);
  using project = await history(Object.fromEntries(Array.from({ length: 20 }, () => [crypto.randomUUID(), long])));
  const { stdout } = await project.libra(['agent', 'search', 'needle']);
  assert.ok(stdout.length > 2000 && stdout.length <= 4000);

  const pieces = [
    'needle',
    '"',
    '*',
    '(',
    ')',
    ' ',
    'NEAR',
    'AND',
    ':',
    '^',
    '-',
    '\\',
    '[',
    '日',
    '\0',
    '\u0301',
    '?',
  ];
  const query = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 }).map((list) => list.join(''));
  using sessions = await Sessions.open(project.repository);
  await sessions.query((database) => {
    const isAnswered = (text) => searchRanked(database, { text, kinds: [], limit: 2, perSession: 1 }).found.length <= 2;
    fc.assert(fc.property(query, isAnswered), { seed: 16, numRuns: 300 });
  });
});

test.run();
