"""One JSON protocol for the library, over stdio and over loopback HTTP. See docs/protocol.md."""
