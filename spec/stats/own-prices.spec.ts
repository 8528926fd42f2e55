import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeLog } from '../record/claude-code.ts';
import { sandbox } from '../support/sandbox.ts';
import { OPUS, OPUS_COST, prompt, session, store, usage } from './support.ts';

test("the repository's prices take effect at once, in stats and in an export", async () => {
  using project = sandbox();
  await store(project, session('s', [prompt('Go'), usage(), usage({ model: 'home-made-20260101' })]));
  const costWith = async (prices) => {
    project.write('.libra.json', JSON.stringify({ prices }));
    const { cost_usd, unpriced_models } = (await project.json('stats')).totals;
    return [cost_usd, unpriced_models];
  };
  const free = { input: 0, output: 0 };

  assert.equal(await costWith({}), [OPUS_COST, ['home-made-20260101']]);
  assert.equal(await costWith({ 'home-made': free }), [OPUS_COST, []]);
  assert.equal(await costWith({ [OPUS]: free, 'home-made': { input: 1000, output: 5000, cache_read: 0 } }), [2.4, []]);
  assert.match((await project.libra(['session', 'export', 's'])).stdout, '$2.40');

  project.write('.libra.json', JSON.stringify({ prices: { cheap: { input: 1 } } }));
  assert.match((await project.libra(['stats'])).stderr, /prices\.cheap\.output\s+is\s+missing/);
});

test("Claude Code's running total prices a model that the table lacks, and the calls after it", async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('One').reply('Done.');
  const modelUsage = { 'brand-new[1m]': { inputTokens: 10, outputTokens: 5, costUSD: 0.25 } };
  log.records.push({ type: 'cost-state', sessionId: log.id, modelUsage });
  for (const { message } of log.prompt('Two').reply('Done.').records) if (message?.model) message.model = 'brand-new';
  log.save();
  await project.json('import');

  assert.is((await project.json('stats')).totals.cost_usd, 0.5);
});

test.run();
