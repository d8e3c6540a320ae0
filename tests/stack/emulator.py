"""Runs the AWS emulator on loopback, and deploys template.yaml on it with the real `sam`."""

import os
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import boto3
from botocore.config import Config

ROOT = Path(__file__).resolve().parents[2]
REGION = "eu-central-1"
PATIENCE_SECONDS = 300
T = TypeVar("T")


def wait_for(what: str, look: Callable[[], T | None]) -> T:
    """The first true value that `look` gives."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"still waiting for {what}")
        time.sleep(0.3)
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Emulator:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.pid = 0
        # Nothing of the caller's account, keys or proxy may reach a program that is started here.
        self.environment = {name: os.environ[name] for name in ("PATH", "HOME")} | {
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_REGION": REGION,
            "AWS_DEFAULT_REGION": REGION,
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": self.url,
            "DOCKER_HOST": f"unix://{folder}/no-docker",
            "LANG": "C.UTF-8",
            "SAM_CLI_TELEMETRY": "0",
            "TMPDIR": str(folder),
        }

    @contextmanager
    def running(self, functions_call: str | None = None) -> Iterator[None]:
        """`functions_call` is the address of a proxy to put between the functions and the emulator."""
        settings = self.environment | {
            "AUTH": "true",
            "AWS_ENDPOINT_URL": functions_call or self.url,
            "BIND_HOST": "127.0.0.1",
            "GATEWAY_PORT": str(self.port),
            "IOT_MTLS_ENABLED": "0",
            "MINISTACK_REGION": REGION,
            "SFTP_ENABLED": "0",
        }
        with (self.folder / "emulator.log").open("w") as log:
            server = subprocess.Popen(["ministack"], env=settings, stdout=log, stderr=log, start_new_session=True)
        self.pid = server.pid
        # A run that is told to end must not leave the emulator behind.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            wait_for("the emulator", lambda: server.poll() is not None or self.is_ready())
            if server.returncode is not None:
                raise RuntimeError((self.folder / "emulator.log").read_text())
            yield
        finally:
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(10)
            # The functions' processes are in its group.
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)

    def is_ready(self) -> bool:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(OSError), direct.open(f"{self.url}/_ministack/health"):
            return True
        return False

    def client(self, service: str, **credentials: str) -> Any:
        keys = credentials or {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
        settings = Config(
            proxies={}, read_timeout=PATIENCE_SECONDS, signature_version="s3v4" if service == "s3" else "v4"
        )
        return boto3.client(service, endpoint_url=self.url, region_name=REGION, config=settings, **keys)

    def run(self, *command: str | Path, **settings: str) -> str:
        done = subprocess.run(command, cwd=ROOT, env=self.environment | settings, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def build(self) -> None:
        inputs = {name: os.environ[name] for name in ("COUNTERSIGN_BINARIES", "COUNTERSIGN_MODELS")}
        self.run("sam", "build", "--build-dir", self.folder / "build", "--config-file", self.settings_file(), **inputs)

    def deploy(self, name: str, **parameters: object) -> None:
        """The ECB is never asked: a test that wants rates names a server of its own."""
        overrides = [f"{key}={value}" for key, value in ({"RatesUrl": "none"} | parameters).items()]
        self.run(
            *("sam", "deploy", "--template-file", self.folder / "build/template.yaml", "--stack-name", name),
            *("--config-file", self.settings_file(), "--resolve-s3", "--capabilities", "CAPABILITY_IAM"),
            *("--no-confirm-changeset", "--no-progressbar", "--parameter-overrides", *overrides),
            SAM_CLI_POLL_DELAY="0.5",
        )

    def settings_file(self) -> Path:
        """An empty one, since a samconfig.toml in the project may name a real account's profile."""
        path = self.folder / "samconfig.toml"
        path.write_text("version = 0.1\n")
        return path
