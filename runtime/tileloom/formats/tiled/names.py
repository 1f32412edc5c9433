r"""Names in Tiled's files. XML cannot hold control characters even as references, so they are spelled `\u001b`."""

import re

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
SPELLED = re.compile(r"\\u([0-9a-f]{4})")
TO_SPELL = re.compile(rf"{NOT_IN_XML.pattern}|\\(?=u[0-9a-f]{{4}})")


def spelled(name: str) -> str:
    return TO_SPELL.sub(lambda match: f"\\u{ord(match[0]):04x}", name)


def unspelled(name: str) -> str:
    def character(match: re.Match[str]) -> str:
        found = chr(int(match[1], 16))
        return found if found == "\\" or NOT_IN_XML.match(found) else match[0]

    return SPELLED.sub(character, name)
