// An endpoint's `transform` is a script that reshapes each request before it is signed.

export const SCRIPT_METHODS = ['POST', 'PUT', 'PATCH'] as const;

export interface Transform {
  /** Null if only the other fields have been set so far, as Svix's API allows. */
  script: string | null;
  /** Absent unless it was chosen. The script runs unless this is false. */
  enabled?: boolean;
  /** The script reads them in `webhook.env`. */
  variables: Record<string, string>;
}

/** The script that reshapes the receiver's requests, if one does. */
export const activeScriptOf = ({ transform }: { transform?: Transform }) =>
  transform && transform.enabled !== false ? transform.script : null;

/** The request that a script has made of an event. */
export interface ScriptedRequest {
  method: (typeof SCRIPT_METHODS)[number];
  /** The whole URL, credentials included. Null if the script left it as it was. */
  url: string | null;
  /** Those that the script set, apart from `Content-Type`. */
  headers: Record<string, string>;
  mediaType: string;
  body: string;
}

export interface ScriptFailure {
  kind: 'failed';
  /** Null if no line is at fault, as when the script returns nothing. */
  line: number | null;
  /** It may quote the event's data. */
  message: string;
}

/** Why a script gave no request. `busy`: its turn did not come in time, so it has not run. */
export type NoRequest = ScriptFailure | { kind: 'skipped' } | { kind: 'busy' };

export type Transformed = { kind: 'request'; request: ScriptedRequest } | NoRequest;

export const describeFailure = ({ line, message }: ScriptFailure) =>
  `The script failed${line === null ? '' : ` at line ${line}`}: ${message.replace(/(?<![.!?])$/, '.')}`;

/** What the log of attempts keeps of a scripted request, since the script may be edited afterwards. */
export interface LoggedScript {
  method: ScriptedRequest['method'];
  /** The URL and the headers, which may hold credentials, encrypted with the receiver's `logKey`. Null if it set neither. */
  sealed: string | null;
}

export const SKIPPED_MESSAGE = "The endpoint's script skipped the event.";
