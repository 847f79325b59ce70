const { describeBehaviours } = require('./behaviours');

describeBehaviours({
  failure: 'http_5xx',
  newInbox(receivers) {
    const taken = [];
    const receiver = receivers.add(500);
    return {
      fields: { url: receiver.url },
      open: () => receiver.answerWith((request) => taken.push(request) && 204),
      messages: () => taken,
    };
  },
});
