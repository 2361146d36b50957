"""From a command line to a class."""

import re
import socket
import ssl
from contextlib import ExitStack
from ipaddress import ip_address
from os.path import expanduser
from typing import NamedTuple

from perceptron_lab.classroom.admission import new_code, read_code
from perceptron_lab.classroom.app import TeacherApp
from perceptron_lab.classroom.invitation import Invitation
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.host_key import host_key
from perceptron_lab.classroom.links.port import addresses, open_port
from perceptron_lab.classroom.links.ssh_server import SshServer
from perceptron_lab.classroom.record import Record
from perceptron_lab.classroom.room import Room, Server
from perceptron_lab.classroom.store import Store
from perceptron_lab.cli.destinations import input_files
from perceptron_lab.cli.opening import lab_for, run_app
from perceptron_lab.cli.options import Request
from perceptron_lab.desktop.progress import data_folder
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import plain
from perceptron_lab.files.writing import destination
from perceptron_lab.text import clean

LIMITS = Limits()


class ClassOptions(NamedTuple):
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
        names, site, web_servers = addresses(options.host, listener), "", list[Server]()
        if options.web is not None:
            from perceptron_lab.classroom.links.web_server import WebServer

            web_listener = ports.enter_context(open_port(options.host, options.web, "--web"))
            site = (options.url or own_site(names[0], web_listener, certificate)).rstrip("/")
            web_servers.append(WebServer(web_listener, certificate, site))

        lab, desk = lab_for(request)
        record = None
        if options.record is not None:
            record = Record(destination(options.record, input_files(request)))
            desk.inputs.add(record.path)
        key, store = (
            host_key(data_folder() / "host-key"),
            Store(data_folder() / "classes", address, port),
        )
        code = code or store.code or new_code()
        is_loopback = ip_address(address).is_loopback and not options.url
        invitation = Invitation(
            names, port, code, key.get_fingerprint(), is_loopback, site, bool(record)
        )
        for line in invitation.small_print():
            request.note(plain(line))
        room = Room(lab, code, LIMITS, store, record)
        run_app(TeacherApp(room, [SshServer(listener, key), *web_servers], invitation), desk)


def check_web_options(options: ClassOptions) -> None:
    for name in "certificate", "key", "url":
        if options.web is None and getattr(options, name) is not None:
            raise InputError(f"--{name} is for browsers, so it needs --web PORT too.")
    if options.key and not options.certificate:
        raise InputError("--key goes with --certificate.")
    if options.url is not None and not re.fullmatch(
        r"https?://[\w.:\[\]-]+(/[\w./~%-]*)?", options.url
    ):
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
    name = f"[{host}]" if ":" in host else host
    return f"{'https' if certificate else 'http'}://{name}:{listener.getsockname()[1]}"
