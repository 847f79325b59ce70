const { proxyLocalActivities } = require('@temporalio/workflow');

const { send } = proxyLocalActivities({ startToCloseTimeout: '1 minute' });

exports.delivery = async function delivery(deliveryId) {
  await send(deliveryId);
};
