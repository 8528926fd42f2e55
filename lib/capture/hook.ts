import { asMade, placeHook, type HookCall, type HookResult, type PlacedHook } from './place-hook.ts';
import { answerProbe, PROBE_VARIABLE } from './probe.ts';

/** Validates one payload, and journals its events redacted. Only a bad payload throws; our own failures are logged. */
export async function captureHook(call: HookCall): Promise<HookResult> {
  const replyPath = call.env[PROBE_VARIABLE];
  if (replyPath) {
    const { dryRun } = await import('./journal-hook.ts');
    answerProbe(replyPath, call.self[1], () => dryRun(call));
    return { recorded: 0 };
  }
  const placed = await placeOrLog(call);
  return 'repository' in placed ? (await import('./journal-hook.ts')).journalHook(placed) : placed;
}

async function placeOrLog(given: HookCall): Promise<PlacedHook | HookResult> {
  let call = given;
  try {
    call = asMade(given);
    return placeHook(call, await call.agent.hook());
  } catch (error) {
    (await import('./journal-hook.ts')).logBadPayload(call, error);
    throw error;
  }
}
