import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

const MB = 1_000_000;

test('a transcript longer than any string, with a 20 MB line, is imported in a small heap', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  session.append(session.line('user', 'First'));
  const bookkeeping = Buffer.from(`${JSON.stringify({ type: 'api-request', body: 'x'.repeat(MB) })}\n`);
  for (let count = 0; count < 580; count++) session.append(bookkeeping);
  session.append(session.line('user', [{ type: 'tool_result', tool_use_id: 'a', content: 'word '.repeat(4 * MB) }]));
  session.append(session.line('user', 'Last'));

  const { status, stderr } = await project.libra(['agent', 'import'], {
    env: { NODE_OPTIONS: '--max-old-space-size=200' },
  });

  assert.is(status, 0, stderr);
  assert.equal(
    ofKind((await session.read()).events, 'prompt').map(({ text }) => text),
    ['First', 'Last'],
  );
});

test.run();
