import type { Delivery } from '../api/resources';
import { RelativeTime } from '../ui/time';

/** What happens next, in a few words: "Retry in 4m 10s", "Held until resumed". */
export function NextStep({ delivery }: { delivery: Delivery }) {
  const { summary, at } = delivery.verdict.next;
  return (
    <>
      {summary} {at && <RelativeTime at={at} awaited />}
    </>
  );
}
