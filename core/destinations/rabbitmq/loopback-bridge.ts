// amqplib opens its own socket and cannot be handed one. So that its traffic still passes the address guard and the egress
// proxy, it is pointed at a port on loopback, which is joined to a connection that Hookline has already made.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';

/** A broker sends a publisher little but confirms and its own messages back. amqplib would buffer any amount. */
const SPARE_INCOMING_BYTES = 2 ** 20;

function join(local: Socket, broker: Socket): void {
  local.on('error', () => local.destroy()).on('close', () => broker.destroy());
  local.pipe(broker).pipe(local);
  broker.on('data', () => {
    if (broker.bytesRead > 2 * local.bytesRead + SPARE_INCOMING_BYTES) broker.destroy();
  });
  // Ending, unlike destroying, lets amqplib read the broker's last words, which say why it closed the connection.
  broker.on('close', () => local.unpipe().end().resume());
}

/** Gives a port of 127.0.0.1 that takes one connection, joins it to `broker`, and stops listening. */
export async function bridgeTo(broker: Socket): Promise<number> {
  const listener = createServer({ noDelay: true }, (local) => {
    listener.close();
    if (broker.destroyed) local.destroy();
    else join(local, broker);
  });
  broker.once('close', () => listener.close());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return (listener.address() as AddressInfo).port;
}
