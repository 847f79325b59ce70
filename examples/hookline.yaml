# hookline apply -f examples/hookline.yaml --dry-run
policies:
  - name: patient
    extends: standard
    timeout: 30s
    retry:
      delays: [1m, 10m, 1h, 6h, 24h]

event_types:
  - name: invoice.paid
    description: An invoice was paid.
    schema:
      type: object
      required: [amount]
    example:
      amount: 10.50

tenants:
  - id: acme
    name: Acme Inc.
    default_policy: patient

endpoints:
  - id: acme-billing
    tenant_id: acme
    url: https://billing.acme.example/webhooks
    event_types: ['invoice.*']
    filter:
      amount: { $gte: 100 }
