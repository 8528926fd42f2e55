import { edit, prompt, reply, session, tool, usage } from '../stats/support.ts';

/** Pieces of text that try to be more than text. Any address in them is on a reserved domain that never resolves. */
export const TRICKS = [
  '<script>window.ran = true</script>',
  '"><img src=x onerror="window.ran = true">',
  '</pre></details></title></style><h1>forged</h1><!--',
  '<svg onload="window.ran = true"><iframe src="https://example.invalid/">',
  '![picture](https://example.invalid/a.png)',
  '[link](javascript:window.ran=true) <javascript:window.ran=true> [file](file:///etc/hosts)',
  '\x1b]0;title\x07\x1b[2J\x9b31m\u202e\r&#27;&#x202e;',
  '\n## Turn 99\n',
  '\n```\n',
];

export const HOSTILE = TRICKS.join(' ');

// oxlint-disable-next-line no-control-regex -- these are what a terminal obeys
export const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]/;

/** Two turns with `text` in every place that holds captured text. */
export function sessionOf(text, id = 'hostile') {
  return session(id, [
    { kind: 'session-start', origin: text },
    prompt(text, { git: { branch: text, author: text } }),
    { kind: 'reasoning', text },
    { kind: 'notice', text },
    tool(text, { [text]: text }, { output: text, started: 'helper' }),
    tool('Bash', { command: text }, { output: text, failed: true, subagent: 'helper' }),
    reply(text, { subagent: text }),
    edit(text, 'before', text),
    usage(),
    usage({ model: text }),
    reply(text),
    { kind: 'stop', reason: text, text },
    { kind: 'checkpoint', files: [text], text: `diff --git a/x b/${text}\n@@ ${text}\n+${text}` },
    prompt('The end'),
  ]);
}

/** An ordinary session, with one of everything that a page shows. */
export function ordinarySession(id = 'ordinary') {
  return session(id, [
    prompt('Retry failed uploads', { git: { branch: 'retry' } }),
    tool('Agent', { description: 'Find the uploader' }, { output: 'It is in **upload.ts**.', started: 'finder' }),
    tool('Bash', { command: 'grep -rl upload src' }, { output: 'src/upload.ts', subagent: 'finder' }),
    reply('It is in **upload.ts**.', { subagent: 'finder' }),
    edit('src/upload.ts', 'const size = 8;\nconst tries = 1;', 'const size = 8;\nconst tries = 3;'),
    usage(),
    reply('# Done\n\nSee [the guide](https://example.invalid/guide).\n\n| Tries |\n| --: |\n| 3 |'),
    prompt('Run the tests'),
    tool('Bash', { command: 'npm test' }, { output: '1 failing', failed: true }),
    usage(),
  ]);
}
