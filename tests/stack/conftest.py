"""One emulator and one stack serve all tests. Each test has a tenant of its own."""

import itertools

import pytest
from deployed import Stack, Tenant
from emulator import Emulator
from servers import serving

SERIALS = itertools.count()
RATES = b"""<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"
    xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
  <gesmes:subject>Reference rates</gesmes:subject>
  <Cube>
    <Cube time="2026-03-13"><Cube currency="USD" rate="1.25"/><Cube currency="GBP" rate="0.8"/></Cube>
    <Cube time="1999-01-04"><Cube currency="CYP" rate="0.58"/><Cube currency="TRL" rate="372274"/></Cube>
  </Cube>
</gesmes:Envelope>"""


@pytest.fixture(scope="session")
def emulator(tmp_path_factory):
    emulator = Emulator(tmp_path_factory.mktemp("emulator"))
    with emulator.running():
        emulator.build()
        yield emulator


@pytest.fixture(scope="session")
def rates_url():
    answers = {"/rates.xml": (200, {}, RATES), "/rates.xml.wrong": (200, {}, RATES.replace(b"1.25", b"-1"))}
    with serving(lambda request: answers.get(request.path, (503, {}, b""))) as url:
        yield f"{url}/rates.xml"


@pytest.fixture(scope="session")
def stack(emulator, rates_url):
    # A capital in the name, which a bucket's name may not have.
    return Stack(emulator, "Books", RetrySeconds=1, MaxAttempts=5, MaxConcurrency=4, MaxBacklog=3, RatesUrl=rates_url)


@pytest.fixture
def newcomer(stack):
    """A tenant with no policy yet."""
    yield Tenant(stack, f"tenant-{next(SERIALS)}")
    # What a failed test leaves must not fail the next.
    for queue in ("QueueUrl", "DeadLettersUrl"):
        if stack.messages_in(queue):
            stack.sqs.purge_queue(QueueUrl=stack.outputs[queue])


@pytest.fixture
def tenant(newcomer):
    newcomer.set_policy()
    return newcomer
