"""What an element does to the text that a reader sees: it breaks it, links it, stresses it or hides it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

TEXT, BLOCK, LINK, BREAK, UNSEEN, EMPHASIS, HEAD, INLINE = range(8)
_TAGS = {
    BLOCK: "address article aside blockquote body caption center dd details dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main marquee menu nav ol p pre section summary "
    "table td th tr ul",
    LINK: "a",
    BREAK: "br hr",
    UNSEEN: "audio button canvas datalist dialog embed iframe img input link noembed noframes "
    "noscript object rp rt script select style svg template textarea video",
    HEAD: "meta title",
    EMPHASIS: "b em i strong u",
}
_INVISIBLE = re.compile(r"display:none|visibility:hidden|font-size:0(?:p[xt]|r?em)?(?:;|$)|opacity:0(?:;|$)")
_INVISIBLE_CLASSES = {"jammer", "hidden", "hide", "sr-only"}


def _roles_by_tag_id() -> dict[int, tuple[int, str]]:
    sample = LexborHTMLParser("text<!-- comment -->")
    assert sample.body
    text, comment = sample.body.iter(include_text=True)
    roles = {text.tag_id: (TEXT, ""), comment.tag_id: (UNSEEN, "")}
    for role, tags in _TAGS.items():
        for tag in tags.split():
            roles[sample.create_node(tag).tag_id] = role, tag
    return roles


#: A node's role and tag, by its `tag_id`, which is quicker to read than its name. Only standard tags have a fixed id.
ROLES = _roles_by_tag_id()
OTHER_ELEMENT = INLINE, ""


def is_block(node: LexborNode) -> bool:
    role, _ = ROLES.get(node.tag_id, OTHER_ELEMENT)
    return role == BLOCK


def hides_block(attributes: dict[str, str | None]) -> bool:
    style = attributes.get("style")
    if style and "display:none" in style.replace(" ", "").lower():
        return True
    return "hidden" in attributes


def is_hidden_inline(node: LexborNode) -> bool:
    """Also the ways of hiding anti-copy noise. On a block, the same styles only lay out its children."""
    if node.tag == "annotation":  # the source of a formula
        return True
    attributes = node.attributes
    if not attributes:
        return False
    style = attributes.get("style")
    if style and _INVISIBLE.search(style.replace(" ", "").lower()):
        return True
    return "hidden" in attributes or attributes.get("class") in _INVISIBLE_CLASSES
