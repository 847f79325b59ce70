const { csvRecords } = require('./parse-csv');
const { jsonLines } = require('./run-cli');
const { shareService } = require('./shared-service');

const newTenant = shareService();

test("deliveries are exported with their attempts, and a receiver's text stays text", async () => {
  const { tenant, run, json, addEndpoint, publishAndTry } = await newTenant();
  const body = '=1+1,"quoted"\r\nsecond line';
  const endpoint = await addEndpoint('quick', { status: 503, body }, 204);
  const { id } = await publishAndTry({ tags: ['wanted'] });
  await run(['deliveries', 'follow', id]);
  await publishAndTry({ tags: ['other'] });
  const filters = ['--tenant', tenant, '--tag', 'wanted'];

  expect(await json(['deliveries', 'list', ...filters])).toMatchObject([{ id }]);
  const ndjson = await run(['deliveries', 'export', ...filters]);
  expect(jsonLines(ndjson.stdout)).toMatchObject([
    { id, attempts: [{ response_body: body }, { response_status: 204 }] },
  ]);
  expect(ndjson.stderr).toBe('Exported 1 delivery.\n');
  expect(csvRecords((await run(['deliveries', 'export', ...filters, '--format', 'csv'])).stdout)).toMatchObject([
    { delivery_id: id, status: 'delivered', attempt_number: '1', attempt_response_body: `'${body}` },
    { delivery_id: id, status: 'delivered', attempt_number: '2', attempt_response_status: '204' },
  ]);

  expect(await json(['endpoints', 'update', endpoint.id, '--tag', 'a', '--tag', 'b'])).toMatchObject({
    tags: ['a', 'b'],
  });
  expect(await json(['endpoints', 'update', endpoint.id, '--any-tag'])).toMatchObject({ tags: null });
});
