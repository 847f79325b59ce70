const { insertAttempts } = require('../../dist/core/store/queries/deliveries/attempts');
const { useApiInProcess } = require('../accounts/api-in-process');
const { anAttempt } = require('../store/rows');
const { checkResponse } = require('./check-response');

const HOOK_URL = 'http://127.0.0.1:9/hook';

/** Calls Svix's API through `client`, and checks each response against Svix's description. Paths leave out /api/v1. */
function svixThrough(client) {
  async function request(method, path, body, headers) {
    const response = await client.request(method, `/api/v1${path}`, body, headers);
    checkResponse(method, `/api/v1${path}`, response);
    return response;
  }
  const succeeding = (method) => async (path, body, headers) => {
    const response = await request(method, path, body, headers);
    if (response.status >= 300) throw new Error(`${method} ${path} gave ${response.status}: ${response.text}`);
    return response.body;
  };
  const [get, post, put, patch, remove] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map(succeeding);

  /** The status, with an error's code or the place of the input at fault: "404 not_found", "422 body.uid". */
  async function outcome(...args) {
    const { status, body } = await request(...args);
    return status < 300 ? `${status}` : `${status} ${body.code ?? body.detail[0].loc.join('.')}`;
  }
  const ids = async (path) => (await get(path)).data.map((item) => item.id ?? item.name);
  return { request, get, post, put, patch, delete: remove, outcome, ids };
}

/** Like `useApiInProcess`, with `svix` beside `api`. No worker runs, so `logAttempt` stands in for one. */
function useSvixInProcess() {
  const startApi = useApiInProcess();
  return async (dialect, options) => {
    const service = await startApi(dialect, options);
    async function logAttempt(eventId, claim, fields) {
      const [{ id, endpoint_id }] = (await service.api.get(`/v1/deliveries?event_id=${eventId}`)).data;
      const logged = { deliveryId: id, endpointId: endpoint_id, claim, attempt: anAttempt(fields) };
      await service.store.db.transaction(async (tx) => insertAttempts(tx, [logged]));
    }
    return { ...service, svix: svixThrough(service.api), svixAs: (key) => svixThrough(service.apiAs(key)), logAttempt };
  };
}

module.exports = { HOOK_URL, useSvixInProcess };
