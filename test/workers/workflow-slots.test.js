const { createWorkflowSlots, WORKFLOW_SLOTS } = require('../../dist/workers/workflow-slots');

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** Slots of which one polled task, the most that may, is running; and a further poll that asks for one. */
async function withPollWaiting() {
  const slots = createWorkflowSlots(() => 1);
  const stopping = new AbortController();
  const permit = await slots.reserveSlot({}, stopping.signal);
  slots.markSlotUsed({ permit });
  const next = slots.reserveSlot({}, stopping.signal);
  const stateAfter = async (ms) => {
    await jest.advanceTimersByTimeAsync(ms);
    return Promise.race([next.then(() => 'reserved'), Promise.resolve().then(() => 'waiting')]);
  };
  return { slots, permit, stopping, next, stateAfter };
}

test('a poll waits until a polled task has ended, and a first attempt does not', async () => {
  const { slots, permit, stateAfter } = await withPollWaiting();
  const eager = slots.tryReserveSlot({});
  slots.markSlotUsed({ permit: eager });
  slots.releaseSlot({ permit: eager });
  expect([eager, await stateAfter(0)]).toEqual([expect.any(Object), 'waiting']);

  slots.releaseSlot({ permit });
  expect(await stateAfter(0)).toBe('reserved');
});

test('a polled task that hangs holds up the next poll for only a moment', async () => {
  const { stateAfter } = await withPollWaiting();
  expect([await stateAfter(100), await stateAfter(1000)]).toEqual(['waiting', 'reserved']);
});

test('a poll that waits is given up when the worker stops', async () => {
  const { stopping, next } = await withPollWaiting();
  stopping.abort();
  await expect(next).rejects.toMatchObject({ name: 'AbortError' });
});

test('first attempts are refused when every slot is taken, until one is free', () => {
  const slots = createWorkflowSlots(() => 1);
  const permits = Array.from({ length: WORKFLOW_SLOTS + 1 }, () => slots.tryReserveSlot({}));
  expect(permits.indexOf(null)).toBe(WORKFLOW_SLOTS);
  slots.releaseSlot({ permit: permits[0] });
  expect(slots.tryReserveSlot({})).not.toBeNull();
});
