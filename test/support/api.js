/**
 * Calls the API with one key. `request` gives any answer; `get`, `post` and the rest give the body of a 2xx and throw
 * on any other. A string or a Buffer is sent as it is, and anything else as JSON.
 */
function apiClient(baseUrl, key) {
  async function request(method, path, body, headers = {}) {
    const response = await fetch(baseUrl + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text !== '' && /json/.test(response.headers.get('content-type'));
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : null };
  }

  const succeeding = (method) => async (path, body, headers) => {
    const answer = await request(method, path, body, headers);
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  };
  const [get, post, put, patch, remove] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map(succeeding);
  return { request, get, post, put, patch, delete: remove };
}

module.exports = { apiClient };
