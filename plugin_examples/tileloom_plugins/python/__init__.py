"""A client for the protocol, and a small game that uses it."""
