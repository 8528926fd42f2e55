import { workingFolders, type CommandRun } from '../../redact/guards/file-uses.ts';
import { innerScript, isPrinting, isQuiet, programOf } from '../../redact/guards/programs.ts';
import { lazy, wordSet } from '../../redact/matching.ts';
import { gitArguments } from '../../text/shell.ts';

/** Programs and words of the shell that change nothing, besides those that print files. */
const lookers = lazy(() =>
  wordSet(
    `pwd ls dir tree stat file du df which whereis command basename dirname realpath readlink test [ [[
    true false : set export unset local read for case done fi esac } exit return break continue sleep date env printenv
    whoami uname ps tr cmp cloc tokei source . tee sponge apply_patch curl gh 
    get-location gci get-childitem get-item test-path resolve-path select-object where-object sort-object set-content
    add-content out-file`,
  ),
);

const gitLookers = lazy(() =>
  wordSet(
    `status log show diff blame annotate grep shortlog describe reflog rev-parse rev-list ls-files ls-tree ls-remote
    cat-file for-each-ref show-ref show-branch name-rev merge-base check-ignore count-objects diff-tree range-diff cherry
    whatchanged branch tag remote config fetch archive help version`,
  ),
);

const CHANGES_OPERANDS =
  /^(?:rm|rmdir|unlink|mv|mkdir|touch|chmod|truncate|del|ren|move|(?:remove|move|rename|new)-item)$/;
const CHANGES_LAST_OPERAND = /^(?:cp|ln|install|rsync|copy|copy-item)$/;
const FINDS = /^(?:find|fd)$/;
const CHANGES_FOUND = /^(?:-delete|rm|mv|chmod|-[a-z]*i(?:\.\w+)?)$/;
/** A formatter or a linter rewrites the files that it is given. */
const REWRITES = /^(?:--write|--fix|--in-place|-w|fmt|format)$/;

/**
 * The files and folders that a command may change, besides those whose content it plainly writes. A program that is not
 * known to only look may change the folder that it runs in.
 */
export function targetsOf(run: CommandRun): readonly string[] {
  const { command, resolve } = run;
  const { words } = command;
  const program = programOf(words);
  const operands = words.slice(1).filter((word) => !word.startsWith('-'));
  if (CHANGES_OPERANDS.test(program)) return operands.flatMap(resolve);
  if (CHANGES_LAST_OPERAND.test(program)) return operands.slice(-1).flatMap(resolve);
  if (FINDS.test(program))
    return words.some((word) => CHANGES_FOUND.test(word)) ? operands.slice(0, 1).flatMap(resolve) : [];
  const isLooking = program === '' || lookers().has(program) || isPrinting(words) || isQuiet(words);
  if (isLooking || isGitLooking(gitArguments(command)) || innerScript(command) !== undefined) return [];
  return [...workingFolders(run), ...(words.some((word) => REWRITES.test(word)) ? operands.flatMap(resolve) : [])];
}

function isGitLooking([subcommand = '', action]: readonly string[]): boolean {
  return (
    gitLookers().has(subcommand) || (/^(?:stash|worktree)$/.test(subcommand) && /^(?:list|show)$/.test(action ?? ''))
  );
}
