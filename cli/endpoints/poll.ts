import type { PolledMessage } from '../../client';
import { stringifyJson } from '../../client/raw-json';
import { cleaned } from '../../runtime/settings/setting-values';
import { type ApiOptions, connect } from '../connect';
import { print, printBlock, remark, show } from '../terminal/output';
import { stopSignal } from '../terminal/stop-signal';

interface PollOptions extends ApiOptions {
  limit?: number;
  untilEmpty?: boolean;
}

function printMessage(message: PolledMessage, { json }: PollOptions): void {
  const { event_type, event_id, delivery_id, attempt, body } = message;
  if (json) return print(stringifyJson(message));
  print(`${event_type}  ${event_id}  ${delivery_id}${attempt > 1 ? `  attempt ${attempt}` : ''}`, 'bold');
  printBlock(body);
}

/** Resolves once all that was printed has left this process, and never if its reader has gone. */
const written = () => new Promise<void>((resolve) => process.stdout.write('', (error) => error || resolve()));

export async function poll(endpointId: string, options: PollOptions): Promise<void> {
  const token = cleaned(process.env.HOOKLINE_POLL_TOKEN);
  const { endpoints } = connect(options, token ? { ...process.env, HOOKLINE_API_KEY: token } : process.env);
  const { limit = Infinity, untilEmpty } = options;
  const enough = new AbortController();
  const signal = AbortSignal.any([stopSignal(), enough.signal]);
  // Fails at once if the service, the key or the endpoint is wrong.
  await endpoints.poll(endpointId, { limit: 0 });
  if (!untilEmpty) remark(`Polling ${endpointId}. Each message is acknowledged once it is printed. Ctrl-C stops.`);

  const onError = (error: Error) => remark(`${error.message} Trying again.`);
  let count = 0;
  for await (const message of endpoints.follow(endpointId, { signal, untilEmpty, onError })) {
    printMessage(message, options);
    await written();
    if (++count >= limit) enough.abort();
  }
}

export async function rotateToken(endpointId: string, options: ApiOptions): Promise<void> {
  const rotated = await connect(options).endpoints.rotatePollToken(endpointId);
  show(options, rotated, () => print(rotated.poll_token));
}
