import { execFile, type ExecFileOptions } from 'node:child_process';
import type { Env } from './environment.ts';

const TIME_LIMIT_MS = 20_000;

export interface ProgramOptions {
  readonly cwd?: string;
  readonly env: Env;
  readonly input?: string;
}

export interface ProgramResult {
  /** False too for a program that cannot start, or hangs. */
  readonly isSuccess: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

/** Only cmd.exe can run a batch file, so the arguments of one must be plain words. */
export function runProgram(path: string, args: readonly string[], options: ProgramOptions): Promise<ProgramResult> {
  return /\.(?:cmd|bat)$/i.test(path)
    ? runShellLine([`"${path}"`, ...args].join(' '), options)
    : run(path, args, options);
}

/** Runs a line in /bin/sh, or in cmd.exe on Windows. */
export function runShellLine(line: string, options: ProgramOptions): Promise<ProgramResult> {
  return run(line, [], { ...options, shell: true });
}

function run(
  file: string,
  args: readonly string[],
  { input, ...options }: ProgramOptions & Pick<ExecFileOptions, 'shell'>,
): Promise<ProgramResult> {
  return new Promise((resolve) => {
    const child = execFile(
      file,
      args,
      { ...options, timeout: TIME_LIMIT_MS, windowsHide: true },
      (error, stdout, stderr) => resolve({ isSuccess: error === null, stdout, stderr }),
    );
    // A program that exits early closes its input; its status tells why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
