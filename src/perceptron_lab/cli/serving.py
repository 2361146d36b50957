"""From a command line to a class."""

from ipaddress import ip_address

from perceptron_lab.classroom.app import TeacherApp
from perceptron_lab.classroom.host_key import host_key
from perceptron_lab.classroom.invitation import Invitation
from perceptron_lab.classroom.join_code import new_code, read_code
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.port import addresses, open_port
from perceptron_lab.cli.opening import lab_for, run_app
from perceptron_lab.cli.options import Request
from perceptron_lab.desktop.progress import data_folder
from perceptron_lab.explain.symbols import plain

LIMITS = Limits()


def serve(request: Request, host: str, port: int, code: str | None) -> None:
    code = new_code() if code is None else read_code(code)
    with open_port(host, port) as listener:
        lab, desk = lab_for(request)
        key = host_key(data_folder() / "host-key")
        address, port = listener.getsockname()[:2]
        loopback = ip_address(address).is_loopback
        invitation = Invitation(
            addresses(host, listener), port, code, key.get_fingerprint(), loopback
        )
        for line in invitation.small_print():
            request.note(plain(line))
        run_app(TeacherApp(lab, listener, key, invitation, LIMITS), desk)
