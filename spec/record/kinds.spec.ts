import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { cases } from '../agents/cases.ts';
import { readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { textsOf, withdrawnOf } from '../support/texts.ts';

// What a true record is, for every agent. A log has `id`, `prompt`, `reply` and `save`, and a method for each further
// thing that its agent's transcripts can say. A spec runs for the agents whose log has the method that it needs.

const LOGS = cases.flatMap(({ logs = {} }) => Object.entries(logs));

function forLogsWith(method, promise, check) {
  for (const [agent, Log] of LOGS.filter(([, { prototype }]) => method in prototype)) {
    test(`${agent}: ${promise}`, async () => {
      using project = sandbox();
      const log = new Log(project);
      const imported = async () => {
        log.save();
        await importSessions(project.repository, log.needsPath && { path: log.path });
        return readSession(project, log.id);
      };
      await check({ project, log, imported });
    });
  }
}

forLogsWith('takeBack', 'a turn that was taken back is kept, marked, paid for and never resumed', async (given) => {
  const { project, log, imported } = given;
  log.prompt('Add a table').reply('Added.').prompt('Drop every index').reply('Dropped.');
  const before = await imported();
  log.takeBack(1).prompt('Add a column').reply('Added.');

  const session = await imported();
  assert.equal([withdrawnOf(session), session.summary.turns], [['Drop every index'], 3]);
  assert.is(session.summary.tokens.output, 1.5 * before.summary.tokens.output);
  assert.match((await project.libra(['session', 'show', log.id])).stdout, /Turn 2 \(withdrawn\)[^]*Drop every index/);
  for (const format of ['md', 'html']) {
    const { stdout } = await project.libra(['session', 'export', log.id, '--format', format]);
    assert.equal(stdout.match(/Turn \d \(withdrawn\)/g), ['Turn 2 (withdrawn)']);
  }
  const resumed = project.read((await project.json('session', 'resume', log.id, '--agent', 'claude-code')).transcript);
  assert.match(resumed, /Add a table[^]*Add a column/);
  assert.not.match(resumed, /Drop/);
});

forLogsWith('takeBack', 'turns can be taken back again and again, as far as the first', async ({ log, imported }) => {
  log.prompt('One').reply('Done.').prompt('Two').reply('Done.').takeBack(1).prompt('Three').reply('Done.');
  assert.equal(withdrawnOf(await imported()), ['Two']);
  log.takeBack(1).prompt('Four').reply('Done.');
  assert.equal(withdrawnOf(await imported()), ['Two', 'Three']);
  log.takeBack(2).prompt('Five').reply('Done.');
  assert.equal(withdrawnOf(await imported()), ['One', 'Two', 'Three', 'Four']);
});

forLogsWith('prompt', 'the title is the first prompt that says something', async ({ log, imported }) => {
  log.prompt('hi').reply('Hello.');
  assert.is((await imported()).summary.title, 'hi');
  log.prompt('Implement the following plan:\n\n# Plan: Cache the prices\n\n## Context').reply('Done.');
  assert.is((await imported()).summary.title, 'Cache the prices');
});

forLogsWith('name', 'the latest name is the title, here and in the stored summary', async (given) => {
  const { project, log, imported } = given;
  log.prompt('Fix the build').reply('Fixed.').name('billing');
  assert.is((await imported()).summary.title, 'billing');
  log.prompt('Now the tests').reply('Fixed.').name('billing-tests');
  const { summary } = await imported();
  const stored = JSON.parse(project.git('show', `refs/libra/traces/${summary.agent}/${log.id}:summary.json`));
  assert.equal([summary.title, stored.title], ['billing-tests', 'billing-tests']);
});

forLogsWith('linkPullRequest', 'a pull request is kept, once', async ({ log, imported }) => {
  const url = 'https://example.com/team/app/pull/7';
  log.prompt('Open a pull request').reply('Opened.').linkPullRequest(url).linkPullRequest(url);
  const { summary, events } = await imported();
  assert.equal([summary.pull_requests, textsOf({ events }, 'pull-request')], [[url], [url]]);
});

forLogsWith('wrappedPrompt', 'a prompt is kept without what was put around it', async ({ log, imported }) => {
  log.wrappedPrompt('Rename the module').reply('Renamed.');
  assert.equal(textsOf(await imported(), 'prompt'), ['Rename the module']);
});

forLogsWith('typedCommand', 'a shell command that the person typed is kept', async ({ log, imported }) => {
  log.prompt('Fix the build').reply('Fixed.').typedCommand('git status --short');
  assert.match(JSON.stringify((await imported()).events), 'git status --short');
});

forLogsWith('subagentResult', "a subagent's result is a readable notice", async ({ log, imported }) => {
  log.prompt('Look around').reply('Started.').subagentResult('There are three files.').reply('Three.');
  const { summary, events } = await imported();
  assert.is(summary.turns, 1);
  assert.match(textsOf({ events }, 'notice').join('|'), /^(?:a1[ a-z]*: )?There are three files\.$/);
});

forLogsWith('orphan', 'a subagent whose session is missing has its task as its title', async ({ log, imported }) => {
  log.orphan('Find the slow query');
  const { title, turns, housekeeping } = (await imported()).summary;
  assert.equal([title, turns, housekeeping], ['Find the slow query', 0, undefined]);
});

forLogsWith('housekeeping', 'housekeeping is left out of lists and counted in cost', async (given) => {
  const { project, log, imported } = given;
  log.housekeeping();
  const { tokens } = (await imported()).summary;
  const { sessions, total } = await project.json('session', 'list');
  assert.equal([sessions, total], [[], 0]);
  assert.ok(tokens.output > 0);
  assert.equal((await project.json('stats')).totals.tokens, tokens);
});

forLogsWith('name', 'a name that is given after the last turn is imported', async ({ log, imported }) => {
  log.prompt('Fix the build').reply('Fixed.');
  await imported();
  log.name('billing');
  assert.is((await imported()).summary.title, 'billing');
});

forLogsWith('unknownRecord', 'status says when much of a transcript is not understood', async (given) => {
  const { project, log, imported } = given;
  const misread = async () => (await project.json('status')).agents.flatMap(({ not_understood }) => not_understood);
  log.prompt('Fix the build').reply('Fixed.').unknownRecord();
  await imported();
  assert.equal(await misread(), []);

  log.unknownRecord().unknownRecord();
  await imported();
  assert.is((await misread())[0].path, log.path);
  assert.match((await project.libra(['status'])).stdout, /not understood[^]*3\s+records/);
});

forLogsWith('unknownRecord', 'a file that gave nothing is not up to date, and a stray is no failure', async (given) => {
  const { project, log } = given;
  log.unknownRecord().save();
  project.write(`${project.home}/plugin/log.jsonl`, '{"level":"info"}\n');
  for (let run = 0; run < 2; run++) {
    const { unchanged, failed } = await importSessions(project.repository, { path: project.home });
    assert.equal([unchanged, failed.map(({ path }) => path)], [0, [log.path]]);
  }
});

test.run();
