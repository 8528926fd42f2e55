// A short, scripted history for the demo and the README. It goes through the real hooks, as Claude Code's would.
import { ClaudeSession } from './claude-session.ts';

const QUEUED = `import { queue } from './queue.js';

export async function charge(gateway, order) {
  try {
    return await gateway.charge(order);
  } catch {
    queue.push(order);
  }
}
`;

const IN_PLACE = `export async function charge(gateway, order, tries = 3) {
  const request = { ...order, idempotencyKey: order.id };
  try {
    return await gateway.charge(request);
  } catch (error) {
    if (tries === 1) throw error;
    return charge(gateway, order, tries - 1);
  }
}
`;

const TEST = `import assert from 'node:assert';
import { test } from 'node:test';
import { charge } from './charge.js';

test('a retry repeats the key', async () => {
  const keys = [];
  const gateway = { charge: async ({ idempotencyKey }) => assert(keys.push(idempotencyKey) > 1) };
  await charge(gateway, { id: 'order-7' });
  assert.deepEqual(keys, ['order-7', 'order-7']);
});
`;

/** Plays two sessions, and leaves the second one's work on a branch. Gives that session. */
export async function playStory(project) {
  const sessionOf = (start) => new ClaudeSession(project, { id: `${start}-0000-4000-8000-000000000000`, built: true });
  project.write('package.json', '{ "type": "module" }\n');
  project.commit('Use modules');

  await sessionOf('9c41e07a').play(
    'Keep the orders that fail while the gateway is down',
    async (turn) => {
      await turn.write('src/queue.js', 'export const queue = [];\n');
      await turn.write('src/charge.js', QUEUED);
    },
    'A failed charge now goes on a queue, and is sent again later.',
  );
  project.commit('Queue failed charges');

  project.git('switch', '--quiet', '--create', 'charge-once');
  const session = sessionOf('5d1b5ed3');
  await session.play(
    'Some customers were charged twice. Find out why',
    (turn) => turn.shell('cat src/charge.js'),
    'The retry queue replays charges that timed out but went through. Shall I drop the queue, and retry in place with an idempotency key?',
  );
  await session.play(
    'yes',
    async (turn) => {
      await turn.write('src/charge.js', IN_PLACE);
      await turn.write('src/charge.test.js', TEST);
      await turn.shell('rm src/queue.js');
      await turn.shell('node --test');
    },
    'Every try now sends the order id as its key, so the gateway charges once.',
  );
  project.commit('Charge each order once');
  return session;
}
