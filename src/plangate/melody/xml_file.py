"""Open a MusicXML file, plain or compressed, within bounds that no real score comes near."""

import io
import re
import zipfile
import zlib
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from plangate.errors import UnreadableError
from plangate.files import MIB
from plangate.melody.sheet import require_at_most

MAX_XML_BYTES = 64 * MIB
_MAX_ELEMENTS = 2_000_000
_MAX_DEPTH = 50
_ENDLESS_TAG = re.compile(rb"<[^<]{%d}" % MIB)


def open_xml(data: bytes) -> Element:
    return _tree(_unzip(data) if data.startswith(b"PK") else data)


def _unzip(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [name for name in archive.namelist() if name.lower().endswith((".xml", ".musicxml"))]
            if "META-INF/container.xml" in names:
                container = _tree(_member(archive, "META-INF/container.xml"))
                names = [entry.get("full-path", "") for entry in container.iterfind(".//{*}rootfile")]
            return _member(archive, names[0])
    except (zipfile.BadZipFile, zlib.error, LookupError, EOFError, RuntimeError, ValueError, OSError):
        raise UnreadableError("the compressed MusicXML is cut short or damaged; export it again") from None


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    # zipfile bounds what it inflates for deflate alone, which is also all that the format allows.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(name) as member:
        data = member.read(MAX_XML_BYTES + 1)
    if len(data) > MAX_XML_BYTES:
        raise UnreadableError(f"it unpacks to more than the limit of {MAX_XML_BYTES // MIB} MiB")
    return data


def _tree(data: bytes) -> Element:
    require_at_most(data.count(b"<") - data.count(b"</"), _MAX_ELEMENTS, "XML elements")
    require_at_most(data.count(b"="), _MAX_ELEMENTS, "XML attributes")
    if _ENDLESS_TAG.search(data):
        raise UnreadableError("one of its XML elements is longer than the limit of 1 MiB; export it again")
    depth = 0

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > _MAX_DEPTH:
            raise UnreadableError(f"its XML is nested deeper than the limit of {_MAX_DEPTH}")

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse(*_: object) -> None:
        raise UnreadableError("it declares XML entities or defaults, which no score needs; export it again")

    guard = expat.ParserCreate()
    guard.StartElementHandler, guard.EndElementHandler = enter, leave
    guard.EntityDeclHandler = guard.AttlistDeclHandler = refuse
    try:
        guard.Parse(data.lstrip(), True)
        return ElementTree.fromstring(data.lstrip())
    except (expat.ExpatError, ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnreadableError(f"the XML is cut short or damaged ({error}); export it again") from None
