// Endpoints with a destination in the CLI, in export and apply, and in Svix's API.
const { useCliInProcess } = require('../config/cli-in-process');

const start = useCliInProcess();
const queue_url = 'http://127.0.0.1:9/1/orders';
const destination = { type: 'sqs', queue_url, access_key_id: 'AKIAEXAMPLE', secret_access_key: 'hidden-key' };

test('the CLI creates, shows and changes one, and never prints its credentials', async () => {
  const { run, endpoints } = await start();
  const created = await run(['endpoints', 'create', '--destination', '@-'], `\uFEFF${JSON.stringify(destination)}\r\n`);
  expect(created.stdout).toMatch(/Destination +http:\S+\/orders \(sqs\)/);
  const [{ id }] = await endpoints();
  expect((await run(['endpoints', 'update', id, '--destination', 'poll'])).stdout).toContain('(poll)');
  expect((await run(['endpoints', 'create', '--destination', 'poll'])).stdout).toMatch(/Poll token +\S{20}/);

  const broken = await run(['endpoints', 'create', '--destination', '{"secret_access_key": hidden-key}']);
  expect(broken).toMatchObject({ code: 2, stderr: expect.stringContaining('must be JSON') });
  expect(created.stdout + broken.stderr).not.toContain('hidden');
  expect((await run(['endpoints', 'create'])).stderr).toContain('--destination');
});

test('an export changes nothing, and with secrets it fills an empty Hookline', async () => {
  const [source, target] = [await start(), await start()];
  const file = `
endpoints:
  - destination: { type: sqs, queue_url: '${queue_url}/', access_key_id: 007, secret_access_key: hidden1 }
  - destination: { type: rabbitmq, url: 'amqp://me:hidden2@127.0.0.1:9/shop', routing_key: 1.10 }
  - destination: { type: kafka, brokers: ['127.0.0.1:9'], topic: 42, tls: true, sasl: { username: me, password: hidden3 } }
  - destination: { type: poll }
`;
  expect(await source.apply(file)).toMatchObject({ code: 0, failures: [] });
  expect(await source.apply(file)).toMatchObject({ code: 0, changes: [] });
  const [masked, whole] = [await source.exported(), await source.exported('--secrets')];
  expect(masked).not.toContain('hidden');
  expect(whole.match(/hidden\d/g)).toHaveLength(3);
  expect(await source.apply(masked, '--prune')).toMatchObject({ code: 0, changes: [] });
  expect(await target.apply(whole)).toMatchObject({ code: 0, failures: [] });
  expect(await target.exported('--secrets')).toBe(whole);

  const rotated = await source.apply(file.replace('hidden2', 'hidden4'));
  expect(rotated.changes).toMatchObject([{ action: 'update', fields: ['destination'] }]);
  expect(JSON.stringify(rotated)).not.toContain('hidden');
});

test("Svix's API shows the address and the type, and takes back what it gave", async () => {
  const { api } = await start();
  for (const given of [destination, { type: 'rabbitmq', url: 'amqp://me:hidden@127.0.0.1:9/shop' }]) {
    const created = await api.post('/v1/webhook-endpoints', { destination: given });
    const path = `/api/v1/app/default/endpoint/${created.id}`;
    const shown = await api.get(path);
    expect(shown).toMatchObject({ url: created.address, destinationType: given.type });
    await api.put(path, { ...shown, description: 'Changed' });
    const expected = { description: 'Changed', url: null, destination: created.destination };
    expect(await api.get(`/v1/webhook-endpoints/${created.id}`)).toMatchObject(expected);
  }
});
