// Seeded Claude Code transcripts in the shape of real work: the quantiles are those of entireio/cli's public sessions.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PROMPTS = [1, 5, 18, 45, 51];
const TOOL_CALLS = [2, 49, 178, 248, 303];
/** Half of the measured sizes, because a real transcript holds each result twice. */
const RESULT_BYTES = [20, 730, 13_800, 32_500, 256_000];
const QUANTILES = [0, 0.5, 0.9, 0.99, 1];
const MODELS = ['claude-opus-4-5-20251101', 'claude-sonnet-4-5-20250929'];
const WORDS = `session commit branch config parse state error context agent path result index value token buffer request
  handler stream record filter cache merge reader writer store option format status author retry limit`.split(/\s+/);

export const FILES = Array.from({ length: 200 }, (_, index) => `src/part${index % 20}/file${index}.go`);

/** Mulberry32. */
export function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const pick = (random, items) => items[Math.floor(random() * items.length)];
const hex = (random, length) => Array.from({ length }, () => pick(random, '0123456789abcdef')).join('');
const sentence = (random, words) => Array.from({ length: words }, () => pick(random, WORDS)).join(' ');

function draw(random, values) {
  const quantile = random();
  const index = QUANTILES.findLastIndex((bound) => bound <= quantile);
  const share = (quantile - QUANTILES[index]) / (QUANTILES[index + 1] - QUANTILES[index]);
  return Math.round(values[index] * (values[index + 1] / values[index]) ** share);
}

function codeLine(random) {
  const name = () => pick(random, WORDS) + pick(random, WORDS).replace(/^./, (letter) => letter.toUpperCase());
  return pick(random, [
    () => `\t${name()}, err := ${pick(random, WORDS)}.${name()}(ctx, ${name()})`,
    () => `\tif ${name()} != nil {\n\t\treturn fmt.Errorf("${sentence(random, 3)}: %w", err)\n\t}`,
    () => `\t// ${sentence(random, 8)}`,
    () => `func ${name()}(${name()} string) (*${name()}, error) {`,
  ])();
}

export const code = (random, lines) => `${Array.from({ length: lines }, () => codeLine(random)).join('\n')}\n`;

const POOL = code(randomFrom(0), 40_000);

function excerpt(random, bytes) {
  const start = POOL.indexOf('\n', Math.floor(random() * (POOL.length - bytes))) + 1;
  return POOL.slice(start, start + bytes);
}

function toolCall(random, cwd) {
  const file_path = join(cwd, pick(random, FILES));
  const output = () => excerpt(random, draw(random, RESULT_BYTES));
  const share = random();
  if (share < 0.3)
    return ['Bash', { command: `go test ./${sentence(random, 1)}/...`, description: sentence(random, 4) }, output()];
  if (share < 0.55) return ['Read', { file_path }, output()];
  if (share < 0.76)
    return [
      'Edit',
      { file_path, old_string: excerpt(random, 200), new_string: code(random, 6) },
      'The file has been updated.',
    ];
  return ['Grep', { pattern: sentence(random, 1), path: cwd }, output()];
}

/** Writes the transcript of session number `index`. `prompts` and `calls` override the drawn counts. */
export function writeSession(folder, cwd, index, { prompts, calls } = {}) {
  const random = randomFrom(index + 1);
  const id = [8, 4, 4, 4, 12].map((length) => hex(random, length)).join('-');
  const turns = prompts ?? draw(random, PROMPTS);
  const callsPerTurn = Math.ceil((calls ?? draw(random, TOOL_CALLS)) / turns);
  const model = pick(random, MODELS);
  const lines = [];
  let time = Date.UTC(2026, 0, 1) + Math.floor(random() * 300 * 86_400_000);
  const add = (type, content) => {
    const usage = {
      input_tokens: 9,
      output_tokens: Math.ceil(random() * 200),
      cache_read_input_tokens: 70_000,
      cache_creation_input_tokens: 3000,
    };
    const reply = type === 'assistant' ? { id: `msg_${id.slice(0, 8)}${index}x${lines.length}`, model, usage } : {};
    const place = {
      uuid: `${id.slice(0, 24)}${String(lines.length).padStart(12, '0')}`,
      sessionId: id,
      cwd,
      gitBranch: `topic-${index % 30}`,
    };
    const timestamp = new Date((time += 4000)).toISOString();
    lines.push(
      JSON.stringify({ ...place, type, version: '2.1.39', message: { role: type, content, ...reply }, timestamp }),
    );
  };
  const edits = [];
  for (let turn = 0; turn < turns; turn++) {
    add('user', `${sentence(random, 20)}${index % 50 === 0 ? ' zanzibar' : ''}`);
    for (let call = 0; call < callsPerTurn; call++) {
      const [name, input, output] = toolCall(random, cwd);
      const callId = `toolu_${id.slice(0, 8)}${index}x${lines.length}`;
      add('assistant', [{ type: 'tool_use', id: callId, name, input }]);
      add('user', [{ type: 'tool_result', tool_use_id: callId, content: output }]);
      if (name === 'Edit') edits.push(input);
    }
    add('assistant', [{ type: 'text', text: sentence(random, 80) }]);
  }
  const path = join(folder, `${id}.jsonl`);
  writeFileSync(path, `${lines.join('\n')}\n`);
  return { id, path, edits };
}
