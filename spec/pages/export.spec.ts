import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { contained } from '../../lib/features/export/contain.ts';
import { diffsOfEdits } from '../../lib/features/export/diff.ts';
import { sessionMarkdown } from '../../lib/features/export/markdown.ts';
import { storyOf as storyWith } from '../../lib/features/export/story.ts';
import { sessionPage } from '../../lib/features/export/page/page.ts';
import { renderPage } from '../../lib/pages/page.ts';
import { totalsOfTurns } from '../../lib/usage/items.ts';
import { prompt, reply, session, tool } from '../stats/support.ts';
import { CONTROL, ordinarySession, sessionOf, TRICKS } from './support.ts';

const storyOf = (stored) => storyWith(stored, { files: [], commits: [], totals: totalsOfTurns([stored]) });

const viewer = new MarkdownIt({ html: true });
viewer.validateLink = () => true;

const PUNCTUATION = '\n,\n,\n,`,\\,<,>,[,],(,),!,#,-,=,|,*,_, ,\t,    ,~~~,``,[a]: ,> ,1. ,<b>,x,<https:'.split(',');
const texts = fc
  .array(fc.constantFrom(...TRICKS, ...PUNCTUATION), { minLength: 1, maxLength: 12 })
  .map((pieces) => pieces.join(''));
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

test('no captured text changes the structure of the Markdown', () => {
  fc.assert(
    fc.property(texts, (text) => {
      const markdown = String(sessionMarkdown(storyOf(sessionOf(text))));
      const html = viewer.render(markdown);
      assert.not.match(markdown, CONTROL);
      assert.equal(html.match(/<h2>.*/g), ['<h2>Turn 1</h2>', '<h2>Turn 2</h2>']);
      assert.is(count(html, /<h1>/g), 1);
      assert.is(count(html, /<details>/g), count(html, /<\/details>/g));
      assert.not.match(html, /<(?:script|img|svg|iframe|!--)|href="(?:javascript|file):/);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('no captured text adds anything active to the page', () => {
  fc.assert(
    fc.property(texts, (text) => {
      const page = String(renderPage(sessionPage(storyOf(sessionOf(text)))));
      assert.not.match(page, CONTROL);
      assert.equal([count(page, /<script/g), count(page, /<h1/g), count(page, /<h2/g)], [1, 1, 2]);
      assert.not.match(page, /<(?:img|svg|iframe|!--)|href="(?!#turn-|https:)/);
    }),
    { seed: 6, numRuns: 150 },
  );
});

test('an ordinary reply stays Markdown, and one that leaves something open becomes source', () => {
  assert.is(
    contained('# Plan\n\nUse `List<T>` in <dir>.\n\n```sh\n# keep <this>\n```'),
    '### Plan\n\nUse `List<T>` in \\<dir>.\n\n```sh\n# keep <this>\n```',
  );
  assert.is(contained('```js\nopen('), '````markdown\n```js\nopen(\n````');
});

test("Markdown folds tool calls, with a subagent's inside the call that started it", () => {
  const markdown = String(sessionMarkdown(storyOf(ordinarySession())));
  assert.match(markdown, /^# Retry failed uploads\n/);
  assert.match(
    markdown,
    '```diff\n--- src/upload.ts\n+++ src/upload.ts\n const size = 8;\n-const tries = 1;\n+const tries = 3;\n```',
  );
  assert.equal(
    markdown.match(/(?<=<b>)\w+|<\/details>|\(failed\)/g).join(' '),
    'Agent Bash </details> </details> Edit </details> Bash (failed) </details>',
  );
});

test('a resumed subagent goes on in the call that resumed it, and one with no call gets a place', () => {
  const { sections } = storyOf(
    session('s', [
      prompt('One'),
      tool('Agent', {}, { started: 'a' }),
      reply('first', { subagent: 'a' }),
      prompt('Two'),
      tool('Agent', {}, { started: 'a' }),
      reply('stray', { subagent: 'b' }),
      reply('second', { subagent: 'a' }),
    ]),
  );
  const told = sections.map(({ blocks }) => blocks.map(({ name, blocks: inner }) => `${name}: ${inner[0].text}`));
  assert.equal(told, [['Agent: first'], ['Agent: second', 'Subagent: stray']]);
});

test('a chain of thousands of subagents is shown whole', () => {
  const chain = Array.from({ length: 3000 }, (_, n) => tool('Agent', {}, { subagent: `a${n}`, started: `a${n + 1}` }));
  assert.is(count(String(renderPage(sessionPage(storyOf(session('s', chain))))), /<b>Agent<\/b>/g), chain.length);
});

test("a turn's changes name every file, and say which may not be the turn's", () => {
  const patch = (path) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n--- rule\n+new\n`;
  const checkpoint = { kind: 'checkpoint', files: ['a b', 'c', 'big'], text: patch('a b'), inexact_text: patch('c') };
  const [{ name, diffs }] = storyOf(session('s', [{ ...checkpoint, more_files: 2 }])).sections[0].blocks;
  assert.is(name, 'Changed 5 files');
  assert.equal(
    diffs.map(({ path, lines }) => `${path} ${lines.map(({ sign }) => sign).join('')}`),
    ['a b @-+', 'c @@-+', 'big '],
  );
});

test('a diff holds every line of both sides', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '+c', '-d', ' '));
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const [diff] = diffsOfEdits([{ path: 'f', before: before.join('\n'), after: after.join('\n') }]);
      const without = (other) => diff.lines.filter(({ sign }) => sign !== other).map(({ text }) => text);
      assert.equal([without('+'), without('-')], [before, after]);
    }),
    { seed: 6 },
  );
});

test.run();
