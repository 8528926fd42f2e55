import { renderHookFile, type Hook } from '../../hookfile/render.ts';
import type { Target } from '../../hookfile/target.ts';
import type { Extension, NeutralHook } from './schema.ts';
import { commandsOf, servesWindows } from './windows.ts';

/** A hook, or a part of one, that a target cannot express. */
export interface Gap {
  readonly hook: string;
  readonly event: string;
  readonly target: string;
  readonly reason: string;
}

export interface Translation {
  /** The manifest and the hook file, by their paths in the extension. */
  readonly files: ReadonlyMap<string, string>;
  readonly gaps: readonly Gap[];
}

/** Renders an extension's manifest and hook file for one target. */
export function translate({ name, version, description, hooks }: Extension, target: Target): Translation {
  const native = hooks.flatMap((hook) => nativeHooks(hook, target));
  const files = new Map([
    [target.manifestFile, `${JSON.stringify({ name, version, description }, undefined, 2)}\n`],
    [target.hookFile, renderHookFile(target, native)],
  ]);
  const gaps = hooks.flatMap((hook) => {
    const reason = gapOf(hook, target);
    return reason ? [{ hook: hook.id, event: hook.event, target: target.name, reason }] : [];
  });
  return { files, gaps };
}

/** A hook that needs sh is kept off the tools of Windows, since some targets deny a tool whose hook fails. */
function nativeHooks(hook: NeutralHook, target: Target): Hook[] {
  const { id, event, matcher, timeLimit } = hook;
  const counterpart = target.events[event];
  if (counterpart === null) return [];
  const onWindows = matcher && servesWindows(hook) && target.windows?.matchers?.[matcher];
  return [matcher && target.matchers[matcher], ...(onWindows ? [onWindows] : [])].map((tools) => ({
    name: id,
    event: counterpart,
    ...commandsOf(hook, target),
    matcher: tools,
    seconds: timeLimit,
  }));
}

function gapOf(
  { event, timeLimit, powershell }: NeutralHook,
  { events, time, label, windows }: Target,
): string | undefined {
  if (events[event] === null) return `${label} has no counterpart for ${event}, so the hook is left out`;
  if (timeLimit !== undefined && !time) return `${label}'s time unit is not grounded, so the time limit is left out`;
  if (powershell && !windows) return `${label} runs no hook in PowerShell, so that command is left out`;
  return undefined;
}
