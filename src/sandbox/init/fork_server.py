"""Loaded as `sitecustomize`, the last step of Python's start. It forks there for each run.

Each child goes on as if it had just started, so Python itself runs the program.
"""

import os
import sys

CHANNEL = 128
FOLDER = os.environ.pop("PYTHONPATH")


def forget_own_folder() -> None:
    sys.path.remove(FOLDER)
    sys.path_importer_cache.pop(FOLDER, None)


def preload() -> bool:
    """A runner of unit tests names the modules that it will import before any of a hand-in's."""
    names = os.environ.get("JUDGE_PRELOAD", "").split()
    if os.environ.pop("JUDGE_NUMPY", ""):
        try:
            __import__("numpy")
        except Exception:
            # Half of it may be loaded. A fresh start reports the error.
            os._exit(1)
        # A fresh start would have taken the program itself for a module of that name.
        if os.path.basename(sys.argv[0]).partition(".")[0] in sys.modules:
            os._exit(1)
        return True
    if not names:
        return False
    # Some are the runner's own, and lie beside it.
    folder = os.path.dirname(sys.argv[0])
    sys.path.insert(0, folder)
    for name in names:
        try:
            __import__(name)
        except ImportError:
            continue
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    return True


def fork_for_each_run() -> None:
    """Returns only in a child, whose standard streams are the run's."""
    is_heavy = preload()
    loaded = set(sys.modules)
    from time import process_time

    began = process_time()
    import _signal  # type: ignore[import-not-found]
    import _socket

    # Later versions leave no trace of `sys.exit`, so the status would be lost.
    may_exit_quickly = not is_heavy and (3, 10) <= sys.version_info < (3, 13)
    if may_exit_quickly:
        sys.path.insert(0, FOLDER)
        import quick_exit

        forget_own_folder()
    for name in set(sys.modules) - loaded:
        del sys.modules[name]
    if may_exit_quickly and quick_exit.can_be_armed():
        quick_exit.arm()
    channel = _socket.socket(fileno=CHANNEL)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_IGN)
    os.closerange(0, 3)
    # What a fresh start would not have spent.
    channel.send(int((process_time() - began) * 1e9).to_bytes(8, "little"))
    # The three descriptors that come with a message take the lowest numbers.
    while channel.recvmsg(1, _socket.CMSG_SPACE(12))[0]:
        if os.fork() == 0:
            channel.close()
            _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
            os.setsid()
            if "numpy.random" in sys.modules:
                sys.modules["numpy.random"].seed()
            return
        os.closerange(0, 3)
    os._exit(0)


forget_own_folder()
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
