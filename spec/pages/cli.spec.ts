import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { store } from '../stats/support.ts';
import { jsonLines } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';
import { CONTROL, ordinarySession, sessionOf, HOSTILE } from './support.ts';

const EXPORT = ['agent', 'session', 'export'];

test('every format is safe to print, and JSONL loses nothing by it', async () => {
  using project = sandbox();
  const hostile = sessionOf(HOSTILE);
  await store(project, hostile);
  const printed = {};
  for (const format of ['md', 'html', 'jsonl']) {
    printed[format] = (await project.libra([...EXPORT, 'host', '--format', format])).stdout;
    assert.match(printed[format], 'window.ran');
    assert.not.match(printed[format], CONTROL);
  }
  assert.equal(jsonLines(printed.jsonl), JSON.parse(JSON.stringify(hostile.events)));
});

test("a file's name chooses the format, and is taken from the current folder", async () => {
  using project = sandbox();
  await store(project, ordinarySession());
  project.write('docs/README.md', '');
  const { format, path } = await project.at('docs').json(...EXPORT, 'ord', '-o', 'new/session.HTML');
  assert.equal([format, path], ['html', project.path('docs/new/session.HTML')]);
  assert.match(project.read(path), /^<!doctype html>.*<title>Retry failed uploads<\/title>/);
});

test('the report has the totals of stats, and is a page even with no sessions', async () => {
  using project = sandbox();
  assert.is((await project.json('agent', 'report', '-o', 'report.html')).totals.sessions, 0);
  assert.match(project.read('report.html'), 'libra import');
  await store(project, ordinarySession());
  const { totals, groups } = await project.json('agent', 'report', '-o', 'report.html');
  const stats = await project.json('agent', 'stats');
  assert.equal([totals, groups], [stats.totals, stats.groups]);
  assert.match(project.read('report.html'), 'src/upload.ts');
});

test('a mistake gets its cause and the next step', async () => {
  using project = sandbox();
  await store(project, ordinarySession());
  for (const [args, status, message] of [
    [[...EXPORT, 'ord', '--format', 'pdf'], 129, /cannot be "pdf"\nhint: Use one of: md, html, jsonl/],
    [[...EXPORT, 'ord', '-o', '.'], 128, /cannot write .*\nhint: Give -o the name of a file/],
    [['agent', 'report'], 129, /hint: Run `libra report -o report.html`/],
  ]) {
    const result = await project.libra(args);
    assert.equal([result.status, result.stdout], [status, '']);
    assert.match(result.stderr, message);
  }
});

test.run();
