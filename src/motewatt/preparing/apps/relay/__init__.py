"""The `relay` app: sources, relays and a sink that share a cipher's work."""

from motewatt.preparing.apps.relay.app import RelayApp

APP = RelayApp()
