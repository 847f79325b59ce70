import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio } from 'node:child_process';

/**
 * The shell execs the program, after starting a subshell that reads the pipe from this process. However this process
 * ends, the kernel closes that pipe, and the subshell then signals the whole process group.
 */
const TETHER = `
  signal=$1; shift
  exec 3<&0
  { read -r _ <&3; kill -s "$signal" 0; } >/dev/null 2>&1 &
  exec "$@" </dev/null 3<&-`;

/**
 * Runs a program that cannot outlive this process, even when that is killed with SIGKILL. It has a process group of its
 * own, so a Ctrl-C in the terminal does not reach it. The child's pid is the program's.
 */
export function spawnTethered(
  program: string,
  args: string[],
  { orphanSignal = 'KILL', ...options }: SpawnOptionsWithoutStdio & { orphanSignal?: 'KILL' | 'QUIT' } = {},
): ChildProcessWithoutNullStreams {
  return spawn('/bin/sh', ['-c', TETHER, 'tether', orphanSignal, program, ...args], { ...options, detached: true });
}
