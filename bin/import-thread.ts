// A working thread of `libra import`.
import { once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { workOn, type Report } from '../lib/capture/import/batches.ts';
import type { ThreadData } from '../lib/capture/import/import.ts';
import { TraceStore } from '../lib/store/trace-store.ts';

const { repository, job } = workerData as ThreadData;
const store = new TraceStore(repository);
let taken: Promise<unknown> | undefined;

/** The thread goes on with one more batch while the last is put in the index. */
const report: Report = async (outcomes) => {
  await taken;
  taken = parentPort ? once(parentPort, 'message') : undefined;
  parentPort?.postMessage(outcomes);
};
void workOn(store, job, report).finally(() => store[Symbol.dispose]());
