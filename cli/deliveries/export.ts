import type { Attempt, Delivery } from '../../client';
import { connect } from '../connect';
import { exportAll, type ExportOptions } from '../terminal/export';
import { LARGEST_PAGE } from '../terminal/listing';
import { type LogFilters, logQuery } from './deliveries';

interface Row {
  delivery: Delivery;
  /** Missing when the delivery has had no attempt. */
  attempt?: Attempt;
}

export async function exportDeliveries(options: LogFilters & ExportOptions): Promise<void> {
  const query = { ...logQuery(options), include_attempts: true, limit: LARGEST_PAGE };
  await exportAll(options, connect(options).deliveries.list(query), {
    names: ['delivery', 'deliveries'],
    rowsOf: (delivery): Row[] =>
      delivery.attempts?.length ? delivery.attempts.map((attempt) => ({ delivery, attempt })) : [{ delivery }],
    columns: {
      delivery_id: ({ delivery }) => delivery.id,
      created_at: ({ delivery }) => delivery.created_at,
      tenant_id: ({ delivery }) => delivery.tenant_id,
      endpoint_id: ({ delivery }) => delivery.endpoint_id,
      event_id: ({ delivery }) => delivery.event_id,
      event_type: ({ delivery }) => delivery.event_type,
      status: ({ delivery }) => delivery.status,
      error_class: ({ delivery }) => delivery.error_class,
      ended_at: ({ delivery }) => delivery.ended_at,
      next_attempt_at: ({ delivery }) => delivery.next_attempt_at,
      replay_of: ({ delivery }) => delivery.replay_of,
      attempt_number: ({ attempt }) => attempt?.number,
      attempt_started_at: ({ attempt }) => attempt?.started_at,
      attempt_duration_ms: ({ attempt }) => attempt?.duration_ms,
      attempt_url: ({ attempt }) => attempt?.url,
      attempt_response_status: ({ attempt }) => attempt?.response_status,
      attempt_error_class: ({ attempt }) => attempt?.error_class,
      attempt_error_message: ({ attempt }) => attempt?.error_message,
      attempt_response_body: ({ attempt }) => attempt?.response_body,
    },
  });
}
