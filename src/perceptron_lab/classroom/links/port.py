"""The listening socket, and the addresses at which a class can reach it."""

import errno
import os
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address
lazy import fcntl
lazy import resource

from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

BACKLOG = 1024  # connections waiting to be accepted: a class joins all at once
OPEN_FILES = 8192  # enough for a full class and its workers

# Linux gives an interface's IPv4 address in a struct ifreq, which begins with its name.
SIOCGIFADDR, IFREQ_SIZE, IFREQ_ADDRESS = 0x8915, 40, slice(20, 24)


def open_port(host: str, port: int, option: str = "--port") -> socket.socket:
    """A listening socket. `option` is the one to name if the port cannot be had."""
    allow_open_files()
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=BACKLOG)
    except socket.gaierror, UnicodeError:
        reason = os.strerror(errno.EADDRNOTAVAIL)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another class. Choose another with {option}."
            ) from None
        if error.errno == errno.EACCES:
            raise InputError(f"{option}: you may not open {port}. Try one above 1023.") from None
    raise InputError(
        f"--host: the class cannot listen on “{clean(host)}”: {reason}. "
        "Give an address of this machine, or 0.0.0.0 for all of them."
    )


def allow_open_files() -> None:
    """Raise the limit on open files. On macOS it starts at 256, which is too few for a class."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            most = hard if 0 <= hard < OPEN_FILES else OPEN_FILES
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def addresses(host: str, listener: socket.socket) -> list[str]:
    """What students may type after the @, the likeliest first."""
    if not ip_address(listener.getsockname()[0]).is_unspecified:
        return [host]
    found = map(ip_address, own_addresses() if listener.family == socket.AF_INET else [])
    usable = [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
    return usable or [socket.gethostname()]


def own_addresses() -> list[str]:
    """The IPv4 addresses of this machine."""
    found = []
    if sys.platform == "linux":  # where the machine's own name often stands for loopback
        with socket.socket() as asker:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # this interface has no address
                    request = name.encode().ljust(IFREQ_SIZE, b"\0")
                    answer = fcntl.ioctl(asker, SIOCGIFADDR, request)
                    found.append(socket.inet_ntoa(answer[IFREQ_ADDRESS]))
    else:
        with suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return found
