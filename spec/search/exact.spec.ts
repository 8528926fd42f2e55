import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { renderMatches } from '../../lib/cli/commands/search/search-view.ts';
import { screenOf } from '../../lib/cli/text/screen.ts';
import { widthOf } from '../../lib/cli/text/width.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { patternOf } from '../../lib/features/search/pattern.ts';
import { search } from '../../lib/features/search/search.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { journal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { keepClaudeSession } from '../import/support.ts';

async function history() {
  const project = sandbox();
  keepClaudeSession(project, 'march', {
    at: '2026-03-01',
    build: (say) => [
      say.prompt('Hello'),
      say.prompt('Why does the Retry loop spin?'),
      ...say.tool('Bash', { command: 'grep "retry" C:\\src' }, 'no retry here'),
      ...say.tool('Read', { file_path: project.path('src/api.ts') }, 'function retry() {}'),
      say.reply('The RETRY has no delay. Größe ПРИВЕТ 日本語 \x1b]0;title\x07'),
    ],
  });
  keepClaudeSession(project, 'april', { at: '2026-04-01', build: (say) => [say.prompt('Add a retry limit')] });
  await importSessions(project.repository);
  return project;
}

async function find(project, { regex, ...query }) {
  using sessions = await Sessions.open(project.repository);
  return await search(
    sessions,
    { kinds: [], limit: Infinity, perSession: Infinity, ...query },
    regex ? 'regex' : 'exact',
  );
}

const places = ({ matches }) =>
  matches.map(({ session_id, turn, kind, field }) => `${session_id} ${turn} ${kind} ${field}`);
const RETRIES = [
  'april 1 prompt text',
  'march 2 prompt text',
  'march 2 tool-use input',
  'march 2 tool-use output',
  'march 2 reply text',
];

test('finds prompts, replies, commands and output in any case, and leads to the turn', async () => {
  using project = await history();

  assert.equal(places(await project.json('agent', 'search', '--exact', 'retry')), RETRIES);
  const { stdout, stderr } = await project.libra(['agent', 'search', '--exact', 'retry', 'loop']);
  assert.is(stdout, 'march\tturn 2\tprompt\tWhy does the Retry loop spin?\n');
  assert.match(stderr, 'libra session show march --turn 2');
  const { events } = await project.json('agent', 'session', 'show', 'march', '--turn', '2');
  assert.is(events[0].text, 'Why does the Retry loop spin?');
});

test('filters, limits and patterns narrow the matches', async () => {
  using project = await history();
  const cases = [
    [{ kinds: ['prompt', 'reply'] }, [0, 1, 4]],
    [{ kinds: ['command'] }, [2]],
    [{ agent: 'codex' }, []],
    [{ file: 'src' }, [1, 2, 3, 4]],
    [{ file: 'src/api' }, []],
    [{ stem: 'claude-code~april' }, [0]],
    [{ since: '2026-03-01T00:00:05.000Z' }, [0, 4]],
    [{ until: '2026-03-01T00:00:02.000Z' }, [1]],
    [{ perSession: 2 }, [0, 1, 4]],
    [{ limit: 1 }, [0]],
    [{ text: '"retry" c:\\src' }, [2]],
    [{ text: 'привет 日本' }, [4]],
    [{ text: 'retry.limit' }, []],
    [{ text: 'retry (loop|limit)|^function', regex: true }, [0, 1, 3]],
    [{ text: 'session_id' }, []],
  ];
  for (const [query, expected] of cases) {
    const result = await find(project, Object.assign({ text: 'retry' }, query));
    assert.equal(
      places(result),
      expected.map((index) => RETRIES[index]),
      JSON.stringify(query),
    );
    assert.is(result.truncated, 'limit' in query || 'perSession' in query);
  }
  assert.throws(() => patternOf('(', true), /is not a regular expression/);
});

test('session list --file takes a path from where the user stands', async () => {
  using project = await history();
  project.write('src/other.ts', '');
  const { sessions } = await project.at('src').json('agent', 'session', 'list', '--file', 'api.ts');
  assert.equal(
    sessions.map(({ id }) => id),
    ['march'],
  );
  assert.is((await project.libra(['agent', 'session', 'list', '--file', '../outside'])).status, 129);
});

test('a search follows a session that grows', async () => {
  using project = await history();
  const session = new ClaudeSession(project);
  for (const turn of [1, 2]) {
    await session.play('fresh words');
    assert.is((await find(project, { text: 'fresh' })).matches.length, turn);
  }
  const call = { tool_name: 'Bash', tool_input: { command: 'fresh start' }, tool_use_id: 'unsealed' };
  journal(project, 'claude', 'tool-use', session.payload(call));
  assert.is((await find(project, { text: 'fresh' })).matches.length, 3);
});

test('on a terminal a match is highlighted, fits the width, and escapes stay text', async () => {
  using project = await history();
  const result = await find(project, { text: 'größe' });
  const render = (columns, paint) =>
    renderMatches(result, { idLength: () => 8 }, 'exact', { ...screenOf({ isTTY: true, columns }, {}), paint });

  const wide = render(120, (style, text) => (style === 'red' ? `[${text}]` : text));
  assert.match(wide, 'no delay. [Größe] ПРИВЕТ 日本語 ␛]0;title␇');
  assert.match((await find(project, { text: 'delay' })).matches[0].snippet, 'no delay. Größe ПРИВЕТ 日本語');
  const narrow = render(50, (_, text) => text);
  assert.match(narrow, 'Größe');
  assert.ok(narrow.split('\n').every((line) => widthOf(line) <= 50));
});

test('the filters never hide a match', () => {
  const letters = ['ab', 'AB', 'abc', 'c', 'é', 'É', '日', ' ', '.', '|', '1', '{', '\n', '"', '\\'];
  const syntax = [
    'ab',
    'abc',
    'c',
    'É',
    '.',
    '\\.',
    '\\|',
    '\\x61',
    '\\d',
    '[a|)]',
    '(',
    '(?!',
    ')',
    '|',
    '?',
    '*',
    '+',
    '{0,2}',
    '{',
  ];
  const joined = (parts, maxLength) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((list) => list.join(''));
  const query = fc.oneof(
    fc.tuple(joined(letters, 3), fc.constant(false)),
    fc.tuple(joined(syntax, 6), fc.constant(true)),
  );
  const property = fc.property(joined(letters, 40), query, (text, [source, isRegex]) => {
    let pattern;
    try {
      pattern = patternOf(source, isRegex);
    } catch {
      fc.pre(false);
    }
    const inAsciiCase = (any) => any.replaceAll(/[A-Z]/g, (letter) => letter.toLowerCase());
    const isRead = pattern.needles.some((needle) => inAsciiCase(JSON.stringify(text)).includes(inAsciiCase(needle)));
    assert.ok(isRead || !pattern.exact.test(text));
  });
  fc.assert(property, { seed: 6, numRuns: 4000 });
});

test.run();
