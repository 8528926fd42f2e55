import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { costOf } from '../../lib/usage/prices.ts';
import { OPUS, OPUS_COST, TOKENS } from './support.ts';

const call = { at: '2026-03-02T10:00:00.000Z', tokens: TOKENS };

test("a call costs what the price package's own slower calculation says", () => {
  const count = fc.nat(150_000);
  const models = fc.constantFrom(OPUS, 'claude-opus-4-6', 'claude-sonnet-4-5-20250929', 'gpt-5.5', 'deepseek-chat');
  const times = fc.integer({ min: Date.parse('2026-01-01'), max: Date.parse('2026-06-01') });
  const usages = fc.record({ input: count, output: count, cache_read: count, cache_write: count });
  fc.assert(
    fc.property(models, times, usages, count, (model, time, tokens, long) => {
      const cache_write_1h = Math.min(long, tokens.cache_write);
      const usage = {
        input_tokens: tokens.input + tokens.cache_read + tokens.cache_write,
        output_tokens: tokens.output,
        cache_read_tokens: tokens.cache_read,
        cache_write_tokens: tokens.cache_write,
        cache_write_1h_tokens: cache_write_1h,
      };
      const expected = calcPrice(usage, model, { timestamp: new Date(time) }).total_price;
      const cost = costOf(model, { at: new Date(time).toISOString(), tokens, cache_write_1h });
      assert.ok(Math.abs(cost - expected) < 1e-9, `${cost} is not ${expected}`);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('a model is known under the names that resellers give it', () => {
  for (const model of [OPUS, `anthropic/${OPUS}`, `${OPUS}@20251101`, `global.anthropic.${OPUS}-20251101-v1:0`]) {
    assert.is(costOf(model, call), OPUS_COST, model);
  }
});

test('an unknown model, or none, has no cost', () => {
  for (const model of ['claude-opus-99', 'local/home-made', '__proto__', ''])
    assert.is(costOf(model, call), null, model);
});

test.run();
