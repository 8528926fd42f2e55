import { partPlayer, pluginPlayer } from '../opencode-play.ts';

export { tools } from '../opencode-play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'hello',
  failed: ['read'],
  tokens: { input: 280, output: 80, cache_read: 120, cache_write: 0 },
};

export const play = pluginPlayer('opencode');

export const playCalls = partPlayer('opencode');
