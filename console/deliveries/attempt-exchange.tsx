import type { Attempt } from '../api/resources';
import { Code, headerLines } from '../ui/code';
import { CopyButton } from '../ui/copy';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { curlCommand } from '../words/curl';
import { outcomeOf } from '../words/outcomes';
import { formatLatency } from '../words/quantities';

/** What came back from one attempt, and what was sent. */
export function AttemptExchange({ attempt, body }: { attempt: Attempt; body: string | null }) {
  const { method, url, remote_ip, request_headers, response_headers, response_body } = attempt;
  const responseHeaders = headerLines(response_headers ?? {});
  const isHttp = attempt.destination_type === null;
  const noun = isHttp ? 'Request' : 'Message';
  const curl = isHttp && body !== null && curlCommand({ method, url, headers: request_headers, body });
  return (
    <>
      <Card
        title={`${isHttp ? 'Response to' : 'Outcome of'} ${attempt.probe ? 'a probe' : `attempt ${attempt.number}`}`}
      >
        <div className="stack tight">
          <AttemptVerdict attempt={attempt} />
          {response_body && <Code label="Response body" text={response_body} />}
          {responseHeaders && <Code label="Response headers" text={responseHeaders} />}
        </div>
      </Card>
      <Card title={noun} actions={curl && <CopyButton text={curl} label="Copy as curl" showLabel />}>
        <div className="stack tight">
          <p>
            <code>{isHttp ? `${method} ${url}` : url}</code>{' '}
            {remote_ip && <span className="muted">at {remote_ip}</span>}
          </p>
          <RequestBody body={body} label={`${noun} body`} />
          <Code label={`${noun} headers`} text={headerLines(request_headers)} />
        </div>
      </Card>
    </>
  );
}

export function AttemptVerdict({ attempt }: { attempt: Attempt }) {
  return (
    <Notice
      tone={attempt.error_class ? 'danger' : 'success'}
      title={`${outcomeOf(attempt)} after ${formatLatency(attempt.duration_ms)}`}
    >
      {attempt.error_message && <p>{attempt.error_message}</p>}
    </Notice>
  );
}

export function RequestBody({ body, label = 'Request body' }: { body: string | null; label?: string }) {
  if (body !== null) return <Code label={label} text={body} />;
  return <Notice tone="neutral" title="The body was erased, or is withheld as personal data" />;
}
