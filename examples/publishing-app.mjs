// A shop that tells its customers' servers when an order is paid.
//
//   HOOKLINE_URL=http://127.0.0.1:8070 HOOKLINE_API_KEY=… PORT=3000 node publishing-app.mjs
//
// It takes the customer from the path. A real app takes it from the session, once it has checked that.
import express from 'express';
import { Hookline, HooklineError } from 'hookline/client';

const hookline = new Hookline({ url: process.env.HOOKLINE_URL, apiKey: process.env.HOOKLINE_API_KEY });
const app = express().use(express.json());

// Each customer is a tenant, so that none sees another's endpoints or events.
app.post('/customers', async (request, response) => {
  const { id, email } = request.body;
  await hookline.tenants.create({ id, contacts: { technical: [email] } });
  response.sendStatus(201);
});

app.post('/customers/:customer/webhooks', async (request, response) => {
  const endpoint = await hookline.endpoints.create({ tenant_id: request.params.customer, url: request.body.url });
  response.status(201).json({ secret: endpoint.secret });
});

// In the portal, customers see their own deliveries, and replay them.
app.get('/customers/:customer/portal', async (request, response) => {
  response.redirect((await hookline.tenants.createPortalLink(request.params.customer)).url);
});

app.post('/customers/:customer/orders/:order/payment', async (request, response) => {
  const { customer, order } = request.params;
  await hookline.events.publish({
    // With an id that follows from the order, a payment that is reported twice makes one event.
    id: `order-paid:${order}`,
    tenant_id: customer,
    type: 'order.paid',
    data: { order, amount: request.body.amount },
  });
  response.sendStatus(202);
});

app.use((error, _request, response, next) => {
  if (!(error instanceof HooklineError)) return next(error);
  response.status(error.isTemporary ? 503 : 400).json({ error: error.message });
});

const server = app.listen(process.env.PORT ?? 3000, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`The shop is on http://127.0.0.1:${server.address().port}`);
});
