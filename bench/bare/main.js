// A baseline: the least that a durable sender of one shape can do. It commits an event before its 202, signs, calls
// and logs the attempt, and has no keys, checks or retries. usage: node main.js <direct|workflow> <port>
const { createHmac } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const express = require('express');
const { request } = require('undici');
const { v7: newId } = require('uuid');
const { openLog } = require('./log');
const shapes = require('./shapes');

const TIMEOUT_MS = 15_000;

const [shape, port] = process.argv.slice(2);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bare-'));
const log = openLog(path.join(folder, 'bare.db'));
const urlByTenant = new Map();

async function send(deliveryId) {
  const { tenant_id, body } = log.read(deliveryId);
  const startedAt = Date.now();
  const headers = {
    'content-type': 'application/json',
    'webhook-id': deliveryId,
    'webhook-signature': createHmac('sha256', 'bare').update(`${deliveryId}.${startedAt}.${body}`).digest('base64'),
  };
  let status = null;
  try {
    const answer = await request(urlByTenant.get(tenant_id), {
      method: 'POST',
      headers,
      body,
      headersTimeout: TIMEOUT_MS,
    });
    status = answer.statusCode;
    await answer.body.dump();
  } catch {
    // The attempt is logged with no status.
  }
  await log.addAttempt(deliveryId, status, Date.now() - startedAt, headers);
}

async function serve() {
  const enqueue = await shapes[shape]({ send });
  const app = express()
    .disable('etag')
    .use(express.json({ limit: '2mb' }));
  app.post('/v1/tenants', (_request, response) => response.status(201).json({}));
  app.post('/v1/webhook-endpoints', ({ body }, response) => {
    urlByTenant.set(body.tenant_id, body.url);
    response.status(201).json({ id: body.tenant_id });
  });
  app.post('/v1/events', async ({ body: { tenant_id, type, data } }, response) => {
    const [id, deliveryId] = [newId(), newId()];
    await log.addEvent({ id, deliveryId, tenant_id, type, body: JSON.stringify({ id, type, data }) });
    await enqueue(deliveryId, tenant_id);
    response.status(202).json({ id, deliveries: [{ id: deliveryId }] });
  });
  app.listen(Number(port), '127.0.0.1', () => console.log('Listening'));
}

serve();
