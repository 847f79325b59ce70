// A user's program, which check-install.js compiles and runs beside the installed package.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Hookline } from 'hookline/client';
import { verify } from 'hookline/verify';

const hookline = new Hookline({ url: process.env.HOOKLINE_URL!, apiKey: process.env.HOOKLINE_API_KEY! });
const type = `install.p${process.pid}`;
let secret: string;

const receiver = createServer(async (request, response) => {
  const { payload } = verify<{ data: { amount: number } }>(await buffer(request), request.headers, { secret });
  console.log(`Received ${payload.data.amount}`);
  response.setHeader('Connection', 'close').end();
  receiver.close();
});

receiver.listen(0, '127.0.0.1', async () => {
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  ({ secret } = await hookline.endpoints.create({ url, event_types: [type] }));
  await hookline.events.publish({ type, data: { amount: 4200 } });
});

/** Never called. These lines compile only if the package's types are found, and are more than `any`. */
export function misuse() {
  // @ts-expect-error An event needs a type.
  void hookline.events.publish({ data: {} });
  // @ts-expect-error A secret is text.
  verify('', {}, { secret: 1 });
}
