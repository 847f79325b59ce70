// A receiver that verifies each webhook, and acts on each event once.
//
//   WEBHOOK_SECRET=whsec_… PORT=9000 node receiver.cjs
const express = require('express');
const { verifyWebhooks } = require('hookline/verify');

// A real receiver keeps these in its database, under a unique index, in the transaction that acts on the event.
const handled = new Set();

const app = express();

// Before any body parser: the signature is over the raw bytes.
app.post('/webhooks', verifyWebhooks({ secret: process.env.WEBHOOK_SECRET }), (request, response) => {
  const event = request.body;
  if (handled.has(event.id)) {
    console.log(`Duplicate ${event.id}`);
  } else {
    console.log(`Handled ${event.id}: ${event.type} ${JSON.stringify(event.data)}`);
    handled.add(event.id);
  }
  // A duplicate gets a 2xx too, or it would be sent again.
  response.sendStatus(204);
});

const server = app.listen(process.env.PORT ?? 9000, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Receiving on http://127.0.0.1:${server.address().port}/webhooks`);
});
