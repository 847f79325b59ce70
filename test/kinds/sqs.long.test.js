const { randomUUID } = require('node:crypto');
const { startElasticMq } = require('../support/elasticmq');
const { describeBehaviours } = require('./behaviours');

let server;
beforeAll(async () => (server = await startElasticMq()));
afterAll(() => server?.stop());

describeBehaviours({
  failure: 'unroutable',
  newInbox() {
    // Only a FIFO queue gives its messages back in order.
    const { destination, create, messages } = server.queue(`${randomUUID()}.fifo`);
    return { fields: { destination }, open: create, messages };
  },
});
