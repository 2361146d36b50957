"""The key by which students' ssh knows this machine. It is made once, for its owner alone."""

import os
from pathlib import Path

import asyncssh

from perceptron_lab.classroom.private import write_privately
from perceptron_lab.errors import InputError


def host_key(path: Path) -> asyncssh.SSHKey:
    try:
        if not path.exists():
            write_privately(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key())
        elif os.name == "posix" and path.stat().st_mode & 0o077:
            path.chmod(0o600)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise InputError(f"The host key cannot be kept in {path}: {error.strerror}.") from None
    except asyncssh.KeyImportError:
        raise InputError(f"The host key {path} is damaged. Delete it to get a new one.") from None
