import { isEdit, type Call, type Step, type Turn } from '../../../model/turn.ts';
import { compareText } from '../../../support/collections.ts';
import { commandsOf, type ShellCommand } from '../../../text/shell.ts';
import type { Check } from './review.ts';

/** One shell call that ran tests, a linter or a type checker. */
interface CheckRun {
  readonly commands: readonly string[];
  readonly result: Check['result'];
}

const CHECKERS =
  /^(?:py\.?test|jest|vitest|mocha|uvu|ava|rspec|phpunit|tox|nox|ctest|bats|playwright|tsc|mypy|pyright|ruff|flake8|rubocop|biome|shellcheck|staticcheck|phpstan|[\w-]*lint)$/;
const RUNNERS =
  /^(?:npm|npx|pnpm|pnpx|yarn|bun|bunx|deno|node|go|cargo|make|just|task|mise|rake|rails|bundle|mvnw?|gradlew?|dotnet|swift|mix|sbt|bazel|composer|uv|poetry|pdm|hatch|python[\d.]*|flutter|dart|zig|xcodebuild|sh|bash)$/;
const TASK =
  /(?:^|[:_/-])(?:tests?|lint|check|typecheck|vet|clippy|verify|spec|unittest|nextest|analyze)(?:$|[:_-]|\.sh$)/;

/** The call came back while its command went on, so it has no status yet. */
const UNFINISHED = /running in (?:the )?background|^(?:Process|Script) running with/im;
const FAILURE =
  /^\s*(?:--- )?FAIL\b|\b[1-9]\d* (?:failed|failing|failures?|errors?|issues?)\b|^# fail [1-9]|test result: FAILED|ERROR task failed/m;
const SUCCESS =
  /^(?:ok\s|PASS\b|OK\b)|\b\d+ pass(?:ed|ing)\b|\b0 (?:issues|errors|failures)\b|^# fail 0|test result: ok|All checks passed/m;

/**
 * The last run of each command. When several commands failed in one call, no one can say which, so they stay together.
 * `unrecordedAt` has the times of the commits whose edits no session shows.
 */
export function lastChecks(
  turns: readonly Turn[],
  paths: ReadonlySet<string>,
  unrecordedAt: readonly string[] = [],
): Check[] {
  const steps = turns.flatMap((turn) => turn.steps);
  steps.sort((a, b) => compareText(b.event.at, a.event.at));
  const lastEdit = lastEditOf(steps, paths);
  const seen = new Set<string>();
  return steps.flatMap((step) => {
    const run = step.tool && checkRunOf(step);
    const fresh = run?.commands.filter((command) => !seen.has(command)) ?? [];
    if (!run || fresh.length === 0) return [];
    for (const command of fresh) seen.add(command);
    const { session_id, turn, at } = step.event;
    const facts = {
      result: run.result,
      session_id,
      turn,
      at,
      edits_after: [lastEdit, ...unrecordedAt].some((time) => time > at),
    };
    return (run.result === 'passed' ? fresh : [run.commands.join(' && ')]).map((command) =>
      Object.assign({ command }, facts),
    );
  });
}

/** What a shell command changed shows only in its turn's checkpoint, so it counts from the start of that turn. */
function lastEditOf(steps: readonly Step[], paths: ReadonlySet<string>): string {
  return steps
    .filter((step) => isEdit(step) || step.event.kind === 'checkpoint')
    .filter(({ event }) => event.files?.some((path) => paths.has(path)))
    .map(({ tool, event }) => (tool ? event.at : (event.started_at ?? '')))
    .reduce((latest, at) => (at > latest ? at : latest), '');
}

function checkRunOf({ tool, view }: Call): CheckRun | undefined {
  if (view.action !== 'shell' || tool.output === undefined) return undefined;
  const all = commandsOf(view.subject);
  const checks = all.filter(isCheck);
  if (checks.length === 0) return undefined;
  const commands = [...new Set(checks.map(({ spellings }) => spellings.join(' ')))];
  // The exit status is the last command's, unless `&&` stopped the script before it.
  const isStatusOwn = checks.at(-1) === all.at(-1) && (checks.length === 1 || !/[;|\n]/.test(view.subject));
  if (isStatusOwn && tool.failed) return { commands, result: 'failed' };
  if (isStatusOwn && !UNFINISHED.test(tool.output)) return { commands, result: 'passed' };
  return { commands, result: FAILURE.test(tool.output) ? 'failed' : SUCCESS.test(tool.output) ? 'passed' : 'unknown' };
}

function isCheck({ words: [path = '', ...args] }: ShellCommand): boolean {
  const program = path.replace(/.*[/\\]/, '');
  if (args.some((arg) => /^(?:--version|--help|install|add|-list)$/.test(arg))) return false;
  if (CHECKERS.test(program) || (program !== path && TASK.test(program))) return true;
  return (
    RUNNERS.test(program) && args.slice(0, 4).some((arg) => !/\s/.test(arg) && (TASK.test(arg) || CHECKERS.test(arg)))
  );
}
