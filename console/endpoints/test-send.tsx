import { useState } from 'react';
import { bodyOf, api, byId } from '../api/client';
import type { Attempt, Endpoint } from '../api/resources';
import { AttemptVerdict } from '../deliveries/attempt-exchange';
import { SampleFields, useHasSampleFields } from '../event-types/sample-fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { Code } from '../ui/code';
import { isPolling } from '../words/polling';

export function TestForm({ endpoint }: { endpoint: Endpoint }) {
  const [attempt, setAttempt] = useState<Attempt>();
  const hasFields = useHasSampleFields();
  async function submit(values: FormValues) {
    const body = { type: values.text('type'), data: values.json('data') };
    setAttempt(undefined);
    setAttempt(await bodyOf(api.POST('/v1/webhook-endpoints/{id}/test', { ...byId(endpoint.id), body })));
  }
  return (
    <Form action="Send test" submit={submit} disabled={!hasFields}>
      <p>
        One signed {endpoint.destination ? 'message' : 'request'}, with no retry. It counts toward no disabling rule.
        {isPolling(endpoint) && ' Start a consumer first: the test waits for it to fetch and acknowledge the message.'}
      </p>
      <SampleFields patterns={endpoint.event_types} />
      <TestAnswer attempt={attempt} />
    </Form>
  );
}

export function TestAnswer({ attempt }: { attempt: Attempt | undefined }) {
  return (
    <div role="status" className="stack tight">
      {attempt && <AttemptVerdict attempt={attempt} />}
      {attempt?.response_body && <Code label="Response body" text={attempt.response_body} />}
    </div>
  );
}
