import { randomInt } from 'node:crypto';

interface SampleType {
  description: string;
  /** The data of the event with this serial number. */
  data(serial: number): Record<string, unknown>;
  schema?: Record<string, unknown>;
}

const amount = () => 100 * randomInt(5, 400);

export const SAMPLE_TYPES = {
  'order.created': {
    description: 'A customer has placed an order.',
    data: (serial) => ({
      order: `ord_${serial}`,
      total: amount(),
      currency: 'EUR',
      items: [{ sku: 'KETTLE-2L', quantity: randomInt(1, 4) }],
    }),
  },
  'order.shipped': {
    description: 'An order has left the warehouse.',
    data: (serial) => ({
      order: `ord_${serial}`,
      tracking_number: `TR${randomInt(1e8, 1e9)}`,
      express: serial % 3 === 0,
    }),
  },
  'invoice.paid': {
    description: 'An invoice was paid in full. Amounts are in cents.',
    data: (serial) => ({ invoice: `inv_${serial}`, amount: amount(), currency: 'EUR' }),
    schema: {
      type: 'object',
      required: ['invoice', 'amount'],
      properties: { invoice: { type: 'string' }, amount: { type: 'integer' }, currency: { type: 'string' } },
    },
  },
  'subscription.renewed': {
    description: 'A subscription has begun a new period.',
    data: (serial) => ({ subscription: `sub_${serial}`, plan: 'team', seats: randomInt(2, 50) }),
  },
} satisfies Record<string, SampleType>;

/** Who publishes what, in turn. The first few reach every sample receiver. */
const ROTATION: [tenant: string, type: keyof typeof SAMPLE_TYPES][] = [
  ['acme', 'invoice.paid'],
  ['globex', 'subscription.renewed'],
  ['acme', 'order.created'],
  ['globex', 'order.created'],
  ['acme', 'order.shipped'],
  ['acme', 'invoice.paid'],
  ['acme', 'order.created'],
  ['globex', 'order.shipped'],
];

let published = 0;

export function nextSampleEvent() {
  const [tenant_id, type] = ROTATION[published % ROTATION.length]!;
  return { tenant_id, type, data: SAMPLE_TYPES[type].data(1000 + published++) };
}
