const { describeBehaviours } = require('./behaviours');

describeBehaviours({
  failure: 'unacknowledged',
  policy: { timeout: '8s', connect_timeout: '8s' },
  hasNoCircuit: true,
  // Until it is opened, the consumer fetches messages and never acknowledges them.
  newInbox() {
    const taken = [];
    let [isOpen, isStopped] = [false, false];
    let polling, consuming;

    async function consume(poll) {
      for (let ack = []; !isStopped;) {
        const keeps = isOpen;
        const { data } = await (polling = poll({ ack, wait: '500ms', ack_within: keeps ? '1m' : '1s' }));
        if (keeps) taken.push(...data);
        ack = keeps ? data.map((message) => message.delivery_id) : [];
      }
    }

    return {
      fields: { destination: { type: 'poll' } },
      attach({ id, poll_token }, service) {
        const poll = (body) => service.apiAs(poll_token).post(`/v1/webhook-endpoints/${id}/poll`, body);
        consuming = consume(poll).catch((error) => {
          // The suite may delete the endpoint before it closes the inbox.
          if (!error.message.includes('401')) throw error;
        });
      },
      async open() {
        isOpen = true;
        await polling;
      },
      messages: () => taken,
      async close() {
        isStopped = true;
        await consuming;
      },
    };
  },
});
