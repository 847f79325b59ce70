import { rawJson } from '../../client';
import { READY_MADE_SCRIPTS } from '../../core/domain/transform/ready-made';
import { type ApiOptions, connect } from '../connect';
import { textOf } from '../events/event-input';
import { CommandError, EXIT } from '../terminal/command-error';
import { describeSyntaxError } from '../terminal/json-syntax';
import { harmless, print, printBlock, remark, show } from '../terminal/output';

interface ScriptOptions extends ApiOptions {
  file?: string;
  readyMade?: string;
}

interface PreviewOptions extends ScriptOptions {
  endpoint?: string;
  event?: string;
  type?: string;
  data?: string;
}

async function readScript({ file, readyMade }: ScriptOptions): Promise<string> {
  if (readyMade) return READY_MADE_SCRIPTS.find(({ id }) => id === readyMade)!.transform;
  if (!file) throw new CommandError('Give the script with --file or --ready-made.', EXIT.usage);
  let script = '';
  for await (const text of textOf({ file })) script += text;
  if (!script.trim()) throw new CommandError('The script is empty.');
  return script;
}

function dataOf(text: string) {
  try {
    JSON.parse(text);
  } catch (error) {
    throw new CommandError(`--data: ${describeSyntaxError({ text, line: 1 }) || (error as Error).message}`, EXIT.usage);
  }
  return rawJson(text);
}

export async function preview(options: PreviewOptions) {
  const { endpoint: endpoint_id, file, readyMade, type, data } = options;
  const transform = endpoint_id && !file && !readyMade ? undefined : await readScript(options);
  const event = options.event ?? { type, data: data === undefined ? undefined : dataOf(data) };
  const request = await connect(options).transformations.preview({ transform, event, endpoint_id });
  show(options, request, () => {
    if (request.error) return print(request.error.message, 'red');
    if (request.cancel) return print('The script skips this event, so nothing is sent.');
    if (request.url) print(`${request.method} ${request.url}`);
    for (const [name, value] of Object.entries(request.headers!)) print(`${name}: ${value}`, 'dim');
    print();
    printBlock(request.body!);
  });
  if (request.error) process.exitCode = EXIT.failed;
}

export async function set(id: string, options: ScriptOptions) {
  const changes = { transform: await readScript(options), transform_enabled: true };
  const endpoint = await connect(options).endpoints.update(id, changes);
  show(options, endpoint, () => print(`${id} runs the script from its next attempt on.`));
}

export async function showScript(id: string, options: ApiOptions) {
  const { transform, transform_enabled } = await connect(options).endpoints.get(id);
  show(options, { transform, transform_enabled }, () => {
    if (transform === null) return remark(`${id} has no script.`);
    if (!transform_enabled) remark('It is switched off.');
    const lines = transform.trimEnd().split(/\r?\n/);
    process.stdout.write(`${lines.map((line) => line.split('\t').map(harmless).join('\t')).join('\n')}\n`);
  });
}

export async function remove(id: string, options: ApiOptions) {
  const endpoint = await connect(options).endpoints.update(id, { transform: null, transform_variables: null });
  show(options, endpoint, () => print(`${id} is sent its events as they are.`));
}
