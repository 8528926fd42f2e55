// Runs the spec files that run.ts sends, one after another, and sends back what each printed.
import { pathToFileURL } from 'node:url';

// With this set before uvu loads, `test.run()` only queues its specs.
globalThis.UVU_DEFER = 1;
const { exec } = await import('uvu');

let output = '';
process.stdout.write = (text) => Boolean((output += text));

process.on('message', async (path) => {
  globalThis.UVU_QUEUE = [[null]];
  await import(pathToFileURL(path).href);
  await exec();
  process.send({ output, status: process.exitCode });
  output = '';
  process.exitCode = 0;
});
process.send('ready');
