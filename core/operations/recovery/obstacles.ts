import { givesUpOn, obstacleTo } from '../../domain/recovery/pacing';
import type { Obstacle, Recovery } from '../../domain/recovery/recovery';
import { findDeliveries } from '../../store/queries/deliveries/deliveries';
import { readQueues } from '../../store/queries/endpoints/queues';
import type { Bookmark } from '../../store/queries/recoveries/bookmarks';
import type { Store } from '../../store/store';

/**
 * What keeps each of these bookmarks' recoveries from going on there. One that is left out of the result can be dealt
 * with now, by sending to its endpoint or by giving up on it. This only reads.
 */
export async function obstaclesAt(store: Store, bookmarks: Bookmark[], recoveries: Recovery[]) {
  const endpointIds = bookmarks.map((bookmark) => bookmark.endpoint_id);
  const markerIds = bookmarks.flatMap((bookmark) => bookmark.marker_id ?? []);
  const [views, markers] = await Promise.all([
    readQueues(store, store.db, endpointIds),
    findDeliveries(store.db, markerIds),
  ]);
  const obstacles = new Map<Bookmark, Obstacle>();
  for (const bookmark of bookmarks) {
    const recovery = recoveries.find(({ id }) => id === bookmark.recovery_id)!;
    const view = views.get(bookmark.endpoint_id);
    if (!view || givesUpOn(recovery, view.endpoint, store.clock.now())) continue;
    const marker = markers.find(({ id }) => id === bookmark.marker_id);
    const obstacle = obstacleTo(view, marker);
    if (obstacle) obstacles.set(bookmark, obstacle);
  }
  return obstacles;
}
