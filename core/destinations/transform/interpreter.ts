// Runs scripts in QuickJS, which is compiled to WebAssembly and is given no function of the host to call.
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle, RELEASE_SYNC } from 'quickjs-emscripten';
import type { ScriptFailure } from '../../domain/transform/transform';
import { mayHaveLongNumber, replaceNumbers } from '../../domain/json/exact-json';
import { GUEST_SOURCE } from './guest';
import { MEMORY_MIB, STACK_BYTES } from './limits';
import { snapshotOf } from './memory-snapshot';

export interface Run {
  script: string;
  /** The handler's argument, as JSON. Null to load the script without calling its handler. */
  input: string | null;
  maxOutputLength: number;
}

/** `output` is what guest.ts writes. With `too_large`, it was longer than the run allows. */
export type RunResult = { kind: 'returned'; output: string } | { kind: 'too_large' } | ScriptFailure;

/** Throws if the interpreter itself has crashed, and must then not be used again. */
export type Interpreter = (run: Run, maxSteps: number) => { result: RunResult; steps: number };

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } };

/** QuickJS calls its interrupt handler once in this many steps. */
const STEPS_AN_INTERRUPT = 10_000;
const PAGES_IN_A_MIB = 16;
const MAX_MESSAGE_LENGTH = 300;
const SCRIPT_FILE = 'script.js';
const SCRIPT_LINE = /\bscript\.js:(\d+)/;

const failure = (message: string, line: number | null = null): ScriptFailure => ({ kind: 'failed', line, message });

const isLong = (number: string) =>
  /^-?\d+$/.test(number)
    ? !Number.isSafeInteger(Number(number))
    : mayHaveLongNumber(number) && String(Number(number)) !== number;

/** Turns each number that a double would change into a string with a marker, which guest.ts turns back. */
function markLongNumbers(json: string): { marked: string; marker: string } {
  if (!mayHaveLongNumber(json)) return { marked: json, marker: '' };
  const marker = crypto.randomUUID();
  const marked = replaceNumbers(json, (number) => (isLong(number) ? `"${marker}${number}"` : number));
  return { marked, marker: marked.length === json.length ? '' : marker };
}

/** Short, on one line, and text that any database takes. */
const printable = (text: string) => text.slice(0, MAX_MESSAGE_LENGTH).replace(/[\p{Cc}\p{Cs}]+/gu, ' ');

function failureOf(thrown: unknown): ScriptFailure {
  const { name, message, stack } = Object(thrown) as Record<string, unknown>;
  const line = Number(SCRIPT_LINE.exec(typeof stack === 'string' ? stack : '')?.[1]) || null;
  // QuickJS throws null when it has no memory left to make an error with.
  if (thrown === null || message === 'out of memory') {
    return failure(`it needs more than ${MEMORY_MIB} MiB of memory`, line);
  }
  if (message === 'stack overflow') return failure('its calls or its data are nested too deeply', line);
  const isError = typeof name === 'string' && typeof message === 'string';
  return failure(
    printable(isError ? `${name}: ${message}` : `it threw ${JSON.stringify(String(message ?? thrown))}`),
    line,
  );
}

export async function createInterpreter(): Promise<Interpreter> {
  const pages = MEMORY_MIB * PAGES_IN_A_MIB;
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const context = (await newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory }))).newContext();
  let steps = 0;
  let stepLimit = Infinity;
  context.runtime.setMaxStackSize(STACK_BYTES);
  context.runtime.setInterruptHandler(() => (steps += STEPS_AN_INTERRUPT) > stepLimit);
  const evaluate = (code: string, file = 'host.js') => context.evalCode(code, file, { type: 'global' });
  const callHandler = evaluate(GUEST_SOURCE).unwrap();
  // No handle that is made after this needs disposing of: restoring the memory frees them all.
  const restore = snapshotOf(wasmMemory.buffer);
  const failed = (error: QuickJSHandle) => failureOf(context.dump(error));

  function execute({ script, input, maxOutputLength }: Run): RunResult {
    const loaded = evaluate(script, SCRIPT_FILE);
    if (loaded.error) return failed(loaded.error);
    const handler = evaluate('handler');
    if (handler.error || context.typeof(handler.value) !== 'function') {
      return failure('it must define function handler(webhook)');
    }
    if (input === null) return { kind: 'returned', output: '' };

    const { marked, marker } = markLongNumbers(input);
    const values = [handler.value, context.newString(marked), context.newString(marker)];
    const called = context.callFunction(callHandler, context.undefined, values);
    if (called.error) return failed(called.error);
    if (context.runtime.hasPendingJob()) context.runtime.executePendingJobs();
    const state = context.getPromiseState(called.value);
    if (state.type === 'pending') return failure('it waits for a promise that is never settled');
    if (state.type === 'rejected') return failed(state.error);
    const output = context.getString(state.value);
    // Copying the output takes memory too.
    if (output === '') return failureOf(null);
    return output.length > maxOutputLength ? { kind: 'too_large' } : { kind: 'returned', output };
  }

  /** Only an Error knows its line. For `throw 'text'`, this runs the script again with each `throw` noting its own. */
  function lineOfThrow(run: Run): number | null {
    restore();
    execute({ ...run, script: run.script.replace(/\bthrow\b/g, 'throw globalThis.thrownAt = new Error(),') });
    const noted = evaluate('thrownAt');
    return noted.error ? null : failed(noted.value).line;
  }

  return (run, maxSteps) => {
    steps = 0;
    stepLimit = maxSteps;
    let result = execute(run);
    if (steps > maxSteps) {
      const line = result.kind === 'failed' ? result.line : null;
      result = failure(`it takes more than ${maxSteps.toLocaleString('en')} steps. Look for an endless loop`, line);
    } else if (result.kind === 'failed' && result.line === null && result.message.startsWith('it threw')) {
      result.line = lineOfThrow(run);
    }
    restore();
    return { result, steps };
  };
}
