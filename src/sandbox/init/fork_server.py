"""Loaded as `sitecustomize`, the last step of Python's start. It forks there for each run.

Each child goes on as if it had just started, so Python itself runs the program.
"""

import os
import sys

CHANNEL = 128


def forget_own_loading() -> None:
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)


def preload() -> None:
    """A runner of unit tests names the modules that it will import before any of a hand-in's."""
    for name in os.environ.get("JUDGE_PRELOAD", "").split():
        try:
            __import__(name)
        except ImportError:
            continue


def fork_for_each_run() -> None:
    """Returns only in a child, whose standard streams are the run's."""
    preload()
    loaded = set(sys.modules)
    import _signal  # type: ignore[import-not-found]
    import _socket

    for name in set(sys.modules) - loaded:
        del sys.modules[name]
    channel = _socket.socket(fileno=CHANNEL)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_IGN)
    os.closerange(0, 3)
    channel.send(b"+")
    # The three descriptors that come with a message take the lowest numbers.
    while channel.recvmsg(1, _socket.CMSG_SPACE(12))[0]:
        if os.fork() == 0:
            channel.close()
            _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
            os.setsid()
            return
        os.closerange(0, 3)
    os._exit(0)


forget_own_loading()
own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # type: ignore[import-not-found] # noqa: F401
except ImportError as error:
    if error.name == "sitecustomize":
        fork_for_each_run()
    # Python takes this for there being none, and then expects to remove this module.
    sys.modules["sitecustomize"] = own
    raise
fork_for_each_run()
