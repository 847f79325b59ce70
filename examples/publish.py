"""Publishes an event with Python's standard library, and tries again while Hookline is out of reach.

    HOOKLINE_URL=http://127.0.0.1:8070 HOOKLINE_API_KEY=... python3 publish.py order-17 4200
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request

TEMPORARY_STATUSES = {408, 429, 502, 503, 504}


def publish(event, tries=5):
    """Gives Hookline's response. The event needs an `id`, so that a second try makes no second event."""
    request = urllib.request.Request(
        os.environ["HOOKLINE_URL"] + "/v1/events",
        data=json.dumps(event).encode(),
        headers={"Authorization": "Bearer " + os.environ["HOOKLINE_API_KEY"], "Content-Type": "application/json"},
    )
    for attempt in range(tries):
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code not in TEMPORARY_STATUSES:
                raise RuntimeError(f"Hookline refused the event: {error.read().decode()}") from None
            cause = error
        except (OSError, http.client.HTTPException) as error:
            cause = error
        time.sleep(0.25 * 2**attempt)
    raise RuntimeError("Hookline is out of reach. Publish the same event again later.") from cause


if __name__ == "__main__":
    order_id, amount = sys.argv[1:]
    receipt = publish(
        {
            "id": f"{order_id}:paid",
            "tenant_id": os.environ.get("TENANT_ID", "default"),
            "type": "order.paid",
            "data": {"order_id": order_id, "amount": int(amount)},
        }
    )
    print(f"Published {receipt['id']}; deliveries: {len(receipt['deliveries'])}.")
