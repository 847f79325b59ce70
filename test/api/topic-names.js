const ON_BOTH_STORES = [
  'tenants',
  'publishing',
  'fan-out',
  'event-list',
  'delivery-log',
  'recoveries',
  'erasure',
  'stats',
  'endpoints',
  'privileges',
  'credentials',
];
const ON_ONE_STORE = ['routes', 'keys', 'policies', 'portal-links', 'resending', 'limits', 'bad-input', 'http'];

module.exports = { ON_BOTH_STORES, ON_ONE_STORE };
