"""Reading and editing an XMP packet. Whatever is not asked for stays as it is."""

from collections.abc import Iterator, Sequence
from typing import Any
from xml.dom import XMLNS_NAMESPACE, minidom
from xml.parsers.expat import ExpatError
from xml.sax.saxutils import escape, quoteattr

from ..errors import UnreadableFile

MAX_BYTES = 16 << 20
NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "semsync": "urn:semsync:xmp:1.0/",
}
_RDF = NAMESPACES["rdf"]
_BLANK = f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="{_RDF}">
  <rdf:Description rdf:about="">
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>""".encode()


class Packet:
    """Properties are named as in `exif:DateTimeOriginal`, whichever prefix the file itself uses."""

    def __init__(self, data: bytes | None = None) -> None:
        self.changed = False
        try:
            self._document = minidom.parseString(data if data and data.strip() else _BLANK)
            roots = self._document.getElementsByTagNameNS(_RDF, "RDF")
        except (ExpatError, LookupError, ValueError, RecursionError) as error:
            raise UnreadableFile(f"not valid XML: {error}") from error
        if not roots or self._document.doctype:
            raise UnreadableFile("XML, but not XMP")
        self._descriptions = _elements(roots[0]) or [self._append(roots[0], "rdf:Description", 2)]

    @property
    def empty(self) -> bool:
        return not any(
            _elements(own) or any(uri not in (_RDF, XMLNS_NAMESPACE) for uri, _ in own.attributes.keysNS())
            for own in self._descriptions
        )

    def get(self, name: str) -> str | None:
        return next((_text(node) for node in self._nodes(name)), None)

    def set(self, name: str, value: str | None) -> None:
        """None removes the property."""
        if self.get(name) != value:
            self._remove(name)
            if value is not None:
                self._append(self._descriptions[0], name, 3, value)

    def items(self, name: str) -> list[str]:
        found = []
        for node in self._nodes(name):
            listed = node.getElementsByTagNameNS(_RDF, "li") if _elements(node) else [node]
            found += [text for item in listed if (text := _text(item))]
        return found

    def set_items(self, name: str, kind: str, values: Sequence[str]) -> None:
        """`kind` is Bag or Seq. No values remove the property."""
        if sorted(self.items(name)) != sorted(values):
            self._remove(name)
            if values:
                array = self._append(self._append(self._descriptions[0], name, 3), f"rdf:{kind}", 4)
                for value in values:
                    self._append(array, "rdf:li", 5, value)

    def to_bytes(self) -> bytes:
        try:
            return "".join(_serialised(node) + "\n" for node in self._document.childNodes).encode()
        except RecursionError as error:
            raise UnreadableFile("its XML is nested too deeply") from error

    def _nodes(self, name: str) -> Iterator[Any]:
        prefix, local = name.split(":")
        for description in self._descriptions:
            if attribute := description.getAttributeNodeNS(NAMESPACES[prefix], local):
                yield attribute
            yield from (
                e for e in _elements(description) if (e.namespaceURI, e.localName) == (NAMESPACES[prefix], local)
            )

    def _remove(self, name: str) -> None:
        self.changed = True
        for node in list(self._nodes(name)):
            if node.nodeType == node.ATTRIBUTE_NODE:
                node.ownerElement.removeAttributeNode(node)
                continue
            if isinstance(node.previousSibling, minidom.Text):
                node.parentNode.removeChild(node.previousSibling)
            node.parentNode.removeChild(node)

    def _append(self, parent: Any, name: str, depth: int, text: str | None = None) -> Any:
        prefix = name.partition(":")[0]
        element = self._document.createElementNS(NAMESPACES[prefix], name)
        if (bound := _bound(parent, prefix)) != NAMESPACES[prefix]:
            (element if bound else parent).setAttributeNS(XMLNS_NAMESPACE, f"xmlns:{prefix}", NAMESPACES[prefix])
        if text is not None:
            element.appendChild(self._document.createTextNode(text))
        if not isinstance(parent.lastChild, minidom.Text):
            parent.appendChild(self._document.createTextNode("\n" + " " * (depth - 1)))
        for node in (self._document.createTextNode("\n" + " " * depth), element):
            parent.insertBefore(node, parent.lastChild)
        return element


def _elements(node: Any) -> list[Any]:
    return [child for child in node.childNodes if child.nodeType == child.ELEMENT_NODE]


def _text(node: Any) -> str:
    return "".join(child.data for child in node.childNodes if isinstance(child, minidom.Text)).strip()


def _bound(element: Any, prefix: str) -> str:
    if element.nodeType != element.ELEMENT_NODE:
        return ""
    return str(element.getAttribute(f"xmlns:{prefix}") or _bound(element.parentNode, prefix))


def _serialised(node: Any) -> str:
    """Before Python 3.13, minidom's writer turns the line breaks in an attribute, such as a caption, into spaces."""
    if isinstance(node, minidom.Text):
        return escape(node.data, {"\r": "&#13;"})
    if node.nodeType != node.ELEMENT_NODE:
        return str(node.toxml())
    tag = " ".join([node.tagName, *(f"{name}={quoteattr(value)}" for name, value in node.attributes.items())])
    return f"<{tag}>{''.join(map(_serialised, node.childNodes))}</{node.tagName}>" if node.childNodes else f"<{tag}/>"
