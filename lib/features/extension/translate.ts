import { renderHookFile, type Hook } from '../../hookfile/render.ts';
import type { Target } from '../../hookfile/target.ts';
import { ROOT_TOKEN, type Extension, type NeutralHook } from './schema.ts';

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
  const native = hooks.flatMap((hook) => nativeHook(hook, target) ?? []);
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

function nativeHook({ id, event, command, matcher, timeLimit }: NeutralHook, target: Target): Hook | undefined {
  const counterpart = target.events[event];
  if (counterpart === null) return undefined;
  return {
    name: id,
    event: counterpart,
    // With the token merely left out, the shell would look for a script in the root on PATH.
    command: command.split(ROOT_TOKEN).join(target.rootToken ?? '.'),
    matcher: matcher && target.matchers[matcher],
    seconds: timeLimit,
  };
}

function gapOf({ event, timeLimit }: NeutralHook, { events, time, label }: Target): string | undefined {
  if (events[event] === null) return `${label} has no counterpart for ${event}, so the hook is left out`;
  if (timeLimit !== undefined && !time) return `${label}'s time unit is not grounded, so the time limit is left out`;
  return undefined;
}
