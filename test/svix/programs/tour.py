"""A program written for Svix. The SDK checks every response against its own models."""

import os
import time
from datetime import datetime, timedelta, timezone

from svix import api
from svix.api.message import message_in_raw
from svix.exceptions import HttpError, HTTPValidationError

env = os.environ
name = env["NAME"]
assert env["SERVER_URL"].startswith("http://127.0.0.1:")
svix = api.Svix(env["TOKEN"], api.SvixOptions(server_url=env["SERVER_URL"]))


def attempts_once(count):
    options = api.MessageAttemptListByEndpointOptions(with_content=True)
    while len(attempts := svix.message_attempt.list_by_endpoint(name, "main", options).data) < count:
        time.sleep(0.1)
    return attempts


def refusal_of(call):
    try:
        call()
    except (HttpError, HTTPValidationError) as error:
        return error
    raise AssertionError("The call succeeded")


kind = f"{name}.paid"
svix.event_type.create(api.EventTypeIn(name=kind, description="Paid", schemas={"1": {"examples": [{"amount": 2}]}}))
assert svix.event_type.get(kind).description == "Paid"
app = svix.application.get_or_create(api.ApplicationIn(name="Acme", uid=name))
assert svix.application.patch(name, api.ApplicationPatch(name="Acme Ltd")).id == app.id
assert svix.application.list().data

# Version 2 renamed the field.
types = "event_types" if "event_types" in api.EndpointIn.model_fields else "filter_types"
fields = {"url": env["RECEIVER_URL"], "uid": "main", "secret": env["SECRET"], types: [kind]}
assert getattr(svix.endpoint.create(name, api.EndpointIn(**fields)), types) == [kind]
svix.endpoint.patch_headers(name, "main", api.EndpointHeadersPatchIn(headers={"X-Sdk": name}))
assert svix.endpoint.get_headers(name, "main").headers == {"X-Sdk": name}
assert svix.endpoint.get_secret(name, "main").key == env["SECRET"]
assert len(svix.endpoint.list(name).data) == 1

since = datetime.now(timezone.utc) - timedelta(minutes=1)
invoice = api.MessageIn(event_type=kind, event_id="in_1", payload={"amount": 4200}, channels=["eu"])
sent = svix.message.create(name, invoice)
assert refusal_of(lambda: svix.message.create(name, invoice)).code == "conflict"
assert refusal_of(lambda: svix.application.create(api.ApplicationIn(name=""))).detail[0].loc == ["body", "name"]
assert svix.message.get(name, "in_1", api.MessageGetOptions(with_content=True)).payload == {"amount": 4200}
assert attempts_once(1)[0].response == "verified"
assert svix.message_attempt.list_attempted_destinations(name, sent.id).data[0].status == 0
assert svix.message_attempt.list_attempted_messages(name, "main").data[0].id == sent.id
assert svix.endpoint.get_stats(name, "main").success == 1

svix.message_attempt.resend(name, sent.id, "main")
attempts_once(2)
task = svix.endpoint.recover(name, "main", api.RecoverIn(since=since))
assert svix.background_task.get(task.id).task == "endpoint.recover"
svix.endpoint.send_example(name, "main", api.EventExampleIn(event_type=kind))
svix.message.create(name, message_in_raw(kind, "<amount>1</amount>", "application/xml"))
attempts_once(4)
assert len(svix.message.list(name, api.MessageListOptions(after=since, event_types=[kind])).data) == 3
assert svix.authentication.app_portal_access(name, api.AppPortalAccessIn()).token
svix.event_type.delete(kind)
svix.application.delete(name)
