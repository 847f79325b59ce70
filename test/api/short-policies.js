/** One attempt, made with no workflow, so that many deliveries end quickly. */
const ONE_ATTEMPT = { retry: null, disable: null, first_attempt: 'direct' };

/** A failed delivery stays pending for longer than any test runs. */
const RETRY_IN_AN_HOUR = { retry: { delays: ['1h', '1h'], jitter: 0 }, disable: null };

const THREE_QUICK_ATTEMPTS = { retry: { delays: ['50ms', '50ms'], jitter: 0 }, disable: null };

module.exports = { ONE_ATTEMPT, RETRY_IN_AN_HOUR, THREE_QUICK_ATTEMPTS };
