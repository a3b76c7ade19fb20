"""The page: the robot on the left, the conversation in the middle, and the rest on tabs."""

from nicegui import ui

from linkbot.console.board import Board
from linkbot.console.panels.common import Updater
from linkbot.console.panels.conversation import conversation
from linkbot.console.panels.header import header
from linkbot.console.panels.health import health
from linkbot.console.panels.network import network
from linkbot.console.panels.robot import robot
from linkbot.console.panels.teaching import teaching
from linkbot.console.thinker import Thinker

_HEAD = '<link rel="stylesheet" href="/static/console.css"><script src="/static/console.js"></script>'


def build_page(board: Board, thinker: Thinker) -> None:
    ui.add_head_html(_HEAD)
    ui.colors(primary="#1f62b8", negative="#c62828", positive="#23773b")
    ui.button.default_props("no-caps unelevated")
    updater = Updater()
    header(board, updater)
    with ui.element("div").classes("columns"):
        robot(board, updater)
        conversation(board, updater, thinker, open_teaching=lambda: tabs.set_value("Teach"))
        with ui.element("section").classes("card details"):
            with ui.tabs().props("no-caps inline-label align=justify active-color=primary") as tabs:
                for name, icon in (("Network", "hub"), ("Teach", "school"), ("Health", "monitor_heart")):
                    ui.tab(name, icon=icon)
            with ui.tab_panels(tabs, value="Network", animated=False):
                with ui.tab_panel("Network"):
                    network(board, updater.only_if(lambda: tabs.value == "Network"), thinker)
                with ui.tab_panel("Teach"):
                    teaching(board, updater.only_if(lambda: tabs.value == "Teach"))
                with ui.tab_panel("Health"):
                    health(board, updater.only_if(lambda: tabs.value == "Health"))
    # A lesson that was begun by voice needs its controls too.
    updater.follow(lambda: board.dialogue["showing"], lambda name: name and tabs.set_value("Teach"))
