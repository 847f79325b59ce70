import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { statusOf } from '../api/client';
import { endpointQuery, SETTLED_MS } from '../api/queries';
import type { Endpoint } from '../api/resources';
import { isPolling } from '../words/polling';

/** Polling endpoints all have the same address, so the end of the id tells them apart. */
export const endpointName = (endpoint: Endpoint) =>
  endpoint.description ||
  (isPolling(endpoint) ? `Polling endpoint ${endpoint.id.slice(-6)}` : endpoint.address.replace(/^https?:\/\//, ''));

/** An endpoint by its name, where only its id is at hand. Rows that share an endpoint share one request. */
export function EndpointLink({ id, strong }: { id: string; strong?: boolean }) {
  const { data, error } = useQuery({ ...endpointQuery(id), staleTime: SETTLED_MS, retryOnMount: false });
  if (statusOf(error) === 404) return <span className="muted">Deleted endpoint</span>;
  return (
    <Link href={`/endpoints/${id}`} className={strong ? 'row-link clip' : 'quiet'} title={data?.address}>
      {data ? endpointName(data) : id}
    </Link>
  );
}
