const { registerSearchAttributes } = require('../../dist/workers/search-attributes');
const { SEARCH_ATTRIBUTES } = require('../../dist/workflows/names');
const { useEmbeddedServer } = require('./server');

const server = useEmbeddedServer();

test('workers that start together register each search attribute once', async () => {
  await server.start({ searchAttributes: [] });
  const { connection, workflow } = server.client;
  const add = jest.spyOn(connection.operatorService, 'addSearchAttributes');

  await Promise.all(Array.from({ length: 8 }, () => registerSearchAttributes(connection, 'default')));

  const { config } = await connection.workflowService.describeNamespace({ namespace: 'default' });
  expect(Object.values(config.customSearchAttributeAliases).toSorted()).toEqual(SEARCH_ATTRIBUTES.toSorted());
  expect(add).toHaveBeenCalledTimes(1);
  expect((await workflow.getHandle('hookline-register-search-attributes').describe()).status.name).toBe('TERMINATED');
});
