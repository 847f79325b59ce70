"""A receiver that verifies each webhook, and acts on each event once, with the standard library alone.

    WEBHOOK_SECRET=whsec_... PORT=9000 python3 receiver.py

It reads the `standard` wire, for which the `standardwebhooks` package can take the place of `is_genuine`.
"""

import base64
import hmac
import json
import os
import sqlite3
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = base64.b64decode(os.environ["WEBHOOK_SECRET"].strip().removeprefix("whsec_"))
DATABASE = os.environ.get("DATABASE", "received.db")
TOLERANCE_SECONDS = 300
MAX_BODY_BYTES = 2 * 1024 * 1024


def is_genuine(body, headers):
    event_id, timestamp = headers.get("webhook-id", ""), headers.get("webhook-timestamp", "")
    if not timestamp.isdecimal() or abs(time.time() - float(timestamp)) > TOLERANCE_SECONDS:
        return False
    expected = b"v1," + base64.b64encode(hmac.digest(KEY, f"{event_id}.{timestamp}.".encode() + body, "sha256"))
    # While a secret is being rotated there are several signatures, and any one will do.
    signatures = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(signature, expected) for signature in signatures)


def handle_once(event):
    # The id is recorded in the transaction that acts on the event, so both happen or neither does.
    with closing(sqlite3.connect(DATABASE)) as database, database:
        database.execute("create table if not exists handled (event_id text primary key)")
        if database.execute("insert or ignore into handled values (?)", [event["id"]]).rowcount == 0:
            print(f"Duplicate {event['id']}", flush=True)
        else:
            print(f"Handled {event['id']}: {event['type']} {json.dumps(event['data'])}", flush=True)


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        length = self.headers.get("content-length", "")
        if not length.isdecimal() or float(length) > MAX_BODY_BYTES:
            return self.send_error(400, "The length is missing or too great")
        body = self.rfile.read(int(length))
        if not is_genuine(body, self.headers):
            return self.send_error(400, "The signature is wrong or too old")
        handle_once(json.loads(body))
        # A duplicate gets a 2xx too, or it would be sent again.
        self.send_response(204)
        self.end_headers()


server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", 9000))), Receiver)
print(f"Receiving on http://127.0.0.1:{server.server_port}/webhooks", flush=True)
server.serve_forever()
