// Made from the route table by `npm run generate`. Do not edit.
export interface paths {
  '/v1/events': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List events
     * @description Newest first; with `since`, oldest first, for reconciling. A page also ends once it has 1 MiB of data.
     *
     *     Roles: admin, tenant, viewer.
     */
    get: operations['listEvents'];
    put?: never;
    /**
     * Publish an event
     * @description Responds once the event and its deliveries are on disk. The same event again gives the first response.
     *
     *     Roles: admin, publisher.
     *
     *     Errors of its own: `idempotency_conflict`, `schema_violation`.
     */
    post: operations['publishEvent'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/events/batch': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Publish up to 1,000 events
     * @description Stores all of them or none, unless `atomic` is `false`. The results are in the order of the events.
     *
     *     Roles: admin, publisher.
     *
     *     Errors of its own: `idempotency_conflict`, `schema_violation`.
     */
    post: operations['publishEvents'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/events/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get an event
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getEvent'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/events/{id}/content': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get an event's data alone, byte for byte
     * @description Roles: admin, tenant, viewer.
     *
     *     Errors of its own: `event_erased`.
     */
    get: operations['getEventContent'];
    put?: never;
    post?: never;
    /**
     * Erase an event's data
     * @description Also erases the receivers' response bodies, and cancels what is pending.
     *
     *     Roles: admin, tenant.
     */
    delete: operations['eraseEvent'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List endpoints
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listEndpoints'];
    put?: never;
    /**
     * Create an endpoint
     * @description Roles: admin, tenant.
     *
     *     Errors of its own: `url_not_allowed`, `policy_not_found`, `endpoint_quota_exceeded`, `already_exists`.
     */
    post: operations['createEndpoint'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get an endpoint
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getEndpoint'];
    put?: never;
    post?: never;
    /**
     * Delete an endpoint
     * @description Its pending deliveries fail at once.
     *
     *     Roles: admin, tenant.
     */
    delete: operations['deleteEndpoint'];
    options?: never;
    head?: never;
    /**
     * Change an endpoint
     * @description `{"status": "active"}` resumes it. A tenant key that changes `url` or `destination` clears `pii_enabled`, and for another server or queue must give its headers and OAuth2 secret again.
     *
     *     Roles: admin, tenant.
     *
     *     Errors of its own: `url_not_allowed`, `policy_not_found`, `endpoint_quota_exceeded`, `already_exists`.
     */
    patch: operations['updateEndpoint'];
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/pause': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Pause an endpoint
     * @description Roles: admin, tenant.
     */
    post: operations['pauseEndpoint'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/resume': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Resume an endpoint
     * @description Roles: admin, tenant.
     *
     *     Errors of its own: `endpoint_quota_exceeded`.
     */
    post: operations['resumeEndpoint'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/disable': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Disable an endpoint
     * @description Roles: admin, tenant.
     */
    post: operations['disableEndpoint'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/secret': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Reveal the signing secret
     * @description Roles: admin, tenant.
     */
    get: operations['getSecret'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/secret/rotate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Rotate the signing secret
     * @description The older secrets also sign for `overlap`, which is 24h unless given.
     *
     *     Roles: admin, tenant.
     */
    post: operations['rotateSecret'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/test': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Send a sample once
     * @description Works in any status, and counts toward no rule. Without `data` it sends the event type's example.
     *
     *     Roles: admin, tenant.
     */
    post: operations['testEndpoint'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/poll': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Fetch and acknowledge a polling endpoint's messages
     * @description It takes the endpoint's `poll_token` as its key too. What is not acknowledged comes again, and a late or repeated acknowledgement is harmless. A response holds 4 MiB of messages at most, or one larger message.
     *
     *     Roles: admin, tenant.
     *
     *     Errors of its own: `not_a_polling_endpoint`.
     */
    post: operations['pollEndpoint'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/poll-token/rotate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Replace a polling endpoint's token
     * @description The old token stops working at once. Deliveries wait for the consumers to get the new one.
     *
     *     Roles: admin, tenant.
     *
     *     Errors of its own: `not_a_polling_endpoint`.
     */
    post: operations['rotatePollToken'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/transformations/preview': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Run a script on an event, and send nothing
     * @description A script that does not compile, or that fails, gives a 200 with an `error`.
     *
     *     Roles: admin, tenant.
     *
     *     Errors of its own: `event_erased`.
     */
    post: operations['previewTransformation'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/transformations/ready-made': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List the ready-made scripts
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listReadyMadeScripts'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/deliveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List deliveries
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listDeliveries'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/deliveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List an endpoint's deliveries
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listEndpointDeliveries'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/deliveries/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get a delivery with its attempts
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getDelivery'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/deliveries/{id}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Cancel a pending delivery
     * @description Roles: admin, tenant.
     *
     *     Errors of its own: `delivery_not_pending`.
     */
    post: operations['cancelDelivery'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/deliveries/{id}/retry': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Make a pending delivery's next attempt now
     * @description Roles: admin, tenant.
     *
     *     Errors of its own: `delivery_not_pending`, `endpoint_not_active`, `delivery_blocked`.
     */
    post: operations['retryDelivery'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/deliveries/{eventId}/replay': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Send an event to an endpoint again
     * @description Makes a new delivery, with a full schedule, ahead of any backlog. Every call sends.
     *
     *     Roles: admin, tenant.
     *
     *     Errors of its own: `endpoint_not_active`, `delivery_blocked`, `event_erased`.
     */
    post: operations['replayEvent'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/recoveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List recoveries
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listAllRecoveries'];
    put?: never;
    /**
     * Send what was missed to one endpoint, a tenant or everyone
     * @description Covers every endpoint that the key may see, unless `tenant_id` or `endpoint_id` narrows it. Those that are not active are skipped, and counted.
     *
     *     Roles: admin, tenant.
     *
     *     Errors of its own: `endpoint_not_active`, `endpoint_quota_exceeded`, `too_many_recoveries`, `tenant_not_found`.
     */
    post: operations['createRecovery'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/recoveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List an endpoint's recoveries
     * @description Those that were started for this endpoint alone.
     *
     *     Roles: admin, tenant, viewer.
     */
    get: operations['listRecoveries'];
    put?: never;
    /**
     * Send an endpoint what it has missed
     * @description The same as `POST /v1/recoveries` with this `endpoint_id`.
     *
     *     Roles: admin, tenant.
     *
     *     Errors of its own: `endpoint_not_active`, `endpoint_quota_exceeded`, `too_many_recoveries`, `tenant_not_found`.
     */
    post: operations['startRecovery'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/recoveries/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get what a recovery has sent, and what has arrived
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getRecovery'];
    put?: never;
    post?: never;
    /**
     * Cancel a recovery
     * @description The deliveries that it has made go on.
     *
     *     Roles: admin, tenant.
     */
    delete: operations['cancelRecovery'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/alerts': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List alerts
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listAlerts'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/alerts/{id}/acknowledge': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Acknowledge an alert
     * @description Roles: admin, tenant.
     */
    post: operations['acknowledgeAlert'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/tenants': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List tenants
     * @description Roles: admin, viewer.
     */
    get: operations['listTenants'];
    put?: never;
    /**
     * Create a tenant
     * @description Roles: admin.
     *
     *     Errors of its own: `already_exists`, `policy_not_found`.
     */
    post: operations['createTenant'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/tenants/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get a tenant
     * @description Roles: admin, viewer.
     */
    get: operations['getTenant'];
    put?: never;
    post?: never;
    /**
     * Delete a tenant
     * @description Cancels its deliveries, revokes its keys and erases all of it.
     *
     *     Roles: admin.
     *
     *     Errors of its own: `read_only`.
     */
    delete: operations['deleteTenant'];
    options?: never;
    head?: never;
    /**
     * Change a tenant
     * @description Roles: admin.
     *
     *     Errors of its own: `already_exists`, `policy_not_found`.
     */
    patch: operations['updateTenant'];
    trace?: never;
  };
  '/v1/tenants/{id}/portal-links': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Make a link to the console for one tenant
     * @description Whoever has the link acts for the tenant until it expires: after 1h unless given.
     *
     *     Roles: admin.
     */
    post: operations['createPortalLink'];
    /**
     * Revoke all of a tenant's portal links
     * @description `DELETE /v1/api-keys/{id}` revokes one.
     *
     *     Roles: admin.
     */
    delete: operations['revokePortalLinks'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/api-keys': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List API keys
     * @description Roles: admin, viewer.
     */
    get: operations['listApiKeys'];
    put?: never;
    /**
     * Create an API key
     * @description A `publisher` key with a `tenant_id` or `scopes` can publish only within them.
     *
     *     Roles: admin.
     */
    post: operations['createApiKey'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/api-keys/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /**
     * Revoke a key, a portal link or a session
     * @description Deliveries to the endpoints that it owns fail until those are moved to another key.
     *
     *     Roles: admin.
     */
    delete: operations['revokeApiKey'];
    options?: never;
    head?: never;
    /**
     * Change a key's name, scopes or expiry
     * @description Roles: admin.
     *
     *     Errors of its own: `read_only`.
     */
    patch: operations['updateApiKey'];
    trace?: never;
  };
  '/v1/api-keys/{id}/rotate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Give a key a new text
     * @description It keeps its id and its endpoints. The old text stops working at once.
     *
     *     Roles: admin.
     *
     *     Errors of its own: `read_only`.
     */
    post: operations['rotateApiKey'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/session': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /**
     * Sign out
     * @description Ends the session that makes this call, which a sign-in through OpenID Connect began.
     *
     *     Roles: admin, viewer.
     */
    delete: operations['endSession'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/policies': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List policies, the built-in ones first
     * @description A tenant key sees only its default policy and those of its tenant's endpoints.
     *
     *     Roles: admin, tenant, viewer.
     */
    get: operations['listPolicies'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/policies/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get a policy, merged with those that it extends
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getPolicy'];
    /**
     * Store a policy
     * @description Objects merge key by key, and null switches a rule off. Pending deliveries keep their timeouts and retry rules.
     *
     *     Roles: admin.
     *
     *     Errors of its own: `read_only`, `policy_not_found`.
     */
    put: operations['putPolicy'];
    post?: never;
    /**
     * Delete a policy that no endpoint, tenant or other policy uses
     * @description Roles: admin.
     *
     *     Errors of its own: `in_use`, `read_only`.
     */
    delete: operations['deletePolicy'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/event-types': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List the declared event types, by name
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listEventTypes'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/event-types/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get an event type
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getEventType'];
    /**
     * Declare an event type
     * @description Events of a type with a `schema` are checked against it. Test sends use its `example`.
     *
     *     Roles: admin.
     *
     *     Errors of its own: `schema_violation`.
     */
    put: operations['putEventType'];
    post?: never;
    /**
     * Remove a declaration
     * @description Events of the type can still be published.
     *
     *     Roles: admin.
     */
    delete: operations['deleteEventType'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/configuration/preview': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Check policies, event types, tenants and endpoints, and change nothing
     * @description Tells, for each resource in order, what storing it would change or why it would be refused. They may name each other. Endpoint quotas are not checked.
     *
     *     Roles: admin.
     */
    post: operations['previewConfiguration'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhook-endpoints/{id}/credentials': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Reveal all of an endpoint's credentials
     * @description In the fields that create an endpoint, so that it can be made again elsewhere.
     *
     *     Roles: admin.
     */
    get: operations['getCredentials'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/audit': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List who changed what, and who read a secret
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['listAuditEntries'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/branding': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get the operator's branding
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getBranding'];
    /**
     * Set the branding of the portal, the mail and the catalogue
     * @description Replaces it whole: a field that is left out is cleared.
     *
     *     Roles: admin.
     */
    put: operations['putBranding'];
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/me': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Tell what this key is
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getCaller'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/stats': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get counts over time, and how things stand
     * @description Roles: admin, tenant, viewer.
     */
    get: operations['getStats'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/metrics': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Get metrics for Prometheus
     * @description Roles: admin, monitor, viewer.
     */
    get: operations['getMetrics'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
}
export interface webhooks {
  event: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** An event that was published */
    post: {
      parameters: {
        query?: never;
        header?: {
          /** @description On the `standard` wire: `{id}`. */
          'webhook-id'?: string;
          /** @description On the `standard` wire: `{timestamp}`. */
          'webhook-timestamp'?: string;
          /** @description On the `standard` wire: `{signatures}`. */
          'webhook-signature'?: string;
          /** @description On the `omi` wire: `{id}`. */
          'Omi-Event-Id'?: string;
          /** @description On the `omi` wire: `{timestamp}`. */
          'Omi-Signature-Timestamp'?: string;
          /** @description On the `omi` wire: `{signatures}`. */
          'Omi-Signature'?: string;
          /** @description On the `omi` wire: `{retry_count}`. */
          'Omi-Retry-Count'?: string;
          /** @description On the `omi` wire: `{retry_reason}`. */
          'Omi-Retry-Reason'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'OH-Event-Id'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'Idempotency-Key'?: string;
          /** @description On the `officehero` wire: `{attempt}`. */
          'OH-Event-Attempt'?: string;
          /** @description On the `officehero` wire: `t={timestamp},{signatures}`. */
          'OH-Signature'?: string;
          /** @description On the `svix` wire: `{id}`. */
          'svix-id'?: string;
          /** @description On the `svix` wire: `{timestamp}`. */
          'svix-timestamp'?: string;
          /** @description On the `svix` wire: `{signatures}`. */
          'svix-signature'?: string;
          /** @description On the `github` wire: `{id}`. */
          'X-GitHub-Delivery'?: string;
          /** @description On the `github` wire: `{type}`. */
          'X-GitHub-Event'?: string;
          /** @description On the `github` wire: `{signatures}`. */
          'X-Hub-Signature-256'?: string;
          /** @description On the `stripe` wire: `t={timestamp},{signatures}`. */
          'Stripe-Signature'?: string;
          /** @description On the `shopify` wire: `{id}`. */
          'X-Shopify-Event-Id'?: string;
          /** @description On the `shopify` wire: `{delivery_id}`. */
          'X-Shopify-Webhook-Id'?: string;
          /** @description On the `shopify` wire: `{type}`. */
          'X-Shopify-Topic'?: string;
          /** @description On the `shopify` wire: `{signatures}`. */
          'X-Shopify-Hmac-Sha256'?: string;
        };
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': {
            id: string;
            type: string;
            /**
             * Format: date-time
             * @example 2027-01-31T09:30:00.000Z
             */
            occurred_at: string;
            /** @description The publisher's own bytes. */
            data?: unknown;
          };
        };
      };
      responses: {
        /** @description Delivered. */
        '2XX': {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
        /** @description Retried, as the endpoint's policy says. */
        default: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  'hookline.endpoint.disabled': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** For the tenant operator: an endpoint was disabled */
    post: {
      parameters: {
        query?: never;
        header?: {
          /** @description On the `standard` wire: `{id}`. */
          'webhook-id'?: string;
          /** @description On the `standard` wire: `{timestamp}`. */
          'webhook-timestamp'?: string;
          /** @description On the `standard` wire: `{signatures}`. */
          'webhook-signature'?: string;
          /** @description On the `omi` wire: `{id}`. */
          'Omi-Event-Id'?: string;
          /** @description On the `omi` wire: `{timestamp}`. */
          'Omi-Signature-Timestamp'?: string;
          /** @description On the `omi` wire: `{signatures}`. */
          'Omi-Signature'?: string;
          /** @description On the `omi` wire: `{retry_count}`. */
          'Omi-Retry-Count'?: string;
          /** @description On the `omi` wire: `{retry_reason}`. */
          'Omi-Retry-Reason'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'OH-Event-Id'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'Idempotency-Key'?: string;
          /** @description On the `officehero` wire: `{attempt}`. */
          'OH-Event-Attempt'?: string;
          /** @description On the `officehero` wire: `t={timestamp},{signatures}`. */
          'OH-Signature'?: string;
          /** @description On the `svix` wire: `{id}`. */
          'svix-id'?: string;
          /** @description On the `svix` wire: `{timestamp}`. */
          'svix-timestamp'?: string;
          /** @description On the `svix` wire: `{signatures}`. */
          'svix-signature'?: string;
          /** @description On the `github` wire: `{id}`. */
          'X-GitHub-Delivery'?: string;
          /** @description On the `github` wire: `{type}`. */
          'X-GitHub-Event'?: string;
          /** @description On the `github` wire: `{signatures}`. */
          'X-Hub-Signature-256'?: string;
          /** @description On the `stripe` wire: `t={timestamp},{signatures}`. */
          'Stripe-Signature'?: string;
          /** @description On the `shopify` wire: `{id}`. */
          'X-Shopify-Event-Id'?: string;
          /** @description On the `shopify` wire: `{delivery_id}`. */
          'X-Shopify-Webhook-Id'?: string;
          /** @description On the `shopify` wire: `{type}`. */
          'X-Shopify-Topic'?: string;
          /** @description On the `shopify` wire: `{signatures}`. */
          'X-Shopify-Hmac-Sha256'?: string;
        };
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            type: 'hookline.endpoint.disabled';
            /**
             * Format: date-time
             * @example 2027-01-31T09:30:00.000Z
             */
            occurred_at: string;
            data: {
              tenant_id: string;
              endpoint_id: string;
              /** @enum {string} */
              disabled_reason:
                'auto_no_success' | 'auto_consecutive_failures' | 'auto_410_repeat' | 'auto_7_day_all_dead' | 'manual';
            };
          };
        };
      };
      responses: {
        /** @description Delivered. */
        '2XX': {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
        /** @description Retried, as the endpoint's policy says. */
        default: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  'hookline.endpoint.down': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** For the tenant operator: an endpoint's circuit has opened */
    post: {
      parameters: {
        query?: never;
        header?: {
          /** @description On the `standard` wire: `{id}`. */
          'webhook-id'?: string;
          /** @description On the `standard` wire: `{timestamp}`. */
          'webhook-timestamp'?: string;
          /** @description On the `standard` wire: `{signatures}`. */
          'webhook-signature'?: string;
          /** @description On the `omi` wire: `{id}`. */
          'Omi-Event-Id'?: string;
          /** @description On the `omi` wire: `{timestamp}`. */
          'Omi-Signature-Timestamp'?: string;
          /** @description On the `omi` wire: `{signatures}`. */
          'Omi-Signature'?: string;
          /** @description On the `omi` wire: `{retry_count}`. */
          'Omi-Retry-Count'?: string;
          /** @description On the `omi` wire: `{retry_reason}`. */
          'Omi-Retry-Reason'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'OH-Event-Id'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'Idempotency-Key'?: string;
          /** @description On the `officehero` wire: `{attempt}`. */
          'OH-Event-Attempt'?: string;
          /** @description On the `officehero` wire: `t={timestamp},{signatures}`. */
          'OH-Signature'?: string;
          /** @description On the `svix` wire: `{id}`. */
          'svix-id'?: string;
          /** @description On the `svix` wire: `{timestamp}`. */
          'svix-timestamp'?: string;
          /** @description On the `svix` wire: `{signatures}`. */
          'svix-signature'?: string;
          /** @description On the `github` wire: `{id}`. */
          'X-GitHub-Delivery'?: string;
          /** @description On the `github` wire: `{type}`. */
          'X-GitHub-Event'?: string;
          /** @description On the `github` wire: `{signatures}`. */
          'X-Hub-Signature-256'?: string;
          /** @description On the `stripe` wire: `t={timestamp},{signatures}`. */
          'Stripe-Signature'?: string;
          /** @description On the `shopify` wire: `{id}`. */
          'X-Shopify-Event-Id'?: string;
          /** @description On the `shopify` wire: `{delivery_id}`. */
          'X-Shopify-Webhook-Id'?: string;
          /** @description On the `shopify` wire: `{type}`. */
          'X-Shopify-Topic'?: string;
          /** @description On the `shopify` wire: `{signatures}`. */
          'X-Shopify-Hmac-Sha256'?: string;
        };
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            type: 'hookline.endpoint.down';
            /**
             * Format: date-time
             * @example 2027-01-31T09:30:00.000Z
             */
            occurred_at: string;
            data: {
              tenant_id: string;
              endpoint_id: string;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              failing_since: string;
              cause: string;
            };
          };
        };
      };
      responses: {
        /** @description Delivered. */
        '2XX': {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
        /** @description Retried, as the endpoint's policy says. */
        default: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  'hookline.endpoint.up': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** For the tenant operator: an endpoint's circuit has closed */
    post: {
      parameters: {
        query?: never;
        header?: {
          /** @description On the `standard` wire: `{id}`. */
          'webhook-id'?: string;
          /** @description On the `standard` wire: `{timestamp}`. */
          'webhook-timestamp'?: string;
          /** @description On the `standard` wire: `{signatures}`. */
          'webhook-signature'?: string;
          /** @description On the `omi` wire: `{id}`. */
          'Omi-Event-Id'?: string;
          /** @description On the `omi` wire: `{timestamp}`. */
          'Omi-Signature-Timestamp'?: string;
          /** @description On the `omi` wire: `{signatures}`. */
          'Omi-Signature'?: string;
          /** @description On the `omi` wire: `{retry_count}`. */
          'Omi-Retry-Count'?: string;
          /** @description On the `omi` wire: `{retry_reason}`. */
          'Omi-Retry-Reason'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'OH-Event-Id'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'Idempotency-Key'?: string;
          /** @description On the `officehero` wire: `{attempt}`. */
          'OH-Event-Attempt'?: string;
          /** @description On the `officehero` wire: `t={timestamp},{signatures}`. */
          'OH-Signature'?: string;
          /** @description On the `svix` wire: `{id}`. */
          'svix-id'?: string;
          /** @description On the `svix` wire: `{timestamp}`. */
          'svix-timestamp'?: string;
          /** @description On the `svix` wire: `{signatures}`. */
          'svix-signature'?: string;
          /** @description On the `github` wire: `{id}`. */
          'X-GitHub-Delivery'?: string;
          /** @description On the `github` wire: `{type}`. */
          'X-GitHub-Event'?: string;
          /** @description On the `github` wire: `{signatures}`. */
          'X-Hub-Signature-256'?: string;
          /** @description On the `stripe` wire: `t={timestamp},{signatures}`. */
          'Stripe-Signature'?: string;
          /** @description On the `shopify` wire: `{id}`. */
          'X-Shopify-Event-Id'?: string;
          /** @description On the `shopify` wire: `{delivery_id}`. */
          'X-Shopify-Webhook-Id'?: string;
          /** @description On the `shopify` wire: `{type}`. */
          'X-Shopify-Topic'?: string;
          /** @description On the `shopify` wire: `{signatures}`. */
          'X-Shopify-Hmac-Sha256'?: string;
        };
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            type: 'hookline.endpoint.up';
            /**
             * Format: date-time
             * @example 2027-01-31T09:30:00.000Z
             */
            occurred_at: string;
            data: {
              tenant_id: string;
              endpoint_id: string;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              failing_since: string;
              /** @description The retries that were held, and now go out. */
              held: number;
            };
          };
        };
      };
      responses: {
        /** @description Delivered. */
        '2XX': {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
        /** @description Retried, as the endpoint's policy says. */
        default: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  'hookline.delivery.exhausted': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** For the tenant operator: a delivery ran out of retries */
    post: {
      parameters: {
        query?: never;
        header?: {
          /** @description On the `standard` wire: `{id}`. */
          'webhook-id'?: string;
          /** @description On the `standard` wire: `{timestamp}`. */
          'webhook-timestamp'?: string;
          /** @description On the `standard` wire: `{signatures}`. */
          'webhook-signature'?: string;
          /** @description On the `omi` wire: `{id}`. */
          'Omi-Event-Id'?: string;
          /** @description On the `omi` wire: `{timestamp}`. */
          'Omi-Signature-Timestamp'?: string;
          /** @description On the `omi` wire: `{signatures}`. */
          'Omi-Signature'?: string;
          /** @description On the `omi` wire: `{retry_count}`. */
          'Omi-Retry-Count'?: string;
          /** @description On the `omi` wire: `{retry_reason}`. */
          'Omi-Retry-Reason'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'OH-Event-Id'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'Idempotency-Key'?: string;
          /** @description On the `officehero` wire: `{attempt}`. */
          'OH-Event-Attempt'?: string;
          /** @description On the `officehero` wire: `t={timestamp},{signatures}`. */
          'OH-Signature'?: string;
          /** @description On the `svix` wire: `{id}`. */
          'svix-id'?: string;
          /** @description On the `svix` wire: `{timestamp}`. */
          'svix-timestamp'?: string;
          /** @description On the `svix` wire: `{signatures}`. */
          'svix-signature'?: string;
          /** @description On the `github` wire: `{id}`. */
          'X-GitHub-Delivery'?: string;
          /** @description On the `github` wire: `{type}`. */
          'X-GitHub-Event'?: string;
          /** @description On the `github` wire: `{signatures}`. */
          'X-Hub-Signature-256'?: string;
          /** @description On the `stripe` wire: `t={timestamp},{signatures}`. */
          'Stripe-Signature'?: string;
          /** @description On the `shopify` wire: `{id}`. */
          'X-Shopify-Event-Id'?: string;
          /** @description On the `shopify` wire: `{delivery_id}`. */
          'X-Shopify-Webhook-Id'?: string;
          /** @description On the `shopify` wire: `{type}`. */
          'X-Shopify-Topic'?: string;
          /** @description On the `shopify` wire: `{signatures}`. */
          'X-Shopify-Hmac-Sha256'?: string;
        };
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            type: 'hookline.delivery.exhausted';
            /**
             * Format: date-time
             * @example 2027-01-31T09:30:00.000Z
             */
            occurred_at: string;
            data: {
              tenant_id: string;
              endpoint_id: string;
              delivery_id: string;
              event_id: string;
              event_type: string;
              /** @enum {string} */
              status: 'dead' | 'exhausted';
              attempt_count: number;
              /** @enum {string} */
              error_class:
                | 'http_4xx'
                | 'http_5xx'
                | 'redirect_blocked'
                | 'rate_limited'
                | 'gone'
                | 'timeout'
                | 'connect_failed'
                | 'tls'
                | 'dns'
                | 'transport'
                | 'login_failed'
                | 'unroutable'
                | 'message_too_large'
                | 'message_refused'
                | 'broker_unavailable'
                | 'unacknowledged';
            };
          };
        };
      };
      responses: {
        /** @description Delivered. */
        '2XX': {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
        /** @description Retried, as the endpoint's policy says. */
        default: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  'hookline.recovery.completed': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** For the tenant operator: a recovery has queued its last event */
    post: {
      parameters: {
        query?: never;
        header?: {
          /** @description On the `standard` wire: `{id}`. */
          'webhook-id'?: string;
          /** @description On the `standard` wire: `{timestamp}`. */
          'webhook-timestamp'?: string;
          /** @description On the `standard` wire: `{signatures}`. */
          'webhook-signature'?: string;
          /** @description On the `omi` wire: `{id}`. */
          'Omi-Event-Id'?: string;
          /** @description On the `omi` wire: `{timestamp}`. */
          'Omi-Signature-Timestamp'?: string;
          /** @description On the `omi` wire: `{signatures}`. */
          'Omi-Signature'?: string;
          /** @description On the `omi` wire: `{retry_count}`. */
          'Omi-Retry-Count'?: string;
          /** @description On the `omi` wire: `{retry_reason}`. */
          'Omi-Retry-Reason'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'OH-Event-Id'?: string;
          /** @description On the `officehero` wire: `{id}`. */
          'Idempotency-Key'?: string;
          /** @description On the `officehero` wire: `{attempt}`. */
          'OH-Event-Attempt'?: string;
          /** @description On the `officehero` wire: `t={timestamp},{signatures}`. */
          'OH-Signature'?: string;
          /** @description On the `svix` wire: `{id}`. */
          'svix-id'?: string;
          /** @description On the `svix` wire: `{timestamp}`. */
          'svix-timestamp'?: string;
          /** @description On the `svix` wire: `{signatures}`. */
          'svix-signature'?: string;
          /** @description On the `github` wire: `{id}`. */
          'X-GitHub-Delivery'?: string;
          /** @description On the `github` wire: `{type}`. */
          'X-GitHub-Event'?: string;
          /** @description On the `github` wire: `{signatures}`. */
          'X-Hub-Signature-256'?: string;
          /** @description On the `stripe` wire: `t={timestamp},{signatures}`. */
          'Stripe-Signature'?: string;
          /** @description On the `shopify` wire: `{id}`. */
          'X-Shopify-Event-Id'?: string;
          /** @description On the `shopify` wire: `{delivery_id}`. */
          'X-Shopify-Webhook-Id'?: string;
          /** @description On the `shopify` wire: `{type}`. */
          'X-Shopify-Topic'?: string;
          /** @description On the `shopify` wire: `{signatures}`. */
          'X-Shopify-Hmac-Sha256'?: string;
        };
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            type: 'hookline.recovery.completed';
            /**
             * Format: date-time
             * @example 2027-01-31T09:30:00.000Z
             */
            occurred_at: string;
            data: {
              tenant_id: string | null;
              endpoint_id: string | null;
              recovery_id: string;
              total: number;
              replayed: number;
            };
          };
        };
      };
      responses: {
        /** @description Delivered. */
        '2XX': {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
        /** @description Retried, as the endpoint's policy says. */
        default: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
}
export interface components {
  schemas: {
    /** @description An error, as RFC 9457 has it. */
    Problem: {
      type: string;
      title: string;
      status: number;
      /**
       * @description Stable: branch on this.
       * @enum {string}
       */
      code:
        | 'malformed_request'
        | 'unauthorized'
        | 'forbidden'
        | 'not_found'
        | 'method_not_allowed'
        | 'already_exists'
        | 'idempotency_conflict'
        | 'endpoint_quota_exceeded'
        | 'endpoint_not_active'
        | 'not_a_polling_endpoint'
        | 'delivery_not_pending'
        | 'delivery_blocked'
        | 'too_many_recoveries'
        | 'in_use'
        | 'read_only'
        | 'event_erased'
        | 'too_large'
        | 'unsupported_media_type'
        | 'invalid_request'
        | 'tenant_not_found'
        | 'policy_not_found'
        | 'url_not_allowed'
        | 'schema_violation'
        | 'too_many_requests'
        | 'internal_error'
        | 'unavailable';
      /** @description The cause, in words. */
      detail: string;
      /** @description The field at fault, such as `events[3].type`. */
      field?: string;
    };
    Receipt: {
      id: string;
      deliveries: {
        id: string;
        endpoint_id: string;
      }[];
    };
    /**
     * @example {
     *       "type": "invoice.paid",
     *       "data": {
     *         "invoice": "in_1",
     *         "amount": 4200
     *       }
     *     }
     */
    EventInput: {
      /** @example invoice.paid */
      type: string;
      /**
       * @description Any JSON. Receivers get these very bytes.
       * @example {
       *       "invoice": "in_1",
       *       "amount": 4200
       *     }
       */
      data?: unknown;
      /** @description Unique in its tenant, and the idempotency key. Made if not given. */
      id?: string | null;
      /** @description `default` unless given. */
      tenant_id?: string | null;
      /** Format: date-time */
      occurred_at?: string | null;
      /** @description Only endpoints with `pii_enabled` get such an event. */
      contains_pii?: boolean | null;
      /** @description An `ordered` endpoint gets the events with one key in order. */
      ordering_key?: string | null;
      /** @description Strings to find the event and its deliveries by, such as your own ids. */
      tags?: string[] | null;
    };
    Refusal: {
      error: components['schemas']['Problem'];
    };
    Event: {
      id: string;
      tenant_id: string;
      type: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      occurred_at: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
      contains_pii: boolean;
      ordering_key: string | null;
      tags: string[];
      /**
       * @description `withheld` is personal data that none of the caller's endpoints may receive.
       * @enum {string}
       */
      content: 'present' | 'erased' | 'withheld';
      /** @description As published; null unless `content` is `present` and the data was asked for. */
      data?: unknown;
    };
    CreatedEndpoint: {
      id: string;
      tenant_id: string;
      uid: string | null;
      /** @description Null if it has a `destination`. Any password is masked. For a caller who may not read the signing secret, the path and query are masked too. */
      url: string | null;
      destination: components['schemas']['Destination'];
      /** @description Where its messages go, for showing: `url`, or the address of `destination`. */
      address: string;
      description: string;
      metadata: {
        [key: string]: unknown;
      };
      /** @enum {string} */
      status: 'active' | 'paused' | 'disabled';
      /** @enum {string|null} */
      disabled_reason:
        'auto_no_success' | 'auto_consecutive_failures' | 'auto_410_repeat' | 'auto_7_day_all_dead' | 'manual' | null;
      /** @description Why it was disabled, in words. */
      disabled_cause: string | null;
      /** @description An admin disabled it, so only an admin can resume it. */
      locked: boolean;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      status_changed_at: string;
      consecutive_failures: number;
      health: {
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        failing_since: string | null;
        recent_gone: number;
      };
      circuit: {
        /** @enum {string} */
        state: 'closed' | 'open';
        /**
         * Format: date-time
         * @description When it opened or closed; null if it has never been open.
         * @example 2027-01-31T09:30:00.000Z
         */
        since: string | null;
        /**
         * Format: date-time
         * @description Null unless it is open and holds a retry.
         * @example 2027-01-31T09:30:00.000Z
         */
        next_probe_at: string | null;
        /** @description While it is open, the latest failure in words. */
        cause: string | null;
      };
      /**
       * Format: date-time
       * @description After a 429, no call is made before this time.
       * @example 2027-01-31T09:30:00.000Z
       */
      throttled_until: string | null;
      disable_rules: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        no_success_for: string | null;
        consecutive_failures: number | null;
        gone: {
          count: number;
          /**
           * @description A duration from 1ms to 365d.
           * @example 365d
           */
          within: string;
        } | null;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        all_dead_within: string | null;
      };
      backlog: {
        pending: number;
        queued: number;
        in_flight: number;
      };
      policy: string;
      wire: components['schemas']['Wire'];
      event_types: string[] | null;
      tags: string[] | null;
      filter: {
        [key: string]: unknown;
      } | null;
      /** @description `***` for a caller who may not read the signing secret. */
      transform: string | null;
      transform_enabled: boolean;
      /** @description Their values are masked as `transform` is. */
      transform_variables: {
        [key: string]: string;
      };
      pii_enabled: boolean;
      owner_key_id: string | null;
      /**
       * @description Unless it is `active` or null, every delivery fails, until `owner_key_id` is changed.
       * @enum {string|null}
       */
      owner_key_status: 'active' | 'expired' | 'revoked' | null;
      max_in_flight: number;
      rate_limit: {
        count: number;
        per: string;
      } | null;
      ordered: boolean;
      /** @description The names, with their values masked. */
      headers: {
        [key: string]: string;
      };
      /** @enum {string} */
      signing: 'hmac' | 'ed25519';
      public_key: string | null;
      /**
       * Format: date-time
       * @description When the overlap after a rotation ends; null if none is running.
       * @example 2027-01-31T09:30:00.000Z
       */
      previous_secret_expires_at: string | null;
      oauth2: {
        token_url: string;
        client_id: string;
        scope: string | null;
        extra_params: {
          [key: string]: string;
        } | null;
      } | null;
      tls: {
        ca: string | null;
        cert: string | null;
        has_key: boolean;
      } | null;
      workflow_id: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
      secret: string;
      /** @description It can poll this endpoint, and nothing else. It is shown only once. */
      poll_token?: string;
    };
    /** @description Where messages go, in place of a URL. */
    Destination:
      | components['schemas']['SqsDestination']
      | components['schemas']['RabbitMqDestination']
      | components['schemas']['KafkaDestination']
      | components['schemas']['PollDestination']
      | null;
    /** @description A message is delivered once the queue has it. */
    SqsDestination: {
      /** @enum {string} */
      type: 'sqs';
      /**
       * @description A queue whose name ends in `.fifo` is sent to as a FIFO queue.
       * @example https://sqs.eu-west-1.amazonaws.com/123456789012/webhooks
       */
      queue_url: string;
      /** @description Read from the queue's URL unless given, or else `us-east-1`. */
      region?: string | null;
      /** @description Of an IAM user that may `sqs:SendMessage` to the queue. */
      access_key_id: string;
      /** @description The secret of that access key. */
      secret_access_key: string;
    };
    /** @description A message is delivered once the broker has routed it to a queue and confirmed it. */
    RabbitMqDestination: {
      /** @enum {string} */
      type: 'rabbitmq';
      /**
       * @description With a user and a password, and the virtual host as its path. `amqps://` uses TLS.
       * @example amqps://hookline:password@rabbit.example.com/production
       */
      url: string;
      /**
       * @description It must exist. Without one, a message goes to the queue that its routing key names.
       * @example webhooks
       */
      exchange?: string | null;
      /** @description The event's type unless given. */
      routing_key?: string | null;
    };
    /** @description A message is delivered once all in-sync replicas have it. */
    KafkaDestination: {
      /** @enum {string} */
      type: 'kafka';
      /**
       * @description Up to 10 bootstrap servers, each as `host:port`.
       * @example [
       *       "kafka.example.com:9092"
       *     ]
       */
      brokers: string[];
      /**
       * @description It must exist: it is never created.
       * @example webhooks
       */
      topic: string;
      /** @description Whether every connection uses TLS. Off unless given. */
      tls?: boolean | null;
      /** @description For brokers that need a SASL login. */
      sasl?: {
        /**
         * @description `plain` unless given.
         * @enum {string|null}
         */
        mechanism?: 'plain' | 'scram-sha-256' | 'scram-sha-512' | null;
        /** @description A user who may write to the topic. */
        username: string;
        /** @description That user's password. */
        password: string;
      } | null;
    };
    /** @description Nothing is sent. A consumer fetches each message with a token, and it is delivered once acknowledged. */
    PollDestination: {
      /** @enum {string} */
      type: 'poll';
    };
    /** @description How requests are signed: a name, a definition, or a list that are all sent. */
    Wire:
      | ('standard' | 'omi' | 'officehero' | 'svix' | 'github' | 'stripe' | 'shopify')
      | components['schemas']['WireDefinition']
      | (
          | ('standard' | 'omi' | 'officehero' | 'svix' | 'github' | 'stripe' | 'shopify')
          | components['schemas']['WireDefinition']
        )[];
    WireDefinition: {
      /**
       * @description The text that is signed.
       * @example {timestamp}.{body}
       */
      signed: string;
      /** @enum {string} */
      algorithm: 'hmac-sha256' | 'hmac-sha512' | 'hmac-sha1';
      /**
       * @description The secret's own text, or the bytes that it encodes after any `whsec_`.
       * @enum {string}
       */
      key: 'text' | 'base64';
      /**
       * @description How a digest is written.
       * @enum {string}
       */
      encoding: 'hex' | 'base64';
      /** @description One secret's signature; `{digest}` unless given. */
      signature?: string;
      /** @description The same for an ed25519 key, if the wire has one. */
      ed25519_signature?: string;
      /** @description Between the signatures of several live secrets. Without it the newest alone signs. */
      separator?: string;
      /**
       * @example {
       *       "Acme-Signature": "t={timestamp},{signatures}"
       *     }
       */
      headers: {
        [key: string]: string;
      };
    };
    /**
     * @example {
     *       "url": "https://example.com/webhooks",
     *       "event_types": [
     *         "invoice.*"
     *       ]
     *     }
     */
    EndpointInput: {
      /**
       * @description An endpoint has either a `url` or a `destination`.
       * @example https://example.com/webhooks
       */
      url?: string | null;
      destination?: components['schemas']['Destination'];
      /** @description Admin only. The tenant's default unless given. */
      policy?: string | null;
      /** @description A second name, unique in the tenant, by which Svix's API also finds it. */
      uid?: string | null;
      description?: string | null;
      metadata?: {
        [key: string]: unknown;
      } | null;
      /**
       * @description Event types, prefixes such as `invoice.*` and `orders/*`, or `*`.
       * @example [
       *       "invoice.*"
       *     ]
       */
      event_types?: string[] | null;
      /** @description The endpoint gets only events that have one of these tags. */
      tags?: string[] | null;
      /**
       * @description Conditions on `data`.
       * @example {
       *       "amount": {
       *         "$gte": 100
       *       }
       *     }
       */
      filter?: {
        [key: string]: unknown;
      } | null;
      /** @description Sent with every request. A value of `***` keeps the one that is stored. */
      headers?: {
        [key: string]: string;
      } | null;
      /** @description JavaScript that defines `function handler(webhook)`, and reshapes each request before it is signed. */
      transform?: string | null;
      /** @description False keeps the script without running it. */
      transform_enabled?: boolean | null;
      /** @description The script reads them in `webhook.env`. A value of `***` keeps the one that is stored. */
      transform_variables?: {
        [key: string]: string;
      } | null;
      /** @description Admin only. */
      pii_enabled?: boolean | null;
      /** @description 64 unless given, and more needs an admin; 512 for a polling endpoint. */
      max_in_flight?: number | null;
      rate_limit?: {
        count: number;
        /**
         * @description A duration from 100ms to 1d.
         * @example 1d
         */
        per: string;
      } | null;
      ordered?: boolean | null;
      /** @enum {string} */
      signing?: 'hmac' | 'ed25519';
      oauth2?: {
        /** @example https://example.com/webhooks */
        token_url: string;
        client_id: string;
        /** @description Leave it out to keep the stored one. */
        client_secret?: string;
        scope?: string | null;
        /**
         * @description Further form fields for the token server. Leave it out to keep the stored ones.
         * @example {
         *       "audience": "https://api.example.com"
         *     }
         */
        extra_params?: {
          [key: string]: string;
        } | null;
      } | null;
      tls?: {
        ca?: string | null;
        cert?: string | null;
        /** @description Leave it out to keep the stored one. */
        key?: string;
      } | null;
      owner_key_id?: string | null;
      /** @description Admin only. Unique across all tenants. Made if not given. */
      id?: string | null;
      /** @enum {string|null} */
      status?: 'active' | 'paused' | 'disabled' | null;
      tenant_id?: string | null;
      /** @description Made if not given. */
      secret?: string | null;
      /** @description Older secrets, newest first, that also sign until they expire: in 90 days at most. */
      previous_secrets?:
        | {
            secret: string;
            /** Format: date-time */
            expires_at: string;
          }[]
        | null;
    };
    Endpoint: {
      id: string;
      tenant_id: string;
      uid: string | null;
      /** @description Null if it has a `destination`. Any password is masked. For a caller who may not read the signing secret, the path and query are masked too. */
      url: string | null;
      destination: components['schemas']['Destination'];
      /** @description Where its messages go, for showing: `url`, or the address of `destination`. */
      address: string;
      description: string;
      metadata: {
        [key: string]: unknown;
      };
      /** @enum {string} */
      status: 'active' | 'paused' | 'disabled';
      /** @enum {string|null} */
      disabled_reason:
        'auto_no_success' | 'auto_consecutive_failures' | 'auto_410_repeat' | 'auto_7_day_all_dead' | 'manual' | null;
      /** @description Why it was disabled, in words. */
      disabled_cause: string | null;
      /** @description An admin disabled it, so only an admin can resume it. */
      locked: boolean;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      status_changed_at: string;
      consecutive_failures: number;
      health: {
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        failing_since: string | null;
        recent_gone: number;
      };
      circuit: {
        /** @enum {string} */
        state: 'closed' | 'open';
        /**
         * Format: date-time
         * @description When it opened or closed; null if it has never been open.
         * @example 2027-01-31T09:30:00.000Z
         */
        since: string | null;
        /**
         * Format: date-time
         * @description Null unless it is open and holds a retry.
         * @example 2027-01-31T09:30:00.000Z
         */
        next_probe_at: string | null;
        /** @description While it is open, the latest failure in words. */
        cause: string | null;
      };
      /**
       * Format: date-time
       * @description After a 429, no call is made before this time.
       * @example 2027-01-31T09:30:00.000Z
       */
      throttled_until: string | null;
      disable_rules: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        no_success_for: string | null;
        consecutive_failures: number | null;
        gone: {
          count: number;
          /**
           * @description A duration from 1ms to 365d.
           * @example 365d
           */
          within: string;
        } | null;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        all_dead_within: string | null;
      };
      backlog: {
        pending: number;
        queued: number;
        in_flight: number;
      };
      policy: string;
      wire: components['schemas']['Wire'];
      event_types: string[] | null;
      tags: string[] | null;
      filter: {
        [key: string]: unknown;
      } | null;
      /** @description `***` for a caller who may not read the signing secret. */
      transform: string | null;
      transform_enabled: boolean;
      /** @description Their values are masked as `transform` is. */
      transform_variables: {
        [key: string]: string;
      };
      pii_enabled: boolean;
      owner_key_id: string | null;
      /**
       * @description Unless it is `active` or null, every delivery fails, until `owner_key_id` is changed.
       * @enum {string|null}
       */
      owner_key_status: 'active' | 'expired' | 'revoked' | null;
      max_in_flight: number;
      rate_limit: {
        count: number;
        per: string;
      } | null;
      ordered: boolean;
      /** @description The names, with their values masked. */
      headers: {
        [key: string]: string;
      };
      /** @enum {string} */
      signing: 'hmac' | 'ed25519';
      public_key: string | null;
      /**
       * Format: date-time
       * @description When the overlap after a rotation ends; null if none is running.
       * @example 2027-01-31T09:30:00.000Z
       */
      previous_secret_expires_at: string | null;
      oauth2: {
        token_url: string;
        client_id: string;
        scope: string | null;
        extra_params: {
          [key: string]: string;
        } | null;
      } | null;
      tls: {
        ca: string | null;
        cert: string | null;
        has_key: boolean;
      } | null;
      workflow_id: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
    };
    /**
     * @description Null puts a field back to its default.
     * @example {
     *       "status": "active"
     *     }
     */
    EndpointChanges: {
      /**
       * @description An endpoint has either a `url` or a `destination`.
       * @example https://example.com/webhooks
       */
      url?: string | null;
      destination?: components['schemas']['Destination'];
      /** @description Admin only. The tenant's default unless given. */
      policy?: string | null;
      /** @description A second name, unique in the tenant, by which Svix's API also finds it. */
      uid?: string | null;
      description?: string | null;
      metadata?: {
        [key: string]: unknown;
      } | null;
      /**
       * @description Event types, prefixes such as `invoice.*` and `orders/*`, or `*`.
       * @example [
       *       "invoice.*"
       *     ]
       */
      event_types?: string[] | null;
      /** @description The endpoint gets only events that have one of these tags. */
      tags?: string[] | null;
      /**
       * @description Conditions on `data`.
       * @example {
       *       "amount": {
       *         "$gte": 100
       *       }
       *     }
       */
      filter?: {
        [key: string]: unknown;
      } | null;
      /** @description Sent with every request. A value of `***` keeps the one that is stored. */
      headers?: {
        [key: string]: string;
      } | null;
      /** @description JavaScript that defines `function handler(webhook)`, and reshapes each request before it is signed. */
      transform?: string | null;
      /** @description False keeps the script without running it. */
      transform_enabled?: boolean | null;
      /** @description The script reads them in `webhook.env`. A value of `***` keeps the one that is stored. */
      transform_variables?: {
        [key: string]: string;
      } | null;
      /** @description Admin only. */
      pii_enabled?: boolean | null;
      /** @description 64 unless given, and more needs an admin; 512 for a polling endpoint. */
      max_in_flight?: number | null;
      rate_limit?: {
        count: number;
        /**
         * @description A duration from 100ms to 1d.
         * @example 1d
         */
        per: string;
      } | null;
      ordered?: boolean | null;
      /** @enum {string} */
      signing?: 'hmac' | 'ed25519';
      oauth2?: {
        /** @example https://example.com/webhooks */
        token_url: string;
        client_id: string;
        /** @description Leave it out to keep the stored one. */
        client_secret?: string;
        scope?: string | null;
        /**
         * @description Further form fields for the token server. Leave it out to keep the stored ones.
         * @example {
         *       "audience": "https://api.example.com"
         *     }
         */
        extra_params?: {
          [key: string]: string;
        } | null;
      } | null;
      tls?: {
        ca?: string | null;
        cert?: string | null;
        /** @description Leave it out to keep the stored one. */
        key?: string;
      } | null;
      owner_key_id?: string | null;
      /** @enum {string} */
      status?: 'active' | 'paused' | 'disabled';
    };
    TestAttempt: {
      number: number;
      /** @description The call probed the endpoint's open circuit, and used no attempt. */
      probe: boolean;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      started_at: string;
      duration_ms: number;
      response_status: number | null;
      /** @enum {string|null} */
      error_class:
        | 'http_4xx'
        | 'http_5xx'
        | 'redirect_blocked'
        | 'rate_limited'
        | 'gone'
        | 'timeout'
        | 'connect_failed'
        | 'tls'
        | 'dns'
        | 'transport'
        | 'login_failed'
        | 'unroutable'
        | 'message_too_large'
        | 'message_refused'
        | 'broker_unavailable'
        | 'unacknowledged'
        | 'endpoint_disabled'
        | 'ssrf_rejected'
        | 'api_key_inactive'
        | 'api_key_scope_insufficient'
        | 'pii_capability_blocked'
        | 'not_fetched'
        | 'transform'
        | 'skipped'
        | 'sender_unavailable'
        | null;
      /** @description The cause, in words. */
      error_message: string | null;
      /**
       * @description POST unless a script chose another. It means nothing for a destination.
       * @enum {string}
       */
      method: 'POST' | 'PUT' | 'PATCH';
      /** @description Masked as the endpoint's is, and always once the endpoint is deleted. */
      url: string;
      /** @description Null for an HTTP call. Otherwise `url` is the address of a destination, and there is no response. */
      destination_type: string | null;
      remote_ip: string | null;
      /** @description With credentials masked. */
      request_headers: {
        [key: string]: string;
      };
      request_body: string;
      response_headers: {
        [key: string]: string;
      } | null;
      /** @description The first 4 KiB. */
      response_body: string | null;
    };
    PolledMessage: {
      delivery_id: string;
      /** @description The same each time that the event comes. */
      event_id: string;
      event_type: string;
      /** @description Counts from 1. */
      attempt: number;
      /** @description The signature's headers, with lower-case names. */
      headers: {
        [key: string]: string;
      };
      /** @description Exactly the text that was signed. */
      body: string;
      /**
       * Format: date-time
       * @description It comes again unless it is acknowledged by then.
       * @example 2027-01-31T09:30:00.000Z
       */
      ack_by: string;
    };
    /** @description With `cancel` or an `error`, the other fields are null. */
    TransformationPreview: {
      /**
       * @description Null for an endpoint with a `destination`.
       * @enum {string|null}
       */
      method: 'POST' | 'PUT' | 'PATCH' | null;
      /** @description Null for an endpoint with a `destination`. */
      url: string | null;
      /** @description `content-type`, the script's, and the endpoint's own, masked. No signature is made. */
      headers: {
        [key: string]: string;
      } | null;
      body: string | null;
      /** @description The script skips the event. */
      cancel: boolean;
      error: {
        line: number | null;
        message: string;
      } | null;
    };
    /**
     * @example {
     *       "transform": "function handler(webhook) { webhook.payload = { text: webhook.eventType }; return webhook; }",
     *       "event": {
     *         "type": "invoice.paid",
     *         "data": {
     *           "amount": 4200
     *         }
     *       }
     *     }
     */
    TransformationPreviewInput: {
      /** @description The endpoint's own script unless given. */
      transform?: string | null;
      /** @description The script reads them in `webhook.env`. A value of `***` keeps the one that is stored. */
      transform_variables?: {
        [key: string]: string;
      } | null;
      /** @description An example, or the id of a stored event. */
      event:
        | {
            /** @example invoice.paid */
            type?: string | null;
            /** @description The event type's example unless given. */
            data?: unknown;
            id?: string | null;
            /** Format: date-time */
            occurred_at?: string | null;
            tags?: string[] | null;
          }
        | string;
      /** @description Uses this endpoint's URL, headers, metadata and variables. */
      endpoint_id?: string | null;
    };
    ReadyMadeScript: {
      id: string;
      name: string;
      description: string;
      transform: string;
    };
    /** @description Did it arrive, why not, what happens next, and which actions can work. */
    Verdict: {
      /**
       * @description Whether the receiver has the event, by this delivery or a replay.
       * @enum {string}
       */
      arrived: 'yes' | 'not_yet' | 'no';
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      arrived_at: string | null;
      /** @description The replay that brought the event, or is trying to. */
      replay_id: string | null;
      /** @description Why this delivery did not bring the event; null when it did. */
      cause: {
        /** @enum {string} */
        code:
          | 'http_4xx'
          | 'http_5xx'
          | 'redirect_blocked'
          | 'rate_limited'
          | 'gone'
          | 'timeout'
          | 'connect_failed'
          | 'tls'
          | 'dns'
          | 'transport'
          | 'login_failed'
          | 'unroutable'
          | 'message_too_large'
          | 'message_refused'
          | 'broker_unavailable'
          | 'unacknowledged'
          | 'endpoint_disabled'
          | 'ssrf_rejected'
          | 'api_key_inactive'
          | 'api_key_scope_insufficient'
          | 'pii_capability_blocked'
          | 'not_fetched'
          | 'transform'
          | 'skipped'
          | 'sender_unavailable'
          | 'cancelled'
          | 'not_tried';
        detail: string;
        advice: string | null;
      } | null;
      next: {
        /**
         * @description `replay`: a replay is pending. `response`: its call is open. `fail`: it will end with no call.
         * @enum {string}
         */
        step: 'none' | 'replay' | 'response' | 'retry' | 'wait' | 'fail';
        summary: string;
        detail: string;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        at: string | null;
        /** @description Null unless it is following its schedule. */
        attempts_left: number | null;
        /**
         * Format: date-time
         * @description When it ends undelivered, if nothing changes.
         * @example 2027-01-31T09:30:00.000Z
         */
        gives_up_at: string | null;
      };
      actions: {
        retry: components['schemas']['DeliveryAction'];
        cancel: components['schemas']['DeliveryAction'];
        replay: components['schemas']['DeliveryAction'];
      };
    };
    DeliveryAction: {
      allowed: boolean;
      /** @description Why it would be refused. */
      reason: string | null;
    };
    Attempt: {
      number: number;
      /** @description The call probed the endpoint's open circuit, and used no attempt. */
      probe: boolean;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      started_at: string;
      duration_ms: number;
      response_status: number | null;
      /** @enum {string|null} */
      error_class:
        | 'http_4xx'
        | 'http_5xx'
        | 'redirect_blocked'
        | 'rate_limited'
        | 'gone'
        | 'timeout'
        | 'connect_failed'
        | 'tls'
        | 'dns'
        | 'transport'
        | 'login_failed'
        | 'unroutable'
        | 'message_too_large'
        | 'message_refused'
        | 'broker_unavailable'
        | 'unacknowledged'
        | 'endpoint_disabled'
        | 'ssrf_rejected'
        | 'api_key_inactive'
        | 'api_key_scope_insufficient'
        | 'pii_capability_blocked'
        | 'not_fetched'
        | 'transform'
        | 'skipped'
        | 'sender_unavailable'
        | null;
      /** @description The cause, in words. */
      error_message: string | null;
      /**
       * @description POST unless a script chose another. It means nothing for a destination.
       * @enum {string}
       */
      method: 'POST' | 'PUT' | 'PATCH';
      /** @description Masked as the endpoint's is, and always once the endpoint is deleted. */
      url: string;
      /** @description Null for an HTTP call. Otherwise `url` is the address of a destination, and there is no response. */
      destination_type: string | null;
      remote_ip: string | null;
      /** @description With credentials masked. */
      request_headers: {
        [key: string]: string;
      };
      /** @description Only in a single delivery's attempts, and only if an edit of the script made the next one's differ. */
      request_body?: string;
      response_headers: {
        [key: string]: string;
      } | null;
      /** @description The first 4 KiB. */
      response_body: string | null;
    };
    DeliveryDetail: {
      id: string;
      tenant_id: string;
      event_id: string;
      event_type: string;
      endpoint_id: string;
      /** @enum {string} */
      status: 'pending' | 'delivered' | 'failed' | 'dead' | 'exhausted' | 'cancelled';
      attempt_count: number;
      duration_ms: number | null;
      response_status: number | null;
      /** @enum {string|null} */
      error_class:
        | 'http_4xx'
        | 'http_5xx'
        | 'redirect_blocked'
        | 'rate_limited'
        | 'gone'
        | 'timeout'
        | 'connect_failed'
        | 'tls'
        | 'dns'
        | 'transport'
        | 'login_failed'
        | 'unroutable'
        | 'message_too_large'
        | 'message_refused'
        | 'broker_unavailable'
        | 'unacknowledged'
        | 'endpoint_disabled'
        | 'ssrf_rejected'
        | 'api_key_inactive'
        | 'api_key_scope_insufficient'
        | 'pii_capability_blocked'
        | 'not_fetched'
        | 'transform'
        | 'skipped'
        | 'sender_unavailable'
        | null;
      /** @description The cause, in words. */
      error_message: string | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      next_attempt_at: string | null;
      /** @enum {string|null} */
      waiting_for:
        | 'retry'
        | 'turn'
        | 'max_in_flight'
        | 'rate_limit'
        | 'ordering'
        | 'endpoint'
        | 'circuit'
        | 'retry_after'
        | 'sender'
        | 'poll'
        | null;
      replay_of: string | null;
      /** @description A later replay of its event that has arrived. */
      recovered_by: string | null;
      /** @description The recovery that made it. */
      recovery_id: string | null;
      workflow_id: string | null;
      /** @description Whether that workflow has been started. */
      has_workflow: boolean;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      ended_at: string | null;
      verdict: components['schemas']['Verdict'];
      /** @description Oldest first. */
      attempts: components['schemas']['Attempt'][];
      /** @description If each fails at once, before jitter; 500 at most. Empty while it is held or cannot be sent. */
      upcoming: {
        number: number;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        at: string;
      }[];
      /** @description Exactly as last sent. Null once erased, if withheld, and until the endpoint's script has made one. */
      request_body: string | null;
      /** @description The body is for the endpoint's script to make, or was made by it. */
      transformed: boolean;
    };
    Delivery: {
      id: string;
      tenant_id: string;
      event_id: string;
      event_type: string;
      endpoint_id: string;
      /** @enum {string} */
      status: 'pending' | 'delivered' | 'failed' | 'dead' | 'exhausted' | 'cancelled';
      attempt_count: number;
      duration_ms: number | null;
      response_status: number | null;
      /** @enum {string|null} */
      error_class:
        | 'http_4xx'
        | 'http_5xx'
        | 'redirect_blocked'
        | 'rate_limited'
        | 'gone'
        | 'timeout'
        | 'connect_failed'
        | 'tls'
        | 'dns'
        | 'transport'
        | 'login_failed'
        | 'unroutable'
        | 'message_too_large'
        | 'message_refused'
        | 'broker_unavailable'
        | 'unacknowledged'
        | 'endpoint_disabled'
        | 'ssrf_rejected'
        | 'api_key_inactive'
        | 'api_key_scope_insufficient'
        | 'pii_capability_blocked'
        | 'not_fetched'
        | 'transform'
        | 'skipped'
        | 'sender_unavailable'
        | null;
      /** @description The cause, in words. */
      error_message: string | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      next_attempt_at: string | null;
      /** @enum {string|null} */
      waiting_for:
        | 'retry'
        | 'turn'
        | 'max_in_flight'
        | 'rate_limit'
        | 'ordering'
        | 'endpoint'
        | 'circuit'
        | 'retry_after'
        | 'sender'
        | 'poll'
        | null;
      replay_of: string | null;
      /** @description A later replay of its event that has arrived. */
      recovered_by: string | null;
      /** @description The recovery that made it. */
      recovery_id: string | null;
      workflow_id: string | null;
      /** @description Whether that workflow has been started. */
      has_workflow: boolean;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      ended_at: string | null;
      verdict: components['schemas']['Verdict'];
    };
    RecoveryCount: {
      /** @description The events that it would send. */
      total: number;
      /** @description The deliveries that wait to retry, which `include_pending` would bring forward. */
      pending: number;
      /** @description The other pending deliveries. They go out by themselves while their endpoint is active. */
      queued: number;
      /**
       * Format: date-time
       * @description When the oldest of `total` and `pending` was made.
       * @example 2027-01-31T09:30:00.000Z
       */
      oldest_at: string | null;
      /** @description The endpoints to which `total` would go. */
      endpoints: number;
      /** @description Those of them that are `ordered`. What a recovery sends keeps no order. */
      ordered_endpoints: number;
      /** @description The endpoints that `resume` would resume. */
      resumed_endpoints: number;
      /** @description The endpoints that would be left out for not being active. */
      skipped_endpoints: number;
    };
    Recovery: {
      id: string;
      /** @description Null when it spans all tenants. */
      tenant_id: string | null;
      /** @description Null unless it is for one endpoint. */
      endpoint_id: string | null;
      /**
       * @description `completed` once everything is queued. The outcomes are final when `pending` is 0 too.
       * @enum {string}
       */
      status: 'running' | 'completed' | 'cancelled';
      /**
       * @description Why it cannot send more yet.
       * @enum {string|null}
       */
      waiting_for: 'endpoint' | 'circuit' | 'turn' | null;
      /** @description What it has sent and what came of it, in words. */
      summary: string;
      /** @enum {string} */
      select: 'missed' | 'all' | 'never_sent';
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      since: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      until: string;
      event_types: string[] | null;
      tag: string | null;
      include_pending: boolean;
      resume: boolean;
      /** @description The events to send, as counted at the start. */
      total: number;
      /** @description The events that it has queued. */
      replayed: number;
      /** @description The pending deliveries that it has brought forward. */
      retried: number;
      /** @description Of `replayed` and `retried`, those that have arrived. */
      arrived: number;
      /** @description Those that ended failed, dead or exhausted. */
      failed: number;
      /** @description Those that were cancelled. */
      cancelled: number;
      /** @description Those that have not ended. */
      pending: number;
      /** @description Of `pending`, those that wait for another attempt. */
      retrying: number;
      /** @description Those that a release before 0.2.0 queued. Only the delivery log has their outcomes. */
      untracked: number;
      resumed_endpoints: number;
      /** @description The endpoints that were left out, or left unfinished, for not being active. */
      skipped_endpoints: number;
      workflow_id: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
      /**
       * Format: date-time
       * @description When it stopped running.
       * @example 2027-01-31T09:30:00.000Z
       */
      ended_at: string | null;
    };
    Alert: {
      id: string;
      /** @enum {string} */
      kind: 'delivery_exhausted' | 'endpoint_disabled' | 'owner_key_ended' | 'transform_failed';
      tenant_id: string;
      endpoint_id: string;
      /** @description How many deliveries have run out of retries, or failed in the script, while it was open. */
      count: number;
      message: string;
      mail: {
        /** @enum {string} */
        status: 'pending' | 'sent' | 'not_sent';
        detail: string | null;
      } | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      updated_at: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      acknowledged_at: string | null;
    };
    Tenant: {
      id: string;
      name: string | null;
      uid: string | null;
      metadata: {
        [key: string]: string;
      };
      contacts: {
        technical: string[];
        admins: string[];
      };
      endpoint_quota: number;
      default_policy: string | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
    };
    PortalLink: {
      id: string;
      url: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      expires_at: string;
    };
    IssuedApiKey: {
      id: string;
      name: string | null;
      /** @enum {string} */
      role: 'admin' | 'publisher' | 'tenant' | 'viewer' | 'monitor';
      tenant_id: string | null;
      scopes: string[];
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      expires_at: string | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      revoked_at: string | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
      /** @description Shown only this once. */
      key: string;
    };
    ApiKey: {
      id: string;
      name: string | null;
      /** @enum {string} */
      role: 'admin' | 'publisher' | 'tenant' | 'viewer' | 'monitor';
      tenant_id: string | null;
      scopes: string[];
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      expires_at: string | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      revoked_at: string | null;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      created_at: string;
    };
    Policy: {
      name: string;
      built_in: boolean;
      extends: string | null;
      wire: components['schemas']['Wire'];
      envelope: boolean;
      /**
       * @description A duration from 1ms to 2m.
       * @example 2m
       */
      connect_timeout: string;
      /**
       * @description A duration from 1ms to 2m.
       * @example 2m
       */
      timeout: string;
      retry: {
        delays: string[];
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        window: string | null;
        jitter: number;
      };
      /** @enum {string} */
      final_status: 'dead' | 'exhausted';
      on_429: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        default_wait: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        max_wait: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        give_up_after: string;
      } | null;
      retry_after_on_503: boolean;
      /** @enum {string} */
      on_410: 'retry' | 'stop';
      circuit_breaker: {
        after: number;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        min_wait: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        max_wait: string;
      } | null;
      /** @enum {string} */
      while_inactive: 'fail' | 'hold';
      disable: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        no_success_for: string | null;
        consecutive_failures: number | null;
        gone: {
          count: number;
          /**
           * @description A duration from 1ms to 365d.
           * @example 365d
           */
          within: string;
        } | null;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        all_dead_within: string | null;
      };
      /** @enum {string|null} */
      notify: 'technical' | 'admins' | null;
      /** @enum {string} */
      first_attempt: 'workflow' | 'direct';
      /** @description As it was stored. Null for a tenant key. */
      definition: unknown;
      /** @description The attempts, counted from the first, if each fails at once and with no jitter; 500 at most. */
      schedule: {
        number: number;
        after_ms: number;
      }[];
      /** @description Where the schedule ends, however long it is. */
      last_attempt: {
        number: number;
        after_ms: number;
      };
    };
    /**
     * @example {
     *       "extends": "standard",
     *       "first_attempt": "direct"
     *     }
     */
    PolicyDefinition: {
      wire?: components['schemas']['Wire'];
      envelope?: boolean;
      /**
       * @description A duration from 1ms to 2m.
       * @example 2m
       */
      connect_timeout?: string;
      /**
       * @description A duration from 1ms to 2m.
       * @example 2m
       */
      timeout?: string;
      retry?: {
        delays?: string[];
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        window?: string | null;
        jitter?: number | null;
      } | null;
      /** @enum {string} */
      final_status?: 'dead' | 'exhausted';
      on_429?: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        default_wait?: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        max_wait?: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        give_up_after?: string;
      } | null;
      retry_after_on_503?: boolean;
      /** @enum {string} */
      on_410?: 'retry' | 'stop';
      circuit_breaker?: {
        after?: number;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        min_wait?: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        max_wait?: string;
      } | null;
      /** @enum {string} */
      while_inactive?: 'fail' | 'hold';
      disable?: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        no_success_for?: string | null;
        consecutive_failures?: number | null;
        gone?: {
          count?: number;
          /**
           * @description A duration from 1ms to 365d.
           * @example 365d
           */
          within?: string;
        } | null;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        all_dead_within?: string | null;
      } | null;
      /** @enum {string|null} */
      notify?: 'technical' | 'admins' | null;
      /** @enum {string} */
      first_attempt?: 'workflow' | 'direct';
      /** @description The policy to start from; `standard` unless given. */
      extends?: string;
    };
    /**
     * @description A definition, or a policy as `GET` gives it.
     * @example {
     *       "extends": "standard",
     *       "first_attempt": "direct"
     *     }
     */
    PolicyInput: {
      wire?: components['schemas']['Wire'];
      envelope?: boolean;
      /**
       * @description A duration from 1ms to 2m.
       * @example 2m
       */
      connect_timeout?: string;
      /**
       * @description A duration from 1ms to 2m.
       * @example 2m
       */
      timeout?: string;
      retry?: {
        delays?: string[];
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        window?: string | null;
        jitter?: number | null;
      } | null;
      /** @enum {string} */
      final_status?: 'dead' | 'exhausted';
      on_429?: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        default_wait?: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        max_wait?: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        give_up_after?: string;
      } | null;
      retry_after_on_503?: boolean;
      /** @enum {string} */
      on_410?: 'retry' | 'stop';
      circuit_breaker?: {
        after?: number;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        min_wait?: string;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        max_wait?: string;
      } | null;
      /** @enum {string} */
      while_inactive?: 'fail' | 'hold';
      disable?: {
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        no_success_for?: string | null;
        consecutive_failures?: number | null;
        gone?: {
          count?: number;
          /**
           * @description A duration from 1ms to 365d.
           * @example 365d
           */
          within?: string;
        } | null;
        /**
         * @description A duration from 1ms to 365d.
         * @example 365d
         */
        all_dead_within?: string | null;
      } | null;
      /** @enum {string|null} */
      notify?: 'technical' | 'admins' | null;
      /** @enum {string} */
      first_attempt?: 'workflow' | 'direct';
      /** @description The policy to start from; `standard` unless given. */
      extends?: string | null;
      definition?: unknown;
      /** @description Ignored. */
      name?: unknown;
      /** @description Ignored. */
      built_in?: unknown;
      /** @description Ignored. */
      schedule?: unknown;
      /** @description Ignored. */
      last_attempt?: unknown;
    };
    EventType: {
      name: string;
      description: string;
      /** @description A JSON Schema for `data`: 2020-12, unless `$schema` names 2019-09, 07, 06 or 04. */
      schema: unknown;
      example?: unknown;
      /** @description It is left out of the lists that customers see. */
      archived?: boolean;
      deprecated?: boolean;
      /** @description A type that has one is hidden from customers. */
      feature_flag?: string | null;
      /** @description A JSON Schema for each version, as documentation. Events are not checked against them. */
      schemas?: {
        [key: string]: {
          [key: string]: unknown;
        };
      } | null;
    };
    DeclaredEventType: {
      name: string;
      description: string;
      /** @description A JSON Schema for `data`: 2020-12, unless `$schema` names 2019-09, 07, 06 or 04. */
      schema: unknown;
      example?: unknown;
      /** @description It is left out of the lists that customers see. */
      archived?: boolean;
      deprecated?: boolean;
      /** @description A type that has one is hidden from customers. */
      feature_flag?: string | null;
      /** @description A JSON Schema for each version, as documentation. Events are not checked against them. */
      schemas?: {
        [key: string]: {
          [key: string]: unknown;
        };
      } | null;
      /** @description The parts of the schema that events are not checked against. */
      not_enforced: {
        field: string;
        reason: string;
      }[];
    };
    ResourcePreview: {
      /** @enum {string} */
      action: 'create' | 'update' | 'unchanged' | 'refused';
      /** @description For an update, the fields that differ, with secrets masked. */
      old: {
        [key: string]: unknown;
      } | null;
      new: {
        [key: string]: unknown;
      } | null;
      error: {
        code: string;
        detail: string;
        field: string | null;
      } | null;
    };
    EndpointCredentials: {
      url: string | null;
      destination?: components['schemas']['Destination'];
      secret: string;
      previous_secrets: {
        secret: string;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        expires_at: string;
      }[];
      headers: {
        [key: string]: string;
      };
      oauth2: {
        token_url: string;
        client_id: string;
        client_secret: string;
        scope?: string;
        extra_params?: {
          [key: string]: string;
        };
      } | null;
      tls: {
        ca?: string;
        cert?: string;
        key?: string;
      } | null;
    };
    AuditEntry: {
      id: string;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      at: string;
      actor: {
        /**
         * @description A tenant sees the operator's keys, people and signals as `operator`, with no id or name.
         * @enum {string}
         */
        type: 'admin_key' | 'api_key' | 'portal_link' | 'user' | 'signal' | 'rule' | 'system' | 'operator';
        /** @description Of the API key, portal link or session. */
        id: string | null;
        /** @description Of the key, the person or the rule. */
        name: string | null;
      };
      /** @enum {string} */
      action:
        | 'alert.acknowledged'
        | 'api_key.created'
        | 'api_key.revoked'
        | 'api_key.rotated'
        | 'api_key.updated'
        | 'branding.updated'
        | 'delivery.cancelled'
        | 'delivery.replayed'
        | 'delivery.response_erased'
        | 'delivery.retried'
        | 'endpoint.created'
        | 'endpoint.deleted'
        | 'endpoint.disabled'
        | 'endpoint.paused'
        | 'endpoint.poll_token_rotated'
        | 'endpoint.resumed'
        | 'endpoint.secret_read'
        | 'endpoint.secret_rotated'
        | 'endpoint.updated'
        | 'event.erased'
        | 'event_type.deleted'
        | 'event_type.stored'
        | 'policy.deleted'
        | 'policy.stored'
        | 'portal_link.created'
        | 'portal_link.ended'
        | 'portal_link.revoked'
        | 'portal_link.revoked_all'
        | 'recovery.cancelled'
        | 'recovery.started'
        | 'session.ended'
        | 'session.started'
        | 'tenant.created'
        | 'tenant.deleted'
        | 'tenant.updated';
      target_id: string;
      tenant_id: string | null;
      /** @description The fields that changed, as they were, with secrets masked. */
      old: {
        [key: string]: unknown;
      } | null;
      new: {
        [key: string]: unknown;
      } | null;
    };
    Branding: {
      name: string | null;
      logo: string | null;
      accent_color: string | null;
      portal_url: string | null;
      public_catalog: boolean;
    };
    /**
     * @example {
     *       "name": "Acme",
     *       "accent_color": "#0a66c2"
     *     }
     */
    BrandingInput: {
      name: string | null;
      logo?: string | null;
      accent_color?: string | null;
      /** @description Your own page where a customer manages its webhooks. Mail links to it. */
      portal_url?: string | null;
      /** @description Shows `/catalog` to anybody, with no key. */
      public_catalog?: boolean | null;
    };
    Caller: {
      /** @enum {string} */
      type: 'admin_key' | 'api_key' | 'portal_link' | 'user' | 'signal' | 'rule' | 'system';
      /** @description The key's name, or the person's. */
      name: string | null;
      /** @enum {string} */
      role: 'admin' | 'publisher' | 'tenant' | 'viewer' | 'monitor';
      key_id: string | null;
      tenant_id: string | null;
      scopes: string[];
      portal: boolean;
      read_only: boolean;
      /**
       * Format: date-time
       * @example 2027-01-31T09:30:00.000Z
       */
      expires_at: string | null;
      default_policy: string;
      /** @description For an admin or a viewer. Append `/workflows/<workflow_id>`. */
      temporal_ui_url: string | null;
    };
    Stats: {
      bucket_seconds: number;
      series: {
        delivered: number;
        /** @description Attempts after which the delivery was still pending. */
        retried: number;
        /** @description Deliveries that ended failed, dead or exhausted. */
        failed: number;
        /** @description Of the attempts' durations, to within 10%. */
        p50_ms: number | null;
        p95_ms: number | null;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        at: string;
      }[];
      totals: {
        delivered: number;
        /** @description Attempts after which the delivery was still pending. */
        retried: number;
        /** @description Deliveries that ended failed, dead or exhausted. */
        failed: number;
        /** @description Of the attempts' durations, to within 10%. */
        p50_ms: number | null;
        p95_ms: number | null;
      };
      backlog: {
        pending: number;
        queued: number;
        in_flight: number;
        /**
         * Format: date-time
         * @description Among the active endpoints.
         * @example 2027-01-31T09:30:00.000Z
         */
        oldest_queued_at: string | null;
      };
      endpoints: {
        active: number;
        paused: number;
        disabled: number;
        failing: number;
        open_circuits: number;
      };
      open_alerts: number;
      /** @description What keeps Hookline from sending now. Always null for a tenant. */
      own_trouble: {
        /** @enum {string} */
        cause: 'stopped' | 'temporal' | 'network' | 'dns' | 'proxy' | 'resources';
        message: string;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        since: string;
      } | null;
      /** @description The latest that is over. Always null for a tenant. */
      last_own_trouble: {
        /** @enum {string} */
        cause: 'stopped' | 'temporal' | 'network' | 'dns' | 'proxy' | 'resources';
        message: string;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        since: string;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        until: string;
      } | null;
      /** @description Set while Temporal is what holds deliveries back. Always null for a tenant. */
      temporal_backlog: {
        deliveries: number;
        /**
         * Format: date-time
         * @example 2027-01-31T09:30:00.000Z
         */
        oldest_queued_at: string;
        message: string;
      } | null;
    };
  };
  responses: {
    /** @description `malformed_request` */
    Error400: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Bad Request",
         *       "status": 400,
         *       "code": "malformed_request",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `unauthorized` */
    Error401: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Unauthorized",
         *       "status": 401,
         *       "code": "unauthorized",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `forbidden` */
    Error403: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Forbidden",
         *       "status": 403,
         *       "code": "forbidden",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `not_found` */
    Error404: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Not Found",
         *       "status": 404,
         *       "code": "not_found",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `method_not_allowed` */
    Error405: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Method Not Allowed",
         *       "status": 405,
         *       "code": "method_not_allowed",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `already_exists`, `idempotency_conflict`, `endpoint_quota_exceeded`, `endpoint_not_active`, `not_a_polling_endpoint`, `delivery_not_pending`, `delivery_blocked`, `too_many_recoveries`, `in_use`, `read_only` */
    Error409: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Conflict",
         *       "status": 409,
         *       "code": "already_exists",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `event_erased` */
    Error410: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Gone",
         *       "status": 410,
         *       "code": "event_erased",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `too_large` */
    Error413: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Payload Too Large",
         *       "status": 413,
         *       "code": "too_large",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `unsupported_media_type` */
    Error415: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Unsupported Media Type",
         *       "status": 415,
         *       "code": "unsupported_media_type",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `invalid_request`, `tenant_not_found`, `policy_not_found`, `url_not_allowed`, `schema_violation` */
    Error422: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Unprocessable Entity",
         *       "status": 422,
         *       "code": "invalid_request",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `too_many_requests` */
    Error429: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Too Many Requests",
         *       "status": 429,
         *       "code": "too_many_requests",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `internal_error` */
    Error500: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Internal Server Error",
         *       "status": 500,
         *       "code": "internal_error",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description `unavailable` */
    Error503: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        /**
         * @example {
         *       "type": "about:blank",
         *       "title": "Service Unavailable",
         *       "status": 503,
         *       "code": "unavailable",
         *       "detail": "The cause, in words."
         *     }
         */
        'application/problem+json': components['schemas']['Problem'];
      };
    };
    /** @description The URL and headers are over 16 KiB. There is no body. */
    Error431: {
      headers: {
        [name: string]: unknown;
      };
      content?: never;
    };
  };
  parameters: never;
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
  listEvents: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        /** @description On `created_at`, inclusive. */
        since?: string;
        /** @description On `created_at`, inclusive. */
        until?: string;
        type?: string;
        tag?: string;
        include_data?: boolean;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['Event'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  publishEvent: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description Stands for `id` where an event has none. */
        'Idempotency-Key'?: string;
        /** @description W3C trace context, passed on to the receivers. */
        traceparent?: string;
        /** @description Passed on with `traceparent`. */
        tracestate?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['EventInput'];
      };
    };
    responses: {
      /** @description Accepted */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Receipt'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  publishEvents: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description Stands for `id` where an event has none. */
        'Idempotency-Key'?: string;
        /** @description W3C trace context, passed on to the receivers. */
        traceparent?: string;
        /** @description Passed on with `traceparent`. */
        tracestate?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          events: components['schemas']['EventInput'][];
          /** @description For the events that name none. */
          tenant_id?: string | null;
          /** @description With `false`, the good events are stored, and each bad one gets an `error` in its place. */
          atomic?: boolean | null;
        };
      };
    };
    responses: {
      /** @description Accepted */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: (components['schemas']['Receipt'] | components['schemas']['Refusal'])[];
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getEvent: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Event'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getEventContent: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': unknown;
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      410: components['responses']['Error410'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  eraseEvent: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listEndpoints: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        status?: 'active' | 'paused' | 'disabled';
        /** @description Only those that are disabled or failing, or whose owner key has ended. */
        attention?: boolean;
        /** @description Text in the id, the description, the host of the URL, or the address of the destination. */
        q?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['Endpoint'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  createEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': components['schemas']['EndpointInput'];
      };
    };
    responses: {
      /** @description Created */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['CreatedEndpoint'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Endpoint'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  deleteEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  updateEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': components['schemas']['EndpointChanges'];
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Endpoint'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  pauseEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Endpoint'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  resumeEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Endpoint'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  disableEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Endpoint'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getSecret: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            secret: string;
            /** @description On the wire `svix`, any custom headers other than `Authorization` and its like, with their values. */
            headers?: {
              [key: string]: string;
            };
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  rotateSecret: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          /** @description Made if not given. */
          secret?: string | null;
          /**
           * @description A duration from 0s to 90d.
           * @example 90d
           */
          overlap?: string | null;
        };
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            secret: string;
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  testEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          /** @example invoice.paid */
          type?: string | null;
          data?: unknown;
        };
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['TestAttempt'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  pollEndpoint: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          /** @description The most messages to fetch; 100 unless given. With 0, the call only acknowledges and releases. */
          limit?: number | null;
          /**
           * @description How long to wait if nothing is ready, up to 60s. It does not wait unless this is given.
           * @example 30s
           */
          wait?: string | null;
          /** @description The `delivery_id` of each message that has been handled. */
          ack?: string[] | null;
          /** @description Messages to give back unhandled. They come again at once, and use no attempt. */
          release?: string[] | null;
          /**
           * @description The time to acknowledge the messages of this response, up to 1h. The policy's `timeout` unless given.
           * @example 2m
           */
          ack_within?: string | null;
        };
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['PolledMessage'][];
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  rotatePollToken: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description It can poll this endpoint, and nothing else. It is shown only once. */
            poll_token: string;
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  previewTransformation: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['TransformationPreviewInput'];
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['TransformationPreview'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      410: components['responses']['Error410'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listReadyMadeScripts: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['ReadyMadeScript'][];
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listDeliveries: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        /** @description `undelivered` is failed, dead or exhausted. `missed` is the first delivery of each event that ended so, and has not arrived since. */
        status?: 'pending' | 'delivered' | 'failed' | 'dead' | 'exhausted' | 'cancelled' | 'undelivered' | 'missed';
        error_class?:
          | 'http_4xx'
          | 'http_5xx'
          | 'redirect_blocked'
          | 'rate_limited'
          | 'gone'
          | 'timeout'
          | 'connect_failed'
          | 'tls'
          | 'dns'
          | 'transport'
          | 'login_failed'
          | 'unroutable'
          | 'message_too_large'
          | 'message_refused'
          | 'broker_unavailable'
          | 'unacknowledged'
          | 'endpoint_disabled'
          | 'ssrf_rejected'
          | 'api_key_inactive'
          | 'api_key_scope_insufficient'
          | 'pii_capability_blocked'
          | 'not_fetched'
          | 'transform'
          | 'skipped'
          | 'sender_unavailable';
        event_type?: string;
        event_id?: string;
        /** @description One of the event's `tags`. The list then follows the events, newest first. */
        tag?: string;
        /** @description On `created_at`, inclusive. */
        since?: string;
        /** @description On `created_at`, inclusive. */
        until?: string;
        /** @description Adds each delivery's `attempts`. A page then also ends at 4 MiB of them. */
        include_attempts?: boolean;
        endpoint_id?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: {
              id: string;
              tenant_id: string;
              event_id: string;
              event_type: string;
              endpoint_id: string;
              /** @enum {string} */
              status: 'pending' | 'delivered' | 'failed' | 'dead' | 'exhausted' | 'cancelled';
              attempt_count: number;
              duration_ms: number | null;
              response_status: number | null;
              /** @enum {string|null} */
              error_class:
                | 'http_4xx'
                | 'http_5xx'
                | 'redirect_blocked'
                | 'rate_limited'
                | 'gone'
                | 'timeout'
                | 'connect_failed'
                | 'tls'
                | 'dns'
                | 'transport'
                | 'login_failed'
                | 'unroutable'
                | 'message_too_large'
                | 'message_refused'
                | 'broker_unavailable'
                | 'unacknowledged'
                | 'endpoint_disabled'
                | 'ssrf_rejected'
                | 'api_key_inactive'
                | 'api_key_scope_insufficient'
                | 'pii_capability_blocked'
                | 'not_fetched'
                | 'transform'
                | 'skipped'
                | 'sender_unavailable'
                | null;
              /** @description The cause, in words. */
              error_message: string | null;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              next_attempt_at: string | null;
              /** @enum {string|null} */
              waiting_for:
                | 'retry'
                | 'turn'
                | 'max_in_flight'
                | 'rate_limit'
                | 'ordering'
                | 'endpoint'
                | 'circuit'
                | 'retry_after'
                | 'sender'
                | 'poll'
                | null;
              replay_of: string | null;
              /** @description A later replay of its event that has arrived. */
              recovered_by: string | null;
              /** @description The recovery that made it. */
              recovery_id: string | null;
              workflow_id: string | null;
              /** @description Whether that workflow has been started. */
              has_workflow: boolean;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              created_at: string;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              ended_at: string | null;
              verdict: components['schemas']['Verdict'];
              /** @description Oldest first. */
              attempts?: components['schemas']['Attempt'][];
            }[];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listEndpointDeliveries: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        /** @description `undelivered` is failed, dead or exhausted. `missed` is the first delivery of each event that ended so, and has not arrived since. */
        status?: 'pending' | 'delivered' | 'failed' | 'dead' | 'exhausted' | 'cancelled' | 'undelivered' | 'missed';
        error_class?:
          | 'http_4xx'
          | 'http_5xx'
          | 'redirect_blocked'
          | 'rate_limited'
          | 'gone'
          | 'timeout'
          | 'connect_failed'
          | 'tls'
          | 'dns'
          | 'transport'
          | 'login_failed'
          | 'unroutable'
          | 'message_too_large'
          | 'message_refused'
          | 'broker_unavailable'
          | 'unacknowledged'
          | 'endpoint_disabled'
          | 'ssrf_rejected'
          | 'api_key_inactive'
          | 'api_key_scope_insufficient'
          | 'pii_capability_blocked'
          | 'not_fetched'
          | 'transform'
          | 'skipped'
          | 'sender_unavailable';
        event_type?: string;
        event_id?: string;
        /** @description One of the event's `tags`. The list then follows the events, newest first. */
        tag?: string;
        /** @description On `created_at`, inclusive. */
        since?: string;
        /** @description On `created_at`, inclusive. */
        until?: string;
        /** @description Adds each delivery's `attempts`. A page then also ends at 4 MiB of them. */
        include_attempts?: boolean;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: {
              id: string;
              tenant_id: string;
              event_id: string;
              event_type: string;
              endpoint_id: string;
              /** @enum {string} */
              status: 'pending' | 'delivered' | 'failed' | 'dead' | 'exhausted' | 'cancelled';
              attempt_count: number;
              duration_ms: number | null;
              response_status: number | null;
              /** @enum {string|null} */
              error_class:
                | 'http_4xx'
                | 'http_5xx'
                | 'redirect_blocked'
                | 'rate_limited'
                | 'gone'
                | 'timeout'
                | 'connect_failed'
                | 'tls'
                | 'dns'
                | 'transport'
                | 'login_failed'
                | 'unroutable'
                | 'message_too_large'
                | 'message_refused'
                | 'broker_unavailable'
                | 'unacknowledged'
                | 'endpoint_disabled'
                | 'ssrf_rejected'
                | 'api_key_inactive'
                | 'api_key_scope_insufficient'
                | 'pii_capability_blocked'
                | 'not_fetched'
                | 'transform'
                | 'skipped'
                | 'sender_unavailable'
                | null;
              /** @description The cause, in words. */
              error_message: string | null;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              next_attempt_at: string | null;
              /** @enum {string|null} */
              waiting_for:
                | 'retry'
                | 'turn'
                | 'max_in_flight'
                | 'rate_limit'
                | 'ordering'
                | 'endpoint'
                | 'circuit'
                | 'retry_after'
                | 'sender'
                | 'poll'
                | null;
              replay_of: string | null;
              /** @description A later replay of its event that has arrived. */
              recovered_by: string | null;
              /** @description The recovery that made it. */
              recovery_id: string | null;
              workflow_id: string | null;
              /** @description Whether that workflow has been started. */
              has_workflow: boolean;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              created_at: string;
              /**
               * Format: date-time
               * @example 2027-01-31T09:30:00.000Z
               */
              ended_at: string | null;
              verdict: components['schemas']['Verdict'];
              /** @description Oldest first. */
              attempts?: components['schemas']['Attempt'][];
            }[];
            next_cursor: string | null;
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getDelivery: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['DeliveryDetail'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  cancelDelivery: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Delivery'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  retryDelivery: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Delivery'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  replayEvent: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
        eventId: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Accepted */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Delivery'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      410: components['responses']['Error410'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listAllRecoveries: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        status?: 'running' | 'completed' | 'cancelled';
        tag?: string;
        endpoint_id?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['Recovery'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  createRecovery: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** Format: date-time */
          since: string;
          /** Format: date-time */
          until?: string | null;
          tenant_id?: string | null;
          endpoint_id?: string | null;
          /**
           * @description Event types, prefixes such as `invoice.*` and `orders/*`, or `*`.
           * @example [
           *       "invoice.*"
           *     ]
           */
          event_types?: string[] | null;
          /** @example invoice:in_123 */
          tag?: string | null;
          /**
           * @description `missed`, the default: events whose deliveries to an endpoint all ended undelivered. `all`: every event that had a delivery. `never_sent`: events that match an endpoint now and had no delivery to it.
           * @enum {string|null}
           */
          select?: 'missed' | 'all' | 'never_sent' | null;
          /** @description Also bring forward the deliveries that wait to retry. */
          include_pending?: boolean | null;
          /** @description First resume the endpoints that a rule disabled in the period. */
          resume?: boolean | null;
          /** @description Only count. */
          dry_run?: boolean | null;
        };
      };
    };
    responses: {
      /** @description The count, for a dry run. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['RecoveryCount'];
        };
      };
      /** @description Accepted */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Recovery'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listRecoveries: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        status?: 'running' | 'completed' | 'cancelled';
        tag?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['Recovery'][];
            next_cursor: string | null;
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  startRecovery: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** Format: date-time */
          since: string;
          /** Format: date-time */
          until?: string | null;
          tenant_id?: string | null;
          endpoint_id?: string | null;
          /**
           * @description Event types, prefixes such as `invoice.*` and `orders/*`, or `*`.
           * @example [
           *       "invoice.*"
           *     ]
           */
          event_types?: string[] | null;
          /** @example invoice:in_123 */
          tag?: string | null;
          /**
           * @description `missed`, the default: events whose deliveries to an endpoint all ended undelivered. `all`: every event that had a delivery. `never_sent`: events that match an endpoint now and had no delivery to it.
           * @enum {string|null}
           */
          select?: 'missed' | 'all' | 'never_sent' | null;
          /** @description Also bring forward the deliveries that wait to retry. */
          include_pending?: boolean | null;
          /** @description First resume the endpoints that a rule disabled in the period. */
          resume?: boolean | null;
          /** @description Only count. */
          dry_run?: boolean | null;
        };
      };
    };
    responses: {
      /** @description The count, for a dry run. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['RecoveryCount'];
        };
      };
      /** @description Accepted */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Recovery'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getRecovery: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Recovery'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  cancelRecovery: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Recovery'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listAlerts: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        status?: 'open' | 'acknowledged';
        kind?: 'delivery_exhausted' | 'endpoint_disabled' | 'owner_key_ended' | 'transform_failed';
        endpoint_id?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['Alert'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  acknowledgeAlert: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Alert'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listTenants: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['Tenant'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  createTenant: {
    parameters: {
      query?: never;
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          name?: string | null;
          /** @description A second unique name, by which Svix's API also finds it. */
          uid?: string | null;
          metadata?: {
            [key: string]: string;
          };
          contacts?: {
            technical?: string[];
            admins?: string[];
          };
          /** @description Active endpoints; 100 unless given. */
          endpoint_quota?: number;
          /** @description For its new endpoints that name none. */
          default_policy?: string | null;
          id?: string;
        };
      };
    };
    responses: {
      /** @description Created */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Tenant'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getTenant: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Tenant'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  deleteTenant: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  updateTenant: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          name?: string | null;
          /** @description A second unique name, by which Svix's API also finds it. */
          uid?: string | null;
          metadata?: {
            [key: string]: string;
          };
          contacts?: {
            technical?: string[];
            admins?: string[];
          };
          /** @description Active endpoints; 100 unless given. */
          endpoint_quota?: number;
          /** @description For its new endpoints that name none. */
          default_policy?: string | null;
        };
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Tenant'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  createPortalLink: {
    parameters: {
      query?: never;
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          /**
           * @description A duration from 1s to 30d.
           * @example 30d
           */
          expires_in?: string | null;
          read_only?: boolean | null;
          /** @description The customer's user, as the audit log will name them. */
          actor?: string | null;
        };
      };
    };
    responses: {
      /** @description Created */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['PortalLink'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  revokePortalLinks: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listApiKeys: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['ApiKey'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  createApiKey: {
    parameters: {
      query?: {
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string | null;
          /**
           * @description Event types, prefixes such as `invoice.*` and `orders/*`, or `*`.
           * @example [
           *       "invoice.*"
           *     ]
           */
          scopes?: string[];
          /** Format: date-time */
          expires_at?: string | null;
          /** @enum {string} */
          role: 'admin' | 'publisher' | 'tenant' | 'viewer' | 'monitor';
          tenant_id?: string | null;
        };
      };
    };
    responses: {
      /** @description Created */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['IssuedApiKey'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  revokeApiKey: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  updateApiKey: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          name?: string | null;
          /**
           * @description Event types, prefixes such as `invoice.*` and `orders/*`, or `*`.
           * @example [
           *       "invoice.*"
           *     ]
           */
          scopes?: string[];
          /** Format: date-time */
          expires_at?: string | null;
        };
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['ApiKey'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  rotateApiKey: {
    parameters: {
      query?: never;
      header?: {
        /** @description For 24 hours, the same request with the same key changes nothing and gets the first response. */
        'Idempotency-Key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['IssuedApiKey'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  endSession: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listPolicies: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['Policy'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getPolicy: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Policy'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  putPolicy: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': components['schemas']['PolicyInput'];
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Policy'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  deletePolicy: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listEventTypes: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['EventType'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getEventType: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['EventType'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  putEventType: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: {
      content: {
        'application/json': {
          /** @default  */
          description?: string;
          /** @description A JSON Schema for `data`: 2020-12, unless `$schema` names 2019-09, 07, 06 or 04. */
          schema?: unknown;
          example?: unknown;
          /** @description It is left out of the lists that customers see. */
          archived?: boolean;
          deprecated?: boolean;
          /** @description A type that has one is hidden from customers. */
          feature_flag?: string | null;
          /** @description A JSON Schema for each version, as documentation. Events are not checked against them. */
          schemas?: {
            [key: string]: {
              [key: string]: unknown;
            };
          } | null;
          /** @description Ignored, so that what `GET` gives can be sent back. */
          name?: unknown;
          /** @description Ignored, so that what `GET` gives can be sent back. */
          not_enforced?: unknown;
        };
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['DeclaredEventType'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  deleteEventType: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  previewConfiguration: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          resources: {
            /** @enum {string} */
            kind: 'policy' | 'event_type' | 'tenant' | 'endpoint';
            /** @description Its id or name. */
            id: string;
            /** @description The body of the call that creates it. */
            fields: {
              [key: string]: unknown;
            };
          }[];
        };
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['ResourcePreview'][];
          };
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      409: components['responses']['Error409'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getCredentials: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['EndpointCredentials'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  listAuditEntries: {
    parameters: {
      query?: {
        /** @description 50 unless given. */
        limit?: number;
        /** @description The `next_cursor` of the page before. */
        cursor?: string;
        target_id?: string;
        action?:
          | 'alert.acknowledged'
          | 'api_key.created'
          | 'api_key.revoked'
          | 'api_key.rotated'
          | 'api_key.updated'
          | 'branding.updated'
          | 'delivery.cancelled'
          | 'delivery.replayed'
          | 'delivery.response_erased'
          | 'delivery.retried'
          | 'endpoint.created'
          | 'endpoint.deleted'
          | 'endpoint.disabled'
          | 'endpoint.paused'
          | 'endpoint.poll_token_rotated'
          | 'endpoint.resumed'
          | 'endpoint.secret_read'
          | 'endpoint.secret_rotated'
          | 'endpoint.updated'
          | 'event.erased'
          | 'event_type.deleted'
          | 'event_type.stored'
          | 'policy.deleted'
          | 'policy.stored'
          | 'portal_link.created'
          | 'portal_link.ended'
          | 'portal_link.revoked'
          | 'portal_link.revoked_all'
          | 'recovery.cancelled'
          | 'recovery.started'
          | 'session.ended'
          | 'session.started'
          | 'tenant.created'
          | 'tenant.deleted'
          | 'tenant.updated';
        /** @description On `at`, inclusive. */
        since?: string;
        /** @description On `at`, inclusive. */
        until?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: components['schemas']['AuditEntry'][];
            next_cursor: string | null;
          };
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getBranding: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Branding'];
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  putBranding: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['BrandingInput'];
      };
    };
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Branding'];
        };
      };
      400: components['responses']['Error400'];
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      413: components['responses']['Error413'];
      415: components['responses']['Error415'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getCaller: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Caller'];
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getStats: {
    parameters: {
      query?: {
        /** @description 24h unless given. */
        range?: '1h' | '24h' | '7d' | '30d';
        /** @description The zone whose days and hours the buckets follow; UTC unless given. */
        time_zone?: string;
        endpoint_id?: string;
        /** @description Keeps the call to this tenant. */
        tenant_id?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description OK */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Stats'];
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      404: components['responses']['Error404'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
  getMetrics: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The text exposition format. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/plain': string;
        };
      };
      401: components['responses']['Error401'];
      403: components['responses']['Error403'];
      422: components['responses']['Error422'];
      429: components['responses']['Error429'];
      431: components['responses']['Error431'];
      503: components['responses']['Error503'];
    };
  };
}
