import { readdirSync, truncateSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { localPath } from '../../lib/git/local.ts';
import { NO_TOKENS } from '../../lib/model/tokens.ts';
import { ClaudeSession, USAGE } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { prompt, session, stamped, store, TOKENS, usage } from './support.ts';

test('a captured session is priced, with cache writes kept for an hour at their own rate', async () => {
  using project = sandbox();
  const claude = new ClaudeSession(project);
  await claude.prompt('Go');
  const million = { cache_creation_input_tokens: 1e6, cache_creation: { ephemeral_1h_input_tokens: 400_000 } };
  claude.append(claude.line('assistant', 'Working.', { message: { usage: million } }));
  await claude.stop();

  const { totals, groups } = await project.json('agent', 'stats', '--by', 'author');
  assert.is(totals.tokens.cache_write, 1e6 + USAGE.cache_creation_input_tokens);
  assert.is(totals.cost_usd.toFixed(2), (0.6 * 6.25 + 0.4 * 10).toFixed(2));
  assert.equal(groups, [{ key: 'Dev <dev@example.com>', ...totals }]);
});

test('tokens that an agent did not report are unknown or left out, and are 0 only in JSON', async () => {
  using project = sandbox();
  const printed = async (line) => (await project.libra(line.split(' '))).stdout;
  await store(project, session('silent', [prompt('Go')]));
  assert.equal((await project.sessions())[0].tokens, NO_TOKENS);
  assert.match(await printed('session list'), /^silent .* unknown /m);
  assert.not.match(await printed('session show silent'), 'Tokens');
  assert.match(await printed('stats --by session'), /^silent .* - +- +- +- +unknown +unknown$/m);
  assert.match(await printed('session export silent --format md'), 'unknown tokens');
  for (const line of ['session export silent', 'report']) {
    await printed(`${line} -o page.html`);
    assert.match(project.read('page.html'), /<dt>Tokens<\/dt><dd><span[^>]*>unknown</);
  }

  await store(project, session('partial', [prompt('Go'), usage({ tokens: { ...NO_TOKENS, output: 200 } })]));
  assert.match(await printed('session show partial'), /^Tokens +200 out$/m);
});

test('the table names what has no price, and shows captured text as text', async () => {
  using project = sandbox();
  assert.match((await project.libra(['agent', 'stats'])).stdout, 'libra import');
  await store(project, session('s', [prompt('Go'), usage(), usage({ model: 'odd\x1b]0;title\x07' })]));
  assert.is(
    (await project.libra(['agent', 'stats', '--by', 'model'])).stdout,
    [
      'MODEL            SESSIONS  TURNS  TOOLS  INPUT  OUTPUT  CACHE READ  CACHE WRITE  TOKENS     COST',
      'claude-opus-4-5         1      1      0  1,000     200      10,000          400  11,600    $0.02',
      'odd␛]0;title␇           1      0      0  1,000     200      10,000          400  11,600  unknown',
      'Total                   1      1      0  2,000     400      20,000          800  23,200   $0.02+',
      '',
      'Costs are estimates at API list prices, in US dollars. No price is known for odd␛]0;title␇; a + marks a cost that leaves such tokens out.',
      '',
    ].join('\n'),
  );
  const { status, stderr } = await project.libra(['agent', 'stats', '--by', 'colour']);
  assert.is(status, 129);
  assert.match(stderr, /--by cannot be "colour"\nhint: Use one of: day,/);
});

test("filters cut within a session, and never hand an original's work to its fork", async () => {
  using project = sandbox();
  const first = stamped([prompt('One', { git: { branch: 'main' } }), usage()]);
  const later = stamped([prompt('Two', { git: { branch: 'topic' } }), usage(), usage()], '2026-03-05T10:00:00Z');
  await store(
    project,
    session('original', first),
    session('fork', [...first, ...later]),
    session('c', [usage()], 'codex'),
  );
  const calls = async (...flags) =>
    (await project.json('agent', 'stats', '--by', 'session', ...flags)).groups.map((g) => `${g.key} ${g.model_calls}`);
  assert.equal(await calls('--branch', 'main'), ['original 1']);
  assert.equal(await calls('--since', '2026-03-05T10:00:02Z'), ['fork 1']);
  assert.equal(await calls('--agent', 'codex'), ['c 1']);
});

test('figures follow the sessions as they change, and survive a torn cache', async () => {
  using project = sandbox();
  const input = async () => (await project.json('agent', 'stats')).totals.tokens.input / TOKENS.input;
  const first = stamped([usage()]);
  await store(project, session('original', first), session('fork', [...first, usage()]));
  assert.is(await input(), 2);
  await store(project, session('fork', [...first, usage(), usage()]));
  project.git('update-ref', '-d', 'refs/libra/traces/claude-code/original');
  assert.is(await input(), 3);
  const [cache] = readdirSync(localPath(project.repository, 'cache'));
  truncateSync(localPath(project.repository, 'cache', cache), 200);
  assert.is(await input(), 3);
});

test('a record that cannot be read is reported on every run, and the rest is counted', async () => {
  using project = sandbox();
  await store(project, session('torn', [usage(), usage({ v: 2 })]));
  for (const run of ['first', 'cached']) {
    const { totals, problems } = await project.json('agent', 'stats');
    assert.is(totals.model_calls, 1, run);
    assert.match(problems.join(), 'part of session torn cannot be read', run);
  }
});

test.run();
