"""What has been found so far, kept on disk so that a run can be resumed."""

import hashlib
import pickle

from tests.mutants.parts import ROOT


def digest(*files):
    contents = b"".join((ROOT / file).read_bytes() for file in files)
    return hashlib.sha256(contents).hexdigest()[:16]


class Store:
    """A folder of values by name. A change to any source of `exact` starts a new one."""

    def __init__(self):
        self.folder = ROOT / ".mutants" / digest(*sorted(ROOT.glob("exact/**/*.py")))
        self.folder.mkdir(parents=True, exist_ok=True)

    def get(self, name):
        path = self._path(name)
        if not path.exists():
            return None
        return pickle.loads(path.read_bytes())

    def put(self, name, value):
        unfinished = self._path(name).with_suffix(".new")
        unfinished.write_bytes(pickle.dumps(value))
        unfinished.replace(self._path(name))

    def _path(self, name):
        return self.folder / hashlib.sha256(name.encode()).hexdigest()[:24]
