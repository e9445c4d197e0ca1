import base64
import subprocess
import time

import pytest
from conftest import PACKAGE

from holdshort import WebhookError, verify_webhook

SECRET = "whsec_" + base64.b64encode(b"a sample secret, for tests only.").decode()
BODY = '{"id":"evt_1","type":"review.approved","data":{"order":9007199254740993,"note":"é"}}'
SIGN = """
const [secret, time, body] = process.argv.slice(1);
console.log(new (require("standardwebhooks").Webhook)(secret).sign("evt_1", new Date(time * 1000), body));
"""


def signed(age=0):
    """By the standard's own library."""
    now = str(int(time.time()) - age)
    signature = subprocess.check_output(["node", "-e", SIGN, SECRET, now, BODY], cwd=PACKAGE, text=True).strip()
    return {"Webhook-Id": "evt_1", "Webhook-Timestamp": now, "Webhook-Signature": f"v1,other {signature}"}


def test_a_true_webhook():
    assert verify_webhook(BODY.encode(), signed(), SECRET)["data"]["order"] == 9007199254740993


def test_false_webhooks():
    headers = signed()
    changes = [{"Webhook-Id": "evt_2"}, {"Webhook-Signature": "v1,é"}, {"Webhook-Timestamp": "9" * 5000}]
    cases = [(BODY + " ", headers), (BODY, {}), (BODY, signed(600)), *((BODY, headers | each) for each in changes)]
    for body, given in cases:
        with pytest.raises(WebhookError):
            verify_webhook(body, given, SECRET)
    with pytest.raises(ValueError, match="secret"):
        verify_webhook(BODY, headers, "whsec_")
