"""The `relay` app: sources, relays and a sink that share a cipher's work."""

from motewatt.preparing.apps.protocol import App
from motewatt.preparing.apps.relay.app import RelayApp
from motewatt.scenario.views import RelayKeys

APP: App[RelayKeys] = RelayApp()
