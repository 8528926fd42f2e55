import type { Repository } from '../../git/repository.ts';
import { TraceStore } from '../../store/trace-store.ts';
import type { Invocation } from '../../support/environment.ts';
import { checkFailures, checkJournal, checkMissed } from './checks/capture.ts';
import { attempt, failed, isExpected, type Check } from './checks/check.ts';
import { checkAnyEnabled, checkHooks, checkRetired } from './checks/hooks.ts';
import { checkCommands } from './checks/probe.ts';
import { checkRemotes } from './checks/remotes.ts';
import { checkStore } from './checks/store.ts';
import { checkSettings } from './settings.ts';
import { checkAutoPush } from './sharing.ts';
import { inspectAll, readStatus, type AgentStatus } from './status.ts';

export interface CheckResult extends Omit<Check, 'repair'> {
  readonly repairable: boolean;
}

export interface Diagnosis {
  readonly healthy: boolean;
  /** After any repair. */
  readonly checks: readonly CheckResult[];
  /** The problems that `--repair` has mended. */
  readonly repaired: readonly { readonly name: string; readonly message: string }[];
  readonly agents: readonly AgentStatus[];
}

interface Examination {
  readonly checks: readonly Check[];
  readonly agents: readonly AgentStatus[];
}

/** Without `repair` it changes nothing but caches. */
export async function diagnose(repository: Repository, self: Invocation['self'], repair: boolean): Promise<Diagnosis> {
  const examineAfresh = async (): Promise<Examination> => {
    using store = new TraceStore(repository);
    return await examine(store, self);
  };
  const before = await examineAfresh();
  const toRepair = repair ? before.checks.filter((check) => check.repair) : [];
  const failedRepairs = await runRepairs(toRepair);
  const after = toRepair.length > 0 ? await examineAfresh() : before;
  const checks = [...after.checks, ...failedRepairs];
  const remains = ({ name }: Check): boolean =>
    checks.some((check) => check.name === name && !check.ok && check.repair);
  return {
    healthy: checks.every(({ ok }) => ok),
    checks: checks.map(({ repair: action, ...check }) => ({ ...check, repairable: action !== undefined })),
    repaired: toRepair.filter((check) => !remains(check)).map(({ name, message }) => ({ name, message })),
    agents: after.agents,
  };
}

/** Repairs run in this order: a journal can be sealed only into a sound store, and logged failures are retried last. */
async function examine(store: TraceStore, self: Invocation['self']): Promise<Examination> {
  const { repository } = store;
  const installations = await inspectAll(repository);
  let agents: readonly AgentStatus[] = [];
  const groups = await Promise.all([
    attempt('settings', () => checkSettings(repository)),
    attempt('hooks', () => checkAnyEnabled(installations)),
    ...installations.flatMap((one) => [
      attempt(`${one.agent.name} hooks`, () => checkHooks(repository, self, one)),
      attempt(`${one.agent.name} probe`, () => checkCommands(repository, one)),
    ]),
    attempt('hooks', () => checkRetired(repository)),
    attempt('remotes', () => checkRemotes(repository)),
    attempt('push', () => checkAutoPush(repository)),
    attempt('store', () => checkStore(store)),
    attempt('journal', () => checkJournal(repository)),
    attempt('failures', async () => {
      const status = await readStatus(store, installations);
      agents = status.agents;
      return [...checkFailures(repository, status), ...agents.flatMap((agent) => checkMissed(repository, agent))];
    }),
  ]);
  return { checks: groups.flat(), agents };
}

/** Runs each repair once, and gives the ones that failed. */
async function runRepairs(checks: readonly Check[]): Promise<Check[]> {
  const failedRepairs: Check[] = [];
  for (const [repair, name] of new Map(checks.map((check) => [check.repair, check.name]))) {
    try {
      await repair?.();
    } catch (error) {
      if (!isExpected(error)) throw error;
      failedRepairs.push(failed(name, `the repair failed: ${error.message}`, 'Mend that, and repair again.'));
    }
  }
  return failedRepairs;
}
