import type { Hookline } from '../../client';
import { SAMPLE_TYPES } from './events';
import { GONE_RESPONSES } from './receivers';

/** Makes the demo's policy, tenants, catalogue and endpoints, which lead to the sample receivers at `origin`. */
export async function setUpSamples(hookline: Hookline, { origin }: { origin: string }): Promise<void> {
  await hookline.policies.put('demo', {
    extends: 'standard',
    retry: { delays: ['2s', '5s', '10s', '20s', '30s'], jitter: 0 },
    circuit_breaker: null,
    while_inactive: 'fail',
    disable: { consecutive_failures: 50, gone: { count: GONE_RESPONSES } },
  });

  for (const [id, name] of Object.entries({ acme: 'Acme', globex: 'Globex' })) {
    await hookline.tenants.create({ id, name, default_policy: 'demo', contacts: { technical: [`ops@${id}.example`] } });
  }
  await hookline.apiKeys.create({ role: 'publisher', name: 'Billing service', scopes: ['invoice.*'] });
  await hookline.apiKeys.create({ role: 'tenant', name: 'Acme’s scripts', tenant_id: 'acme' });

  for (const [name, { data, ...type }] of Object.entries(SAMPLE_TYPES)) {
    await hookline.eventTypes.put(name, { ...type, example: data(1000) });
  }

  const endpoints = [
    { tenant_id: 'globex', receiver: 'gone', description: 'Old shop', event_types: ['subscription.renewed'] },
    { tenant_id: 'globex', receiver: 'throttling', description: 'CRM', event_types: ['order.*'] },
    { tenant_id: 'globex', receiver: 'healthy', description: 'Analytics', rate_limit: { count: 2, per: '1s' } },
    { tenant_id: 'acme', receiver: 'flaky', description: 'Accounting', event_types: ['invoice.paid'] },
    { tenant_id: 'acme', receiver: 'healthy', description: 'Warehouse', event_types: ['order.*'], ordered: true },
  ];
  for (const { receiver, ...endpoint } of endpoints) {
    await hookline.endpoints.create({ ...endpoint, url: `${origin}/${receiver}` });
  }
}
