"""From stored bytes to a `Document`, in any format."""

from collections.abc import Iterable, Sequence

from classify.document import Attachment, Document
from classify.errors import InputError
from classify.example import Original
from classify.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, check_size
from classify.parsing.encodings import decode, text_or_utf8
from classify.parsing.formats import FILE_FORMATS

__all__ = ["attach", "decode", "parse_attachment", "parse_original", "parse_parts"]


def parse_original(
    original: Original, *, anchor_text: str = "", content_selector: str = "", units: bool = False
) -> Document:
    """Raises `InputError` for a damaged file or an invalid selector, and `LimitError` past a limit."""
    check_size(len(original.body), MAX_FILE_BYTES if original.format in FILE_FORMATS else MAX_DOCUMENT_BYTES)
    if original.format in ("html", "mht"):
        from classify.parsing.html.article import parse_html

        markup = text_or_utf8(original if original.format == "html" else _saved_page(original))
        document = parse_html(markup, anchor_text=anchor_text, content_selector=content_selector, units=units)
    elif original.format == "xml":
        from classify.parsing.xml import parse_xml

        document = parse_xml(decode(original), units=units)
    elif original.format == "text":
        document = Document.from_text(decode(original).replace("\0", ""))
    else:
        from classify.parsing.files.documents import parse_file

        document = parse_file(original, anchor_text)
    document.headline = original.title.strip() or document.headline
    document.subtitle = original.subtitle.strip() or document.subtitle
    document.published = original.published or document.published
    document.anchor_text = anchor_text
    return document


def _saved_page(original: Original) -> Original:
    from classify.parsing.files.isolation import read_isolated
    from classify.parsing.files.mht import saved_page

    return read_isolated(saved_page, original.body)


def parse_attachment(name: str, original: Original) -> Attachment:
    """Never raises for a bad file: the attachment says why it has no text."""
    try:
        # A file that was saved as a web page has no template to leave out.
        document = parse_original(original, content_selector="body")
    except InputError:
        return Attachment(name, unreadable="damaged")
    if document.unreadable:
        return Attachment(name, unreadable=document.unreadable)
    text = f"{document.headline}\n{document.text}".strip()
    return Attachment(name, text) if text else Attachment(name, unreadable="no text")


def attach(document: Document, files: Iterable[Original]) -> None:
    """Give the document one attachment for each file, in order. Together they have the text limit of one file."""
    room = MAX_DOCUMENT_BYTES
    for file in files:
        assert file.attached
        name = file.attached.name
        attachment = Attachment(name, unreadable="missing") if file.attached.failure else parse_attachment(name, file)
        if len(attachment.text) > room:
            attachment = Attachment(name, unreadable="damaged")
        room -= len(attachment.text)
        document.attachments.append(attachment)
    texts = [attachment.text for attachment in document.attachments if attachment.text]
    if document.units and texts:
        document.units["attachment"] = "\n".join(texts)


def parse_parts(
    originals: Sequence[Original], *, anchor_text: str = "", content_selector: str = "", units: bool = False
) -> Document:
    """One article from its pages (下一页), in order, and its attached files."""
    pages = [
        parse_original(original, anchor_text=anchor_text, content_selector=content_selector, units=units)
        for original in originals
        if not original.attached
    ]
    document = join_parts(pages)
    attach(document, [original for original in originals if original.attached])
    return document


def join_parts(parts: Sequence[Document]) -> Document:
    """Add the later pages' text to the first page's document, without the lead that each page repeats."""
    document, *rest = parts
    paragraphs = set(document.paragraphs)
    spans = set(document.spans)
    for part in rest:
        document.paragraphs += [paragraph for paragraph in part.paragraphs if paragraph not in paragraphs]
        document.spans += [span for span in part.spans if span not in spans]
        for path, text in part.units.items():
            pieces = [piece for piece in text.split("\n") if piece in part.paragraphs and piece not in paragraphs]
            if pieces:
                document.units[path] = "\n".join(filter(None, [document.units.get(path), *pieces]))
        paragraphs.update(part.paragraphs)
        spans.update(part.spans)
        document.published = document.published or part.published
    return document
