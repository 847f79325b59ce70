const { createScenario, useScenarios } = require('../support/scenario');
const { createAnswerCheck } = require('./answer-check');

/** The calls of test/support/api.js and two more, with every answer held to the API's description. */
function checkedClient(client, check) {
  async function request(method, path, body, headers) {
    const answer = await client.request(method, path, body, headers);
    check(method, path, answer);
    return answer;
  }

  const succeeding = (method) => async (path, body, headers) => {
    const answer = await request(method, path, body, headers);
    expect(`${method} ${path}: ${answer.status < 300 ? 'succeeds' : answer.text}`).toMatch(/: succeeds$/);
    return answer.body;
  };
  const calls = Object.fromEntries(
    ['get', 'post', 'put', 'patch', 'delete'].map((name) => [name, succeeding(name.toUpperCase())]),
  );

  /** An answer's status and, for a problem, its code and field: "202", "422 invalid_request url". */
  async function outcome(...args) {
    const { status, body } = await request(...args);
    return (status < 400 ? [status] : [status, body.code, body.field]).filter(Boolean).join(' ');
  }

  /** Every row of a list. `betweenPages` runs before each page but the first. */
  async function list(path, { limit = 250, betweenPages } = {}) {
    const firstPage = `${path}${path.includes('?') ? '&' : '?'}limit=${limit}`;
    let page = await calls.get(firstPage);
    const rows = page.data;
    while (page.next_cursor !== null) {
      await betweenPages?.();
      page = await calls.get(`${firstPage}&cursor=${encodeURIComponent(page.next_cursor)}`);
      rows.push(...page.data);
    }
    return rows;
  }

  return { ...calls, request, outcome, list, ids: async (...args) => idsOf(await list(...args)) };
}

const idsOf = (rows) => rows.map(({ id }) => id);

/**
 * `useScenarios` with checked clients. A scenario also has:
 *
 * - `addKey(fields)`: a new key of its tenant, with a client as `api`;
 * - `addPortal(fields)`: the same for a portal link;
 * - `owner`: a client with the key of `ownerKey`;
 * - `publishMany(count, fields)`: one batch, numbered in `data.n`;
 * - `failOnce(fields)`: publishes, and gives the delivery once its first attempt is logged.
 */
function useCheckedScenarios(serviceOptions) {
  const plain = useScenarios(serviceOptions);

  async function scenario(options) {
    const made = await createScenario(scenario, options);
    const { api, apiAs } = scenario.service;
    const tenant_id = made.tenantId;
    return {
      ...made,
      owner: made.key && apiAs(made.key.key),
      async addKey(fields) {
        const key = await api.post('/v1/api-keys', { role: 'tenant', tenant_id, ...fields });
        return { ...key, api: apiAs(key.key) };
      },
      async addPortal(fields = {}) {
        const link = await api.post(`/v1/tenants/${tenant_id}/portal-links`, fields);
        return { ...link, api: apiAs(new URL(link.url).hash.slice(1)) };
      },
      async publishMany(count, fields) {
        const event = (_, n) => ({ tenant_id, type: 'invoice.paid', data: { n }, ...fields });
        return (await api.post('/v1/events/batch', { events: Array.from({ length: count }, event) })).data;
      },
      failOnce: async (fields) => made.deliveryWhen((await made.publish(fields)).deliveryId, { attempt_count: 1 }),
    };
  }

  beforeAll(async () => {
    const { service, receivers, mail, names } = plain;
    const check = createAnswerCheck((await service.api.request('GET', '/openapi.json')).text);
    const apiAs = (key) => checkedClient(service.apiAs(key), check);
    Object.assign(scenario, { receivers, mail, names, service: { ...service, apiAs, api: apiAs(service.adminKey) } });
  });
  return scenario;
}

module.exports = { idsOf, useCheckedScenarios };
