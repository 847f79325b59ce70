const { proxyActivities } = require('@temporalio/workflow');

const { publishEvent } = proxyActivities({ startToCloseTimeout: '1 minute' });

/** Your own workflow. Temporal may run an activity twice, so the event's id comes from the order, not from chance. */
exports.payOrder = async function payOrder({ tenantId, orderId, amount }) {
  // Charge the customer here.
  const data = { order_id: orderId, amount };
  return publishEvent({ id: `${orderId}:paid`, tenant_id: tenantId, type: 'order.paid', data });
};
