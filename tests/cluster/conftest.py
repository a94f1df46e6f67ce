"""A real Dask scheduler and workers on loopback, with TLS set up as docs/instructor.md says."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from cluster.waiting import wait_for
from harness import ROOT
from manual_pages import manual

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

# Dask's watch on itself costs more than the tests do.
_QUIET = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "2s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
    "OPENBLAS_NUM_THREADS": "1",
}


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.workers = {}
        page = manual("instructor.md#tls")
        openssl = shlex.split(re.search(r"^    (openssl .*)", page, re.M)[1])
        subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
        settings = re.search(r"```yaml\n(.*?)```", page, re.S)[1]
        (folder / "tls.yaml").write_text(re.sub(r"\w+\.pem", lambda name: str(folder / name[0]), settings))
        self.env = {"DASK_CONFIG": str(folder / "tls.yaml"), **_QUIET}
        card = folder / "scheduler.json"
        words = ["scheduler", "--protocol", "tls", "--port", "0", "--scheduler-file", card]
        self.scheduler = self._start("scheduler", words, {})
        self.address = json.loads(wait_for(lambda: card.exists() and card.read_text()))["address"]

    def add_workers(self, **environments):
        for name, env in environments.items():
            # Sandboxes can read a folder of this name, so only hiding keeps the course from them.
            packages = self.folder / name / "site-packages"
            (temporary := packages.with_name("tmp")).mkdir(parents=True)
            packages.mkdir()
            path = os.pathsep.join([env.get("PYTHONPATH", str(ROOT / "src")), str(packages)])
            words = ["worker", self.address, "--no-nanny", "--nthreads", "1", "--local-directory", packages]
            self.workers[name] = self._start(
                name, words, {**env, "PYTHONPATH": path, "TMPDIR": str(temporary)}
            )
        wait_for(lambda: all("Registered to" in self.log(name) for name in environments))

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def kill(self, *names):
        for name in names:
            process = self.workers.pop(name)
            process.kill()
            process.wait()

    def _start(self, name, words, env):
        with (self.folder / f"{name}.log").open("w") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, words), *_LOOPBACK],
                env={**os.environ, "PYTHONPATH": str(ROOT / "src"), **self.env, **env},
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )


@pytest.fixture
def cluster(tmp_path_factory):
    if shutil.which("openssl") is None:
        pytest.skip("needs openssl")
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    started.kill(*started.workers)
    started.scheduler.kill()
    started.scheduler.wait()
