"""Every use of Textual's private names. Check this file first when Textual is upgraded."""

from rich.console import RenderableType
from textual._keyboard_protocol import MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen

__all__ = ["MODIFIER_FUNCTIONAL_KEYS", "SelfDrawingApp", "XTermParser", "app_of"]


class SelfDrawingApp(App[None]):
    """An app that writes to its terminal itself."""

    @property
    def terminal(self) -> Driver:
        assert self._driver
        return self._driver

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        """Send nothing to a terminal, since Textual would send whole lines for any change."""


def app_of(driver: Driver) -> App[object]:
    return driver._app
