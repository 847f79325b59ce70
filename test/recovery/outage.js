const { withDeliveries } = require('../../dist/core/dispatch/queue-work');
const { ended, ownedBy } = require('../../dist/core/domain/delivery/delivery');
const { advanceRecovery } = require('../../dist/core/operations/recovery/advance');
const { sql } = require('../../dist/core/store/sql');
const { useApiInProcess } = require('../accounts/api-in-process');

const since = '2020-01-01';

const withShorthands = (api) => ({
  ...api,
  list: async (path) => (await api.get(path)).data,
  refusal: (...call) => api.request(...call).then(({ status, body }) => `${status} ${body.code}`),
});

/**
 * Gives a function that serves the API on a new store with no worker. The test plays the worker's part: it decides each
 * delivery's outcome, and takes a recovery's steps.
 */
function useOutages() {
  const startApi = useApiInProcess();
  return async function start(dialect) {
    const world = await startApi(dialect);
    const { store } = world;
    const api = withShorthands(world.api);

    /** `outcome` is a final status, or a stage in which to wait for a retry. */
    const decide = (deliveries, outcome) =>
      withDeliveries(store, deliveries, (work, rows) => {
        const tried = { attempt_count: 1, first_attempt_at: work.now };
        const retryAt = work.now + 3_600_000;
        const changes = ['sleeping', 'held'].includes(outcome)
          ? { ...ownedBy(outcome, retryAt), next_attempt_at: retryAt, queued_at: null }
          : ended(outcome, work.now);
        for (const row of rows) work.move(row, { ...changes, ...tried });
      });

    async function addEndpoint(tenant_id = 'default', fields) {
      await api.request('POST', '/v1/tenants', { id: tenant_id });
      const endpoint = await api.post('/v1/webhook-endpoints', { tenant_id, url: 'http://127.0.0.1:9/', ...fields });
      const { id } = endpoint;
      const path = `/v1/webhook-endpoints/${id}`;
      const queued = () =>
        store.db.all(
          sql`select * from deliveries where endpoint_id = ${id} and stage = 'queued' order by queued_at, id`,
        );
      return {
        id,
        path,
        queued,
        queuedEvents: async () => (await queued()).map((row) => row.event_id),
        decideQueued: async (outcome) => decide(await queued(), outcome),
        replay: (eventId) => api.post(`${path}/deliveries/${eventId}/replay`),
        /** Publishes events, each given by its id or its fields, and gives their deliveries here this outcome. */
        async publish(outcome, ...events) {
          const fieldsOf = (event) => (typeof event === 'string' ? { id: event } : event);
          const batch = events.map((event) => ({ tenant_id, type: 'invoice.paid', data: {}, ...fieldsOf(event) }));
          const { data } = await api.post('/v1/events/batch', { events: batch });
          const deliveries = data.flatMap((event) => event.deliveries).filter((it) => it.endpoint_id === id);
          if (outcome !== 'queued') await decide(deliveries, outcome);
          return deliveries;
        },
      };
    }

    const read = ({ id }) => api.get(`/v1/recoveries/${id}`);
    /** Advances until the workflow would wait or end, and gives the recovery with the workflow's `next`. */
    async function run(recovery) {
      let progress;
      do progress = await advanceRecovery(store, recovery.id);
      while (progress.next === 'send');
      return { ...(await read(recovery)), next: progress.next };
    }
    const begin = (fields) => api.post('/v1/recoveries', { since, ...fields });
    return {
      ...world,
      api,
      apiAs: (key) => withShorthands(world.apiAs(key)),
      decide,
      addEndpoint,
      read,
      run,
      begin,
      count: (fields) => begin({ ...fields, dry_run: true }),
      recover: async (fields) => run(await begin(fields)),
      delivery: ({ id }) => api.get(`/v1/deliveries/${id}`),
      missed: async (query = '') => (await api.list(`/v1/deliveries?status=missed${query}`)).map((row) => row.event_id),
    };
  };
}

const numbered = (count, prefix = 'e') => Array.from({ length: count }, (_, at) => `${prefix}${at}`);

module.exports = { numbered, since, useOutages };
