// Compiled by package.test.js, and never run.
import { type Delivery, Hookline, HooklineError, rawJson } from 'hookline/client';

export async function use(hookline: Hookline, error: HooklineError): Promise<unknown[]> {
  const { id } = await hookline.events.publish({ type: 'a.b', data: rawJson('1') }, { idempotencyKey: 'k' });
  const secret: string = (await hookline.endpoints.create({ url: 'https://example.com' })).secret;
  const replay: Delivery = await hookline.endpoints.replay('ep', id);
  const rows: Delivery[] = await hookline.deliveries.list({ status: 'undelivered', limit: 10 }).toArray();
  for await (const endpoint of hookline.endpoints.list()) await hookline.endpoints.pause(endpoint.id);
  await hookline.endpoints.update('ep', { description: null }, { signal: AbortSignal.timeout(1) });
  await hookline.policies.put('fast', { retry: { delays: ['1s'] } });
  await hookline.tenants.create({});

  // @ts-expect-error An event needs its type.
  await hookline.events.publish({ data: 1 });
  // @ts-expect-error A queue needs its URL and its keys.
  await hookline.endpoints.create({ destination: { type: 'sqs' } });
  // @ts-expect-error A replay needs two ids.
  await hookline.endpoints.replay('ep');
  // @ts-expect-error There is no such status.
  hookline.deliveries.list({ status: 'lost' });
  // @ts-expect-error There is no such field.
  const misspelt = replay.attempt_cont;
  // @ts-expect-error There is no such code.
  return [secret, rows, misspelt, error.code === 'timeout', error.code === 'not_a_code'];
}
