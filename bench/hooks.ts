// The three hooks that an agent fires most, against an empty Node process.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sealersDone, sealersOf } from '../spec/faults/support.ts';
import { eventually, PROJECT } from '../spec/support/sandbox.ts';
import { emptyNode, row } from './measure.ts';

/** Real source code, which gives the redactor more to look at than the workload's does. */
const OUTPUT = readFileSync(join(PROJECT, 'lib/model/event.ts'), 'utf8').slice(0, 1700);

let calls = 0;

export async function timeHooks(project, { id, path }, note = '', rounds = 31) {
  const common = { session_id: id, transcript_path: path, cwd: project.dir };
  const payloads = {
    'tool-use': () => ({
      tool_name: 'Bash',
      tool_use_id: `toolu_bench${calls++}`,
      tool_input: { command: 'cat lib/model/event.ts' },
      tool_response: { stdout: OUTPUT, stderr: '' },
    }),
    prompt: () => ({ prompt: 'Make the parser report the line of each error, and add a test for it' }),
    stop: () => ({ last_assistant_message: 'The parser now reports the line of each error.' }),
  };
  for (const [verb, fields] of Object.entries(payloads)) {
    const job = {
      line: ['libra', 'hooks', 'claude', verb],
      before() {
        appendFileSync(path, `${JSON.stringify({ type: 'progress', data: OUTPUT.slice(0, 1000) })}\n`);
        return { input: JSON.stringify({ ...common, ...fields() }) };
      },
      after: () => eventually(() => sealersOf(project).length === 0),
    };
    await row(project, `\`hooks claude ${verb}\`${note}`, job, emptyNode(project), rounds);
  }
  await sealersDone(project);
}
