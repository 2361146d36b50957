"""What the serve command does: it opens the ports, and runs the teacher's app."""

import re
import socket
import ssl
from contextlib import ExitStack
from ipaddress import ip_address
from os.path import expanduser
from typing import NamedTuple

from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.admission import new_code, read_code
from perceptron_lab.classroom.links.port import addresses, open_port
from perceptron_lab.classroom.links.ssh_server import SshServer
from perceptron_lab.classroom.polls.record import Record
from perceptron_lab.classroom.room import Room, Server
from perceptron_lab.classroom.store import Store, host_key
from perceptron_lab.classroom.teacher.app import TeacherApp
from perceptron_lab.classroom.teacher.invitation import Invitation
from perceptron_lab.cli.destinations import input_files
from perceptron_lab.cli.opening import lab_for, run_app
from perceptron_lab.cli.options import Request
from perceptron_lab.desktop.progress import data_folder
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import plain
from perceptron_lab.files.writing import destination
from perceptron_lab.text import clean
lazy from perceptron_lab.classroom.links.web_server import WebServer

LIMITS = Limits()
URL = re.compile(r"https?://[\w.:\[\]-]+(/[\w./~%-]*)?")  # a host, and perhaps a path


class ClassOptions(NamedTuple):
    """The options that only serve has."""

    host: str
    port: int
    code: str | None
    web: int | None
    certificate: str | None
    key: str | None
    url: str | None
    record: str | None


def serve(request: Request, options: ClassOptions) -> None:
    code = None if options.code is None else read_code(options.code)
    check_web_options(options)
    certificate = read_certificate(options.certificate, options.key)
    with ExitStack() as ports:
        listener = ports.enter_context(open_port(options.host, options.port))
        address, port = listener.getsockname()[:2]
        names = addresses(options.host, listener)
        site = ""
        web_servers: list[Server] = []
        if options.web is not None:
            web_listener = ports.enter_context(open_port(options.host, options.web, "--web"))
            site = (options.url or own_site(names[0], web_listener, certificate)).rstrip("/")
            web_servers.append(WebServer(web_listener, certificate, site))

        lab, desk = lab_for(request)
        record = None
        if options.record is not None:
            record = Record(destination(options.record, input_files(request)))
            desk.inputs.add(record.path)
        key = host_key(data_folder() / "host-key")
        store = Store(data_folder() / "classes", address, port)
        code = code or store.read_code() or new_code()
        invitation = Invitation(
            names,
            port,
            code,
            key.get_fingerprint(),
            is_loopback=ip_address(address).is_loopback and not options.url,
            site=site,
            is_recorded=bool(record),
        )
        for line in invitation.as_lines():
            request.note(plain(line))
        room = Room(lab, code, LIMITS, store, record)
        run_app(TeacherApp(room, [SshServer(listener, key), *web_servers], invitation), desk)


def check_web_options(options: ClassOptions) -> None:
    for name in "certificate", "key", "url":
        if options.web is None and getattr(options, name) is not None:
            raise InputError(f"--{name} is for browsers, so it needs --web PORT too.")
    if options.key and not options.certificate:
        raise InputError("--key goes with --certificate.")
    if options.url is not None and not URL.fullmatch(options.url):
        raise InputError("--url: write it like https://ml.example.edu/class, without the code.")


def read_certificate(certificate: str | None, key: str | None) -> ssl.SSLContext | None:
    if certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    files = clean(f"{certificate} and {key}" if key else certificate)
    try:
        context.load_cert_chain(expanduser(certificate), key and expanduser(key))
    except ssl.SSLError:
        raise InputError(
            f"--certificate: {files} must hold a certificate and its private key, in PEM form. "
            "If the key is in a file of its own, name that with --key."
        ) from None
    except OSError as error:
        raise InputError(f"--certificate: {files} cannot be read: {error.strerror}.") from None
    return context


def own_site(host: str, listener: socket.socket, certificate: ssl.SSLContext | None) -> str:
    """The address at which browsers reach the class, when there is no proxy."""
    name = f"[{host}]" if ":" in host else host
    return f"{'https' if certificate else 'http'}://{name}:{listener.getsockname()[1]}"
