const { useApiInProcess } = require('../accounts/api-in-process');
const { runCli } = require('../cli/run-cli');

/** Gives a function that starts an empty Hookline with no worker, and the CLI set up to reach it. */
function useCliInProcess() {
  const startApi = useApiInProcess();
  return async function start(dialect) {
    const hookline = await startApi(dialect);
    const { key } = await hookline.api.post('/v1/api-keys', { role: 'admin' });
    const env = { HOOKLINE_URL: hookline.url, HOOKLINE_API_KEY: key };
    const run = (args, input) => runCli(args, { env, input });
    return {
      ...hookline,
      env,
      run,
      exported: async (...args) => (await run(['export', ...args])).stdout,
      async apply(text, ...args) {
        const { code, stdout, stderr } = await run(['apply', '-f', '-', '--json', ...args], text);
        return stdout ? { code, ...JSON.parse(stdout) } : { code, stderr };
      },
      endpoints: async () => (await hookline.api.get('/v1/webhook-endpoints?limit=250')).data,
    };
  };
}

module.exports = { useCliInProcess };
