const { setImmediate: nextTurn } = require('node:timers/promises');
const { changingWorkers, startingEagerly } = require('../../dist/workers/eager-starts');

test('no worker is changed while a start is under way, nor the other way round, even if either fails', async () => {
  const steps = [];
  const failing = (name) => async () => {
    steps.push(`${name} begins`);
    await nextTurn();
    steps.push(`${name} ends`);
    throw new Error(name);
  };
  const ends = await Promise.allSettled([
    startingEagerly(failing('a start')),
    changingWorkers(failing('a change')),
    startingEagerly(failing('the next start')),
  ]);

  const names = ['a start', 'a change', 'the next start'];
  expect(steps).toEqual(names.flatMap((name) => [`${name} begins`, `${name} ends`]));
  expect(ends.map(({ reason }) => reason.message)).toEqual(names);
});
