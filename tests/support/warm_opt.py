"""A `pir-opt` that starts at once, for the FileCheck suite, whose time is otherwise all imports.

`warm_opt.py FOLDER` imports the driver, and writes a command `FOLDER/pir-opt`. That hands its
arguments and streams to this process, which forks for each run. No pass of ours is loaded ahead,
so one that forgets an import still fails. The server ends with its standard input.
"""

import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
from pathlib import Path

CLIENT = """\
#!{python} -IS
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect({address!r})
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(json.dumps([sys.argv[1:], os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    sys.exit(int(server.recv(8) or 70))
"""
DIALECTS = "arith cf func linalg llvm math memref scf tensor vector"


def run(client, main):
    """In a child. With no answer, as after an exception, the client exits with 70."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
    sys.argv[1:], folder, environment = json.loads(client.makefile().readline())
    os.chdir(folder)
    os.environ.update(environment)
    try:
        status = main()
    except SystemExit as stop:
        status = stop.code
    if isinstance(status, str):
        print(status, file=sys.stderr)
    sys.stdout.flush()
    sys.stderr.flush()
    client.sendall(b"%d" % (1 if isinstance(status, str) else status or 0))
    os._exit(0)


def serve(folder):
    gc.disable()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Threads do not survive a fork.
    main = importlib.import_module("xdsl_pir.tools.opt").main
    for name in DIALECTS.split():
        importlib.import_module(f"xdsl.dialects.{name}")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    address, command = str(folder / "socket"), folder / "pir-opt"
    server = socket.create_server(address, family=socket.AF_UNIX)
    command.write_text(CLIENT.format(python=sys.executable, address=address))
    command.chmod(0o755)
    sys.argv[0] = command.name
    print("ready", flush=True)
    while sys.stdin not in select.select([sys.stdin, server], [], [])[0]:
        with server.accept()[0] as client:
            if os.fork() == 0:
                run(client, main)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
