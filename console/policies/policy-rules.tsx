import type { Policy } from '../api/resources';
import { wireName } from '../endpoints/wire-words';
import { useCaller } from '../session/caller';
import { Facts } from '../ui/page';
import { counted, spellDuration } from '../words/quantities';
import { PolicyLink } from './policy-field';

const WHILE_INACTIVE = {
  hold: 'Deliveries wait for up to 7 days, and go out on resume',
  fail: 'Deliveries fail, and can be replayed',
};

const messageFacts = ({ wire, envelope }: Policy) => ({
  Signature: wireName(wire),
  Body: envelope ? 'The event’s id, type, time and data' : 'The event’s data alone',
});

/** The part of a policy that applies to a polling endpoint. */
export function PollingRules({ policy }: { policy: Policy }) {
  return (
    <Facts
      facts={{
        ...messageFacts(policy),
        'Time to acknowledge': `${spellDuration(policy.timeout)}, unless the poll sets ack_within`,
        'With no consumer': 'Deliveries wait for 30 days, and use no attempt',
        'While not active': WHILE_INACTIVE[policy.while_inactive],
        'Disables after': 'Never',
      }}
    />
  );
}

/** Everything in a policy but its schedule, in sentences. A broker gives no HTTP statuses, so rules for those can be left out. */
export function PolicyRules({ policy, isHttp = true }: { policy: Policy; isHttp?: boolean }) {
  const { isStaff } = useCaller();
  const { on_429, circuit_breaker: breaker } = policy;
  const disabling = disablingRules(isHttp ? policy.disable : { ...policy.disable, gone: null });
  return (
    <Facts
      facts={{
        Extends: policy.extends && <PolicyLink name={policy.extends} />,
        ...messageFacts(policy),
        Timeouts: `${spellDuration(policy.connect_timeout)} to connect, ${spellDuration(policy.timeout)} in all`,
        'On HTTP 429':
          isHttp &&
          (on_429
            ? `Sends nothing to the endpoint for as long as Retry-After asks (${spellDuration(on_429.default_wait)} if absent, at most ${spellDuration(on_429.max_wait)}) and uses no attempt. Gives up after ${spellDuration(on_429.give_up_after)}.`
            : 'Retried like any failure'),
        'On HTTP 503':
          isHttp &&
          on_429 &&
          policy.retry_after_on_503 &&
          'A Retry-After lengthens the next wait. The attempt is used.',
        'In an outage':
          breaker &&
          `After ${counted(breaker.after, 'failure')} in a row, retries are held and one at a time probes the receiver: after ${spellDuration(breaker.min_wait)}, then at longer waits of up to ${spellDuration(breaker.max_wait)}. Any success releases them.`,
        'On HTTP 410':
          isHttp && (policy.on_410 === 'stop' ? 'The delivery fails, with no retry' : 'Retried like any failure'),
        'While not active': WHILE_INACTIVE[policy.while_inactive],
        'Disables after': disabling.length === 0 ? 'Never' : disabling.map((rule) => <div key={rule}>{rule}</div>),
        'Then mails': policy.notify
          ? `${isStaff ? 'The tenant’s' : 'Your'} ${policy.notify === 'admins' ? 'admin' : 'technical'} contacts`
          : 'Nobody',
        'First attempt':
          isStaff &&
          (policy.first_attempt === 'direct'
            ? 'Straight from the store; only retries get a workflow'
            : 'In a workflow'),
      }}
    />
  );
}

function disablingRules({ no_success_for, consecutive_failures, gone, all_dead_within }: Policy['disable']) {
  return [
    no_success_for && `${spellDuration(no_success_for)} of failures with no success`,
    consecutive_failures && `${counted(consecutive_failures, 'failure')} in a row`,
    gone && `${counted(gone.count, 'response')} of 410 Gone within ${spellDuration(gone.within)}`,
    all_dead_within && `${spellDuration(all_dead_within)} in which every delivery ended undelivered`,
  ].filter((rule) => typeof rule === 'string');
}
